// A parser of `name=value;` whose loops share one cursor never reads past its text.
// run: N=8 bound=8 safe
// run: N=14 bound=14 safe
#include "harness.h"

char text[N];
unsigned length, cursor;

int skip(char first, char last) {
  unsigned start = cursor;
  while (cursor < length && first <= text[cursor] && text[cursor] <= last) cursor++;
  return cursor - start;
}

int accept(char sign) { return cursor < length && text[cursor] == sign && ++cursor; }

int main(void) {
  for (int i = 0; i < N; i++) text[i] = nondet_char();
  length = nondet_unsigned();
  assume(length <= N);
  while (skip('a', 'z') && accept('=') && skip('0', '9') && accept(';')) skip(' ', ' ');
  assert(cursor <= length);
}
