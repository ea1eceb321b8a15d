#include <assert.h>

unsigned nondet_unsigned(void);

int fast(unsigned x) {
  // begin answer
  return x % 2 == 0;
  // end answer
}

int slow(unsigned x) {
  for (int i = 0; i < 32; i++)
    if (x == 1u << i) return 1;
  return 0;
}

int main(void) {
  unsigned x = nondet_unsigned();
  assert(fast(x) == slow(x));
}
