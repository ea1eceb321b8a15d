#include <assert.h>
#include <limits.h>

int nondet_int(void);
void assume(int condition);

int main(void) {
  const int a = nondet_int(), b = nondet_int();
  // begin answer

  // end answer
  return a / b;
}
