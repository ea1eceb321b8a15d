// Selection sort that never looks at the last cell.
// run: N=8 bound=8 unsafe
// run: N=16 bound=16 unsafe
#include "harness.h"

int main(void) {
  int a[N];
  for (int i = 0; i < N; i++) a[i] = nondet_int();
  for (int i = 0; i < N - 1; i++) {
    int least = i;
    for (int j = i + 1; j < N - 1; j++)
      if (a[j] < a[least]) least = j;
    int displaced = a[i];
    a[i] = a[least];
    a[least] = displaced;
  }
  for (int i = 1; i < N; i++) assert(a[i - 1] <= a[i]);
}
