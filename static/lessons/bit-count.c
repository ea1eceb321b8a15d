#include <assert.h>

unsigned char nondet_uchar(void);

int one_by_one(unsigned x) {
  int count = 0;
  for (int i = 0; i < 8; i++) count += x >> i & 1;
  return count;
}

int clearing(unsigned x) {
  int count = 0;
  for (; x != 0; x &= x - 1) count++;
  return count;
}

int main(void) {
  unsigned char x = nondet_uchar();
  assert(clearing(x) == one_by_one(x));
}
