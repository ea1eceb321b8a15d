// Binary search finds a key exactly when a sorted array holds it.
// run: N=8 bound=8 safe
// run: N=16 bound=16 safe
#include "harness.h"

int search(const int *a, int key) {
  int low = 0, high = N - 1;
  while (low <= high) {
    int middle = low + (high - low) / 2;
    if (a[middle] == key) return middle;
    if (a[middle] < key) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}

int main(void) {
  int a[N], key = nondet_int();
  for (int i = 0; i < N; i++) a[i] = nondet_int();
  for (int i = 1; i < N; i++) assume(a[i - 1] <= a[i]);
  int found = search(a, key);
  if (found >= 0) assert(a[found] == key);
  else
    for (int i = 0; i < N; i++) assert(a[i] != key);
}
