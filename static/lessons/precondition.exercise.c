#include <assert.h>

unsigned nondet_unsigned(void);

int main(void) {
  unsigned flags = nondet_unsigned();
  assert(((flags ^ 0x0f) & 0xf0) == (flags & 0xf0));
}
