// Some message of N bytes has a given CRC-16.
// run: N=8 bound=8 unsafe
// run: N=64 bound=64 unsafe
#include "harness.h"

int main(void) {
  unsigned crc = 0xffff;
  for (int i = 0; i < N; i++) {
    crc ^= nondet_uchar();
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ 0xa001 : crc >> 1;
  }
  assert(crc != 0xbeef);
}
