#include <assert.h>

_Bool nondet_bool(void);

int main(void) {
  _Bool rain = nondet_bool(), wet = nondet_bool();
  _Bool slow = nondet_bool(), late = nondet_bool();
  _Bool rules = (!rain | wet) & (!wet | slow)
              & (!slow | late);
  if (rules & rain) assert(late);
}
