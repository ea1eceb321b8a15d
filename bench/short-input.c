// Three nested loops over a text that is far shorter than their bound.
// run: N=3 bound=10 safe
#include "harness.h"

int main(void) {
  unsigned length = nondet_unsigned(), quotes = 0;
  assume(length <= N);
  char *text = malloc(length);
  for (unsigned at = 0; at < length; at++) {
    if (text[at] != '"') continue;
    quotes++;
    for (at++; at < length && text[at] != '"'; at++)
      if (text[at] == '{')
        while (at + 1 < length && text[at + 1] != '}') at++;
  }
  assert(quotes <= length);
  free(text);
}
