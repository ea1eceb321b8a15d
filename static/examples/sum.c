// The loop may go round five times, but the bound is 3.
// Raise it until the verdict is a proof.
#include <assert.h>

unsigned nondet_unsigned(void);

int main(void) {
  unsigned n = nondet_unsigned();
  __CPROVER_assume(n <= 5);
  unsigned sum = 0;
  for (unsigned i = 1; i <= n; i++)
    sum += i;
  assert(2 * sum == n * (n + 1));
  return 0;
}
