// Rounding up to a power of two by smearing bits agrees with doubling.
// run: N=31 bound=31 safe
#include "harness.h"

int main(void) {
  unsigned x = nondet_unsigned(), slow = 1, fast = x - 1;
  assume(x >= 1 && x <= 1u << N);
  while (slow < x) slow *= 2;
  for (int distance = 1; distance < 32; distance *= 2) fast |= fast >> distance;
  assert(slow == fast + 1);
}
