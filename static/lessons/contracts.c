#include <assert.h>

int nondet_int(void);

int twice(int n)
  __CPROVER_requires(0 <= n && n <= 10000)
  __CPROVER_ensures(__CPROVER_return_value == 2 * n)
{
  return n == 0 ? 0 : twice(n - 1) + 2;
}

int main(void) {
  int n = nondet_int();
  if (n < 0 || n > 10000) return 0;
  assert(twice(n) != 7);
}
