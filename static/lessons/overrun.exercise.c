#include <stdbool.h>
#include <string.h>

int nondet_int(void);
char buffer[16];

bool fits(int start, int length) {
  // begin answer
  return start + length <= 16;
  // end answer
}

int main(void) {
  int start = nondet_int();
  int length = nondet_int();
  if (fits(start, length))
    memset(buffer + start, 0, length);
}
