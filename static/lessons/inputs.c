#include <assert.h>

int nondet_int(void);
void assume(int condition);

int main(void) {
  int age = nondet_int();
  assume(age >= 0 && age <= 120);

  int price = 10;
  if (age < 12) price = 5;
  if (age > 65) price = 7;

  if (age >= 65) assert(price < 10);
}
