#include <assert.h>
#include <limits.h>

int nondet_int(void);

int would_overflow(int a, int b) {
  // begin answer
  return a + b < a;
  // end answer
}

int main(void) {
  int a = nondet_int(), b = nondet_int();
  long long sum = (long long)a + b;
  int fits = INT_MIN <= sum && sum <= INT_MAX;
  assert(would_overflow(a, b) == !fits);
}
