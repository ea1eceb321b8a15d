// Faults that clang folds away unless it is kept from it.
// with:
// with: -O1
#include <limits.h>

// expect: unsafe signed-overflow
int sum(void) { return INT_MAX + 1; } // here

// expect: unsafe signed-overflow
int negation(void) { return -INT_MIN; } // here

// expect: unsafe signed-overflow
long long widened_too_late(void) { return 100000 * 100000; } // here

// expect: unsafe signed-overflow
int through_a_constant_variable(void) {
  const int big = INT_MAX;
  return big * 2; // here
}

// expect: unsafe signed-overflow
int in_a_condition(void) {
  if (INT_MIN - 1 > 0) return 1; // here
  return 0;
}

// expect: unsafe shift
int in_a_builtin(void) { return __builtin_parity(7u << -128); } // here

// expect: unsafe signed-overflow
int in_two_builtins(void) { return __builtin_popcount(__builtin_bswap32(INT_MAX + 1)); } // here

// expect: safe
int builtins_stay_constants(void) {
  enum { THREE = __builtin_popcount(7) };
  static char cells[__builtin_bswap16(0x0400)];
  return cells[THREE];
}

// expect: unsafe signed-overflow
int quotient(void) { return INT_MIN / -1; } // here

// expect: unsafe division-by-zero
int by_zero(void) { return 1 / 0; } // here

// expect: unsafe signed-overflow
int into_the_sign(void) { return 1 << 31; } // here

// expect: unsafe shift
int too_far(void) { return 1 << 40; } // here

// expect: unsafe float-conversion
int too_large(void) { return (int)1e20; } // here

// expect: safe
int out_of_reach(unsigned char small) { return small > 255 ? INT_MAX + 1 : 1 << 30; }
