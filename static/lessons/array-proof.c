#include <assert.h>

int nondet_int(void);

int cells[100000];

int main(void) {
  int n = nondet_int(), any = nondet_int();
  if (any < 0 || any >= n || n > 100000) return 0;

  for (int i = 0; i < n; i++)
    __CPROVER_loop_invariant(0 <= i && i <= n)
  {
    cells[i] = 7;
  }
  assert(cells[any] == 7);
}
