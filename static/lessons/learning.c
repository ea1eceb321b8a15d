#include <assert.h>

_Bool nondet_bool(void);

#define BIRDS 4
#define HOLES 3

int main(void) {
  _Bool taken[HOLES] = {0}, fits = 1;
  for (int bird = 0; bird < BIRDS; bird++) {
    _Bool is_housed = 0;
    for (int hole = 0; hole < HOLES; hole++) {
      _Bool sits = nondet_bool();
      fits &= !(sits & taken[hole]);
      taken[hole] |= sits, is_housed |= sits;
    }
    fits &= is_housed;
  }
  assert(!fits);
}
