// The fault of the worked example in section 6.3.4 of Florian Merz's thesis on LLBMC: a test for overflow that overflows.
// with:
// with: -O1
// with: -O2
#include <stdlib.h>

static int is_largest(int n);

// expect: unsafe signed-overflow
// says: n = 2147483647
// expect: unsafe invalid-access --checks invalid-access
// says: n = 2147483647
int *boxed(int n, int value) {
  int *box = is_largest(n) ? NULL : malloc(sizeof *box);
  *box = value;
  return box;
}

static int is_largest(int n) { return n + 1 < n; }
