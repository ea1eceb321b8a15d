#include <assert.h>

int nondet_int(void);

int halvings(int n)
  // begin answer
  __CPROVER_requires(1)
  __CPROVER_ensures(1)
  // end answer
{
  return n == 1 ? 0 : halvings(n / 2) + 1;
}

int main(void) {
  int n = nondet_int();
  if (n > 0) assert(halvings(n) < n);
}
