#include <assert.h>

_Bool nondet_bool(void);

int main(void) {
  unsigned n = 0;
  while (nondet_bool())
    __CPROVER_loop_invariant(n != 1001)
  {
    n += 2;
  }
  assert(n != 1001);
}
