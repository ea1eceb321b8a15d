// The greatest element of an array is at least every other.
// run: N=20 bound=20 safe
// run: N=40 bound=40 safe
#include "harness.h"

int main(void) {
  int a[N];
  for (int i = 0; i < N; i++) a[i] = nondet_int();
  int greatest = a[0];
  for (int i = 1; i < N; i++)
    if (a[i] > greatest) greatest = a[i];
  for (int i = 0; i < N; i++) assert(a[i] <= greatest);
}
