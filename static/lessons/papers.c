#include <assert.h>
#include <stdlib.h>
#include <string.h>

unsigned nondet_unsigned(void);

int main(void) {
  unsigned n = nondet_unsigned();
  unsigned i = nondet_unsigned();
  char *bytes = malloc(n);
  if (!bytes) return 1;
  memset(bytes, 7, n);
  if (i < n)
    assert(bytes[i] == 7);
  free(bytes);
}
