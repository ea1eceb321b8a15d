#include <assert.h>

int nondet_int(void);

int main(void) {
  int x = nondet_int(), y = nondet_int();
  int z = x;
  if (y > z)
    z = y;
  assert(z >= x && z >= y);
}
