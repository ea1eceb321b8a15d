// A packet with its checksum appended sums to zero, in whichever order it is added up.
// run: N=4 bound=5 safe
// run: N=64 bound=65 safe
#include "harness.h"

int main(void) {
  unsigned char packet[N + 1], sum = 0, check = 0;
  for (int i = 0; i < N; i++) sum += packet[i] = nondet_uchar();
  packet[N] = -sum;
  for (int i = N; i >= 0; i--) check += packet[i];
  assert(check == 0);
}
