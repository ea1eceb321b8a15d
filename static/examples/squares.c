#include <assert.h>

#define N 100000
unsigned roots[N], squares[N];

// No bound reaches the end of these loops.
// One arbitrary index stands for all.
int main(void) {
  for (unsigned i = 0; i < N; i++) {
    roots[i] = i;
    squares[i] = i * i;
  }
  for (unsigned i = 0; i < N; i++)
    assert(squares[i] == roots[i] * roots[i]);
  return 0;
}
