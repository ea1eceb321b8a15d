// Recursive and iterative Fibonacci numbers agree up to N.
// run: N=8 bound=8 safe
// run: N=12 bound=12 safe
#include "harness.h"

int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
  int n = nondet_int(), current = 0, next = 1;
  assume(n >= 0 && n <= N);
  for (int i = 0; i < n; i++) {
    next += current;
    current = next - current;
  }
  assert(fibonacci(n) == current);
}
