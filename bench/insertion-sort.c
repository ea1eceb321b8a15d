// Insertion sort leaves any array in order.
// run: N=4 bound=4 safe
// run: N=6 bound=6 safe
#include "harness.h"

int main(void) {
  int a[N];
  for (int i = 0; i < N; i++) a[i] = nondet_int();
  for (int i = 1; i < N; i++) {
    int moved = a[i], j = i;
    for (; j > 0 && a[j - 1] > moved; j--) a[j] = a[j - 1];
    a[j] = moved;
  }
  for (int i = 1; i < N; i++) assert(a[i - 1] <= a[i]);
}
