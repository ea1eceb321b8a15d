#include <assert.h>

#define N 100000
int a[N];

int main(void) {
  for (int i = 0; i < N; i++)
    a[i] = 2 * i;
  for (int i = 0; i < N; i++)
    assert(a[i] == 2 * i);
}
