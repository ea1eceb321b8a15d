#include <assert.h>

_Bool nondet_bool(void);

_Bool learnt(const _Bool a, const _Bool b) {
  // begin answer
  return 1;
  // end answer
}

int main(void) {
  _Bool a = nondet_bool(), b = nondet_bool();
  _Bool c = nondet_bool(), d = nondet_bool();
  _Bool lesson = learnt(a, b);
  if ((!a | c) & (b | !c | d) & (!c | !d))
    assert(lesson);
}
