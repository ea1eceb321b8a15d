// with:
// with: --target powerpc
// with: --instrument on
#include <assert.h>
#include <limits.h>

// expect: unsafe signed-overflow
// says: a = 2147483647
// expect: safe --checks -signed-overflow
int successor(int a) { return a + 1; } // here

// expect: safe
int guarded_difference(int a, int b) { return a > 0 && b > 0 ? a - b : 0; }

// expect: unsafe signed-overflow
// says: a = -2147483648
int negation(int a) { return -a; } // here

// expect: safe
int product_of_shorts(short a, short b) { return a * b; }

// expect: unsafe signed-overflow
int product_of_unsigned_shorts(unsigned short a, unsigned short b) { return a * b; } // here

// expect: unsafe division-by-zero
// says: d = 7
unsigned quotient(unsigned n, unsigned d) { return n / (d - 7); } // here

// expect: unsafe signed-overflow
int remainder_of_smallest(int n, int d) { return d == 0 ? 0 : n % d; } // here

// expect: unsafe shift
// says: by = 32
unsigned rotation(unsigned bits, unsigned char by) {
  return by == 0 || by > 32 ? bits : bits << by | bits >> (32 - by); // here
}

// expect: unsafe shift
unsigned distance_wider_than_the_value(unsigned bits, unsigned long long by) {
  return (unsigned)by < 32 ? bits << by : 0; // here
}

// expect: unsafe signed-overflow
// says: bit = 31
// expect: safe --checks -signed-overflow
int mask(unsigned bit) { return bit < 32 ? 1 << bit : 0; } // here

// expect: safe
int packed(unsigned char high, unsigned char low) { return high << 8 | low; }

// expect: unsafe signed-overflow
int negative_shifted_left(signed char value) { return value << 1; } // here

// expect: safe
void unsigned_wraps(unsigned a) { assert(a + 1 > a || a == UINT_MAX); }

// expect: safe
void narrowing_wraps(void) {
  signed char small = 127;
  small++;
  assert(small == -128);
}

// expect: safe
void division_rounds_towards_zero(signed char n) { assert(n / 4 * 4 + n % 4 == n && (n >= 0 || n % 4 <= 0)); }

// expect: safe
void overflow_builtin(int a, int b) {
  int sum;
  long long exact = (long long)a + b;
  assert(__builtin_add_overflow(a, b, &sum) == (exact != sum));
}

// expect: unsafe assertion
// expect: safe --checks -assertion
void needle(unsigned a) { assert((a ^ 0x5eed) != 0xc0ffee); } // here
