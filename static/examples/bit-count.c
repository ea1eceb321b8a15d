// Two ways to count bits agree on all 65,536 inputs.
// The SAT tab shows what each line costs.
#include <assert.h>

unsigned short nondet_ushort(void);

unsigned one_by_one(unsigned x) {
  unsigned count = 0;
  for (int i = 0; i < 16; i++)
    count += (x >> i) & 1;
  return count;
}

unsigned in_parallel(unsigned x) {
  x = x - ((x >> 1) & 0x5555);
  x = (x & 0x3333) + ((x >> 2) & 0x3333);
  x = (x + (x >> 4)) & 0x0f0f;
  return (x + (x >> 8)) & 0x1f;
}

int main(void) {
  unsigned x = nondet_ushort();
  assert(one_by_one(x) == in_parallel(x));
  return 0;
}
