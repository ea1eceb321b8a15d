#include <assert.h>

unsigned nondet_unsigned(void);

int main(void) {
  unsigned a = nondet_unsigned(), b = nondet_unsigned();
  unsigned x = a, y = b;
  // Swap without a third variable.
  x = x + y;
  y = x - y;
  x = x - y;
  assert(x == b && y == a);
}
