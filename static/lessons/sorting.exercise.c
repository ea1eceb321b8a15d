#include <assert.h>

char nondet_char(void);

void order(char *p, char *q) {
  if (*p > *q) { char kept = *p; *p = *q; *q = kept; }
}

void sort(char *a) {
  order(a, a + 1);
  order(a + 1, a + 2);
  order(a, a + 1); // again
}

int count(char *a, char value) {
  return (a[0] == value) + (a[1] == value) + (a[2] == value);
}

int main(void) {
  char a[3];
  char before[3] = {a[0], a[1], a[2]};
  sort(a);
  // begin answer
  assert(a[0] <= a[1] && a[1] <= a[2]);
  // end answer
}
