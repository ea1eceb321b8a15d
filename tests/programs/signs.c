// The signs that IEEE 754 leaves open, and bits counted in zero.
#include <assert.h>
#include <math.h>

// expect: unsafe assertion
// says: NaN whose sign is set
void sign_of_a_nan(float zero) {
  if (zero == 0) assert(!signbit(zero / zero)); // here
}

// expect: unsafe assertion
void through_a_union(float zero) {
  union { float number; unsigned bits; } both = {zero / zero};
  assert(zero != 0 || both.bits >> 31 == 0); // here
}

// expect: safe
void other_signs_are_settled(float x) { assert(x != x || !signbit(fabsf(x) + 1)); }

// expect: unsafe assertion
void smaller_of_two_zeros(void) { assert(!signbit(fmin(0.0, -0.0))); } // here

// expect: unsafe assertion
void and_the_other_way(void) { assert(signbit(fmin(0.0, -0.0))); } // here

// expect: safe
void first_set_bit(int x, long y) { assert((__builtin_ffs(x) == 0) == (x == 0) && __builtin_ffsl(y) <= 64 && !__builtin_ffs(0)); }

// expect: unsafe poison
int trailing_zeros_of_zero(unsigned x) { return __builtin_ctz(x); } // here
