// A sieve counts the primes below N; nothing in it is an input.
// run: N=1000 bound=1000 safe
// run: N=10000 bound=10000 safe
#include "harness.h"

char composite[N];

int main(void) {
  int primes = 0;
  for (int n = 2; n < N; n++)
    if (!composite[n]) {
      primes++;
      for (int multiple = n + n; multiple < N; multiple += n) composite[multiple] = 1;
    }
  assert(primes == (N == 1000 ? 168 : 1229));
}
