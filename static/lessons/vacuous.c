#include <assert.h>

int nondet_int(void);
void assume(int condition);

int main(void) {
  int hour = nondet_int();
  // The night shift: from 22 to 6 o'clock.
  assume(hour >= 22 && hour < 6);
  assert(1 + 1 == 3);
}
