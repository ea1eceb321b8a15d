#include <assert.h>

int nondet_int(void);
void assume(int condition);

int midpoint(int low, int high) {
  return (low + high) / 2;
}

int main(void) {
  int low = nondet_int(), high = nondet_int();
  assume(0 <= low && low <= high);
  int mid = midpoint(low, high);
  assert(low <= mid && mid <= high);
}
