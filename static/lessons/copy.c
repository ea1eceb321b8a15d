#include <assert.h>
#include <stdlib.h>
#include <string.h>

unsigned nondet_unsigned(void);
void assume(int condition);

int main(void) {
  unsigned n = nondet_unsigned(), i = nondet_unsigned();
  assume(i < n);
  char *from = malloc(n), *to = malloc(n);
  if (!from || !to) return 1;
  memcpy(to, from, n);
  assert(to[i] == from[i]);
}
