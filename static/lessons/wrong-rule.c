#include <assert.h>

unsigned nondet_unsigned(void);

int main(void) {
  unsigned x = nondet_unsigned();
  unsigned y = nondet_unsigned();
  unsigned both = x & y;
  assert((both | x) == y);
}
