#include <assert.h>

int nondet_int(void);
void assume(int condition);

int main(void) {
  int seats = nondet_int(), sold = nondet_int();
  int price = nondet_int();
  assume(sold >= 0);
  assume(price > 0);
  assume(sold < seats);
  int free = seats - sold;
  assert(free > 0);
}
