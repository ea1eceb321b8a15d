#include <assert.h>

unsigned nondet_unsigned(void);

int main(void) {
  unsigned a = nondet_unsigned(), b = nondet_unsigned();
  assert(a * b == b * a);
}
