// Each call is encoded once for every way of reaching it.
// The Graphs tab shows which calls the bound cuts off.
#include <assert.h>

unsigned nondet_unsigned(void);

unsigned fib(unsigned n) {
  if (n < 2)
    return n;
  unsigned previous = fib(n - 1);
  return previous + fib(n - 2);
}

int main(void) {
  unsigned n = nondet_unsigned();
  assert(fib(n) != 2);
  return 0;
}
