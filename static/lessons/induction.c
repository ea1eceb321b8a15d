#include <assert.h>

int nondet_int(void);

int main(void) {
  int n = nondet_int(), left = n, done = 0;
  if (n < 0 || n > 1000000) return 0;

  while (left > 0) {
    left--;
    done += 2;
  }
  assert(done == 2 * n);
}
