#include <assert.h>

int nondet_int(void);
void assume(int condition);

int fibonacci(int n) {
  if (n < 2) return n;
  return fibonacci(n - 1) + fibonacci(n - 2);
}

int main(void) {
  int n = nondet_int();
  assume(0 <= n && n <= 4);
  assert(fibonacci(n) <= n);
}
