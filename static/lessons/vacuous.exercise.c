#include <assert.h>

short nondet_short(void);
void assume(int condition);

int main(void) {
  const int n = 2 * nondet_short();
  // begin answer

  // end answer
  assert(n * n >= 0);
}
