// Bubble sort leaves any array in order.
// run: N=4 bound=4 safe
// run: N=6 bound=6 safe
#include "harness.h"

int main(void) {
  int a[N];
  for (int i = 0; i < N; i++) a[i] = nondet_int();
  for (int last = N - 1; last > 0; last--)
    for (int i = 0; i < last; i++)
      if (a[i] > a[i + 1]) {
        int larger = a[i];
        a[i] = a[i + 1];
        a[i + 1] = larger;
      }
  for (int i = 1; i < N; i++) assert(a[i - 1] <= a[i]);
}
