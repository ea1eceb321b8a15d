// Each assignment gets a name of its own, and a guard
// chooses between them: see the Formula tab.
#include <assert.h>

int nondet_int(void);

int main(void) {
  int x = nondet_int();
  int y = nondet_int();
  int z;
  if (x > y)
    z = x;
  else
    z = y;
  assert(z >= x && z >= y);
  return 0;
}
