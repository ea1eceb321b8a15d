#include <assert.h>

int nondet_int(void);

int main(void) {
  int a[100000], n = nondet_int(), any = nondet_int();
  if (any < 0 || any >= n || n > 100000) return 0;

  int most = a[0];
  for (int i = 1; i < n; i++)
    __CPROVER_loop_invariant(1 <= i && i <= n)
    // begin answer

    // end answer
  {
    if (a[i] > most) most = a[i];
  }
  assert(a[any] <= most);
}
