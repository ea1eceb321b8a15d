#include <assert.h>

int nondet_int(void);

int max(int a, int b) {
  return a > b ? a : b;
}

int main(void) {
  const int a = nondet_int(), b = nondet_int();
  const int m = max(a, b);
  // begin answer
  assert(m >= a);
  // end answer
}
