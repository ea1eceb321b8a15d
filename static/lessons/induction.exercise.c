#include <assert.h>

_Bool nondet_bool(void);

int main(void) {
  int floor = 0;
  while (nondet_bool())
    // begin answer
    __CPROVER_loop_invariant(1)
    // end answer
  {
    if (floor < 50) floor++;
  }
  assert(floor != 1000);
}
