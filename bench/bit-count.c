// Counting bits in parallel agrees with counting them one by one.
// run: N=32 bound=32 safe
#include "harness.h"

int main(void) {
  unsigned x = nondet_unsigned(), slow = 0, fast = x;
  for (int i = 0; i < N; i++) slow += x >> i & 1;
  fast -= fast >> 1 & 0x55555555;
  fast = (fast & 0x33333333) + (fast >> 2 & 0x33333333);
  fast = ((fast + (fast >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
  assert(slow == fast);
}
