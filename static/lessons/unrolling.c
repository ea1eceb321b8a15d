#include <assert.h>

int nondet_int(void);
void assume(int condition);

int main(void) {
  int n = nondet_int();
  assume(0 <= n && n <= 3);
  int sum = 0;
  for (int i = 1; i <= n; i++)
    sum += i;
  assert(2 * sum == n * (n + 1));
}
