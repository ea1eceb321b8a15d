#include <assert.h>

int nondet_int(void);

int main(void) {
  int n = nondet_int();
  // Meant to detect overflow.
  int wrapped = n + 1 < n;
  assert(!wrapped);
}
