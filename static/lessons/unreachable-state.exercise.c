#include <assert.h>

_Bool nondet_bool(void);

int main(void) {
  _Bool open = 0, moving = 0, called = 0;
  while (nondet_bool())
    // begin answer
    __CPROVER_loop_invariant(!(open && moving))
    // end answer
  {
    if (called) moving = 1, called = 0;
    else if (moving) moving = nondet_bool();
    else if (nondet_bool()) open = !open;
    else called = !open;
  }
  assert(!(open && moving));
}
