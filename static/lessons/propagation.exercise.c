#include <assert.h>

_Bool nondet_bool(void);

int main(void) {
  _Bool a = nondet_bool(), b = nondet_bool();
  _Bool c = nondet_bool(), d = nondet_bool();
  _Bool e = nondet_bool(), f = nondet_bool();
  _Bool all = (!a | !b) & (b | c | !a) & (!c | !d | !a)
            & (d | e | !c) & (!e | f | b) & (b | e);
  assert(!all);
}
