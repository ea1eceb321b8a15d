#include <assert.h>

unsigned nondet_uint(void);

int main(void) {
  const unsigned coins = nondet_uint();
  unsigned left = coins, bags = 0;
  while (left >= 8)
    // begin answer
    __CPROVER_loop_invariant(left <= coins)
    // end answer
  {
    left -= 8;
    bags++;
  }
  assert(8 * bags + left == coins);
  assert(bags <= coins / 8);
}
