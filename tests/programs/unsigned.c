// with: --checks default,unsigned-overflow
// with: --checks default,unsigned-overflow -O2
#include <string.h>

// expect: unsafe unsigned-overflow
// says: count = 0
unsigned decrement(unsigned count) { return --count; } // here

// expect: safe
unsigned guarded_decrement(unsigned count) { return count ? --count : 0; }

// expect: unsafe unsigned-overflow
unsigned area(unsigned width) { return width * 3; } // here

// expect: unsafe signed-overflow
int still_signed(int a) { return a - 1; } // here

// expect: safe
int library_may_wrap(char first) {
  char text[] = {first, 'b', 0};
  return strncasecmp(text, "AB", 2) == 0;
}
