#include <assert.h>

int nondet_int(void);
void assume(int condition);

int absolute(int x) {
  return x < 0 ? -x : x;
}

int main(void) {
  int x = nondet_int();
  assert(absolute(x) >= 0);
}
