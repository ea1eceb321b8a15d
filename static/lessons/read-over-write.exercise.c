#include <assert.h>

unsigned nondet_unsigned(void);

void swap(int *p, int *q) {
  // begin answer
  *p ^= *q;
  *q ^= *p;
  *p ^= *q;
  // end answer
}

int main(void) {
  int a[4];
  unsigned i = nondet_unsigned() % 4;
  unsigned j = nondet_unsigned() % 4;
  unsigned k = nondet_unsigned() % 4;
  int first = a[i], second = a[j];
  int other = a[k];
  swap(&a[i], &a[j]);
  assert(a[i] == second && a[j] == first);
  assert(k == i || k == j || a[k] == other);
}
