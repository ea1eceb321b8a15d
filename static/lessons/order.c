#include <assert.h>

int nondet_int(void);
void assume(int condition);

int main(void) {
  int people = nondet_int();
  int share = 100 / people;
  assume(people > 0);
  assert(share <= 100);
}
