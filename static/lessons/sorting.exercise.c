#include <assert.h>

char nondet_char(void);

void order(char *p, char *q) {
  char kept = *p;
  if (*p > *q) { *p = *q; *q = kept; }
}

void sort(char *a) {
  order(a, a + 1);
  order(a + 1, a + 2);
  order(a, a + 1); // again
}

int count(char *a, char v) {
  return (a[0] == v) + (a[1] == v) +
         (a[2] == v);
}

void check(char *old, char *a, char v) {
  // begin answer
  assert(a[0] <= a[1] && a[1] <= a[2]);
  // end answer
}

int main(void) {
  char old[3];
  char a[3] = {old[0], old[1], old[2]};
  sort(a);
  check(old, a, nondet_char());
}
