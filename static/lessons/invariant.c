#include <assert.h>

unsigned nondet_uint(void);

int main(void) {
  unsigned a = nondet_uint(), b = nondet_uint();
  unsigned product = 0;

  for (unsigned i = 0; i < a; i++)
    __CPROVER_loop_invariant(product == 0 || i > 0)
  {
    product += b;
  }
  assert(product == a * b);
}
