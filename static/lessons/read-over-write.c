#include <assert.h>

unsigned nondet_unsigned(void);
void assume(int condition);

int a[8];

int main(void) {
  unsigned i = nondet_unsigned(), j = nondet_unsigned();
  assume(i < 8 && j < 8);
  a[i] = 1;
  a[j] = 2;
  assert(a[i] == 1);
}
