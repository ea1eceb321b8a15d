// A copy of any string has the same length and compares equal.
// run: N=16 bound=16 safe
// run: N=48 bound=48 safe
#include "harness.h"

int main(void) {
  char text[N], copy[N];
  for (int i = 0; i < N - 1; i++) text[i] = nondet_char();
  text[N - 1] = 0;
  strcpy(copy, text);
  assert(strlen(copy) == strlen(text));
  assert(strcmp(copy, text) == 0);
}
