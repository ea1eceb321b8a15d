#include <assert.h>

_Bool nondet_bool(void);

int main(void) {
  int a = 1, b = 2, c = 3;
  while (nondet_bool())
    // begin answer
    __CPROVER_loop_invariant(a != b)
    // end answer
  {
    assert(a != b);
    int first = a;
    a = b, b = c, c = first;
  }
}
