// with:
// with: --target i386
#include <assert.h>
#include <float.h>
#include <math.h>

// expect: unsafe assertion
void not_equal_to_itself(float x) { assert(x == x); } // here

// expect: safe
void tenths(void) { assert(0.1 + 0.2 != 0.3 && 0.1f + 0.2f == 0.3f); }

// expect: unsafe assertion
// says: 16777217
void first_integer_that_rounds(int n) {
  if (n >= 0 && n <= 16777217) assert((int)(float)n == n); // here
}

// expect: safe
void widening_is_exact(float x) { assert(isnan(x) || (float)(double)x == x); }

// expect: safe
void doubling(float x) { assert(isnan(x) || x + x == x * 2); }

// expect: unsafe float-conversion
// expect: safe --checks -float-conversion
int rounded(float x) { return x >= 0 && x <= 2147483647 ? (int)x : 0; } // here

// expect: safe
unsigned char fraction_is_dropped_first(float x) { return x > -1 && x < 256 ? (unsigned char)x : 0; }

// expect: safe
void division_by_zero_is_defined(void) {
  double zero = 0;
  assert(1 / zero == INFINITY && isnan(zero / zero) && signbit(-zero) && -zero == zero);
}

// expect: safe
void classes(float x) {
  assert(!!isnan(x) + !!isinf(x) + !!isfinite(x) == 1);
  assert((fpclassify(x) == FP_SUBNORMAL) == (x != 0 && fabsf(x) < FLT_MIN));
}

// expect: safe
void exact_operations(void) {
  assert(floor(-1.5) == -2 && ceil(-1.5) == -1 && trunc(-1.5) == -1 && round(2.5) == 3 && rint(2.5) == 2);
  assert(sqrt(2.25) == 1.5 && isnan(sqrtf(-1)) && fmin(NAN, 1) == 1 && fmax(2, 1) == 2 && copysign(3, -0.0) == -3);
}

// expect: safe
void floor_is_below(float x) { assert(isnan(x) || floorf(x) <= x); }
