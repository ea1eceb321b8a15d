#include <assert.h>

int nondet_int(void);
void assume(int condition);

int midpoint(int low, int high) {
  // begin answer
  return (low + high) / 2;
  // end answer
}

int main(void) {
  int low = nondet_int(), high = nondet_int();
  assume(0 <= low && low <= high);
  long long sum = (long long)low + high;
  assert(midpoint(low, high) == sum / 2);
}
