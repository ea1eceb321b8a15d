// A CRC that takes a byte at a time, against one that takes a bit at a time with no branch.
// run: N=4 bound=8 safe
// run: N=8 bound=8 safe
#include "harness.h"

static unsigned by_bytes(unsigned crc, unsigned char byte) {
  crc ^= byte;
  for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xedb88320u : crc >> 1;
  return crc;
}

static unsigned by_bits(unsigned crc, unsigned char byte) {
  for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (0xedb88320u & -((crc ^ byte >> bit) & 1));
  return crc;
}

int main(void) {
  unsigned one = ~0u, other = ~0u;
  for (int i = 0; i < N; i++) {
    unsigned char byte = nondet_uchar();
    one = by_bytes(one, byte);
    other = by_bits(other, byte);
  }
  assert(one == other);
}
