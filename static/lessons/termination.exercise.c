#include <assert.h>

unsigned nondet_uint(void);

int main(void) {
  unsigned hours = nondet_uint(), minutes = nondet_uint();

  while (hours > 0 || minutes > 0)
    // begin answer
    __CPROVER_loop_invariant(1)
    // end answer
  {
    if (minutes > 0) minutes--;
    else hours--, minutes = nondet_uint();
  }
  assert(hours == 0);
}
