#include <assert.h>

unsigned nondet_unsigned(void);
void assume(int condition);

int table[64], other[64];

int main(void) {
  unsigned i = nondet_unsigned();
  assume(i < 8);
  table[i] = 7;
  for (int k = 32; k < 64; k++) {
    table[k] = k;
    other[k] = k;
  }
  assert(table[i] == 7);
}
