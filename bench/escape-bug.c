// Escaping quotes overruns a buffer that is one byte short.
// run: N=12 bound=12 unsafe
// run: N=32 bound=32 unsafe
#include "harness.h"

int main(void) {
  char escaped[2 * N], *end = escaped;
  for (int i = 0; i < N; i++) {
    char letter = nondet_char();
    if (letter == 0) break;
    if (letter == '"' || letter == '\\') *end++ = '\\';
    *end++ = letter;
  }
  *end = 0;
}
