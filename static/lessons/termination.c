#include <assert.h>

unsigned nondet_uint(void);

int main(void) {
  unsigned n = nondet_uint();

  while (n != 0)
    __CPROVER_loop_invariant(1)
  {
    n -= 2;
  }
  assert(n == 0);
}
