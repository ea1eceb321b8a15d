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

#define BIT(n) ((n) < 32 ? 1u << (n) : 0)
#define WRONG_BIT(n) ((n) < 64 ? 1u << (n) : 0)
#define FLAG(n) (1 << (n))

// expect: unsafe shift
long in_an_array(void) {
  long masks[] = {1 << 0,
                  1 << 35}; // here
  return masks[0];
}

// expect: unsafe shift
long behind_a_wrong_test(void) {
  long masks[] = {WRONG_BIT(35)}; // here
  return masks[0];
}

// expect: unsafe signed-overflow
int in_a_struct(void) {
  struct { int low, high; } range = {0, INT_MAX + 1}; // here
  return range.low;
}

// expect: unsafe signed-overflow
int sign_in_an_array(int n) {
  int flags[] = {n ? 0 : 1, 0}, more[] = {FLAG(30), FLAG(31)}; // here
  return flags[0] + more[0];
}

// expect: unsafe float-conversion
int converted_in_an_array(void) {
  int cells[] = {1, 1e20}; // here
  return cells[0];
}

// expect: unsafe division-by-zero
int divided_in_an_array(void) {
  int cells[] = {1, 1 / 0}; // here
  return cells[0];
}

// expect: unsafe shift
int in_a_static(void) {
  static int mask = 1 << 40; // here
  return mask;
}

// expect: unsafe signed-overflow
int in_an_enumerator(void) {
  enum { LARGE = INT_MAX + 1 }; // here
  return 0;
}

// expect: unsafe signed-overflow
int in_a_case(int n) {
  if (n != 1) return 0;
  switch (n) {
  case 1: return 1;
  case 1 << 31: return 2; // here
  }
  return 0;
}

// expect: unsafe signed-overflow
int in_a_true_condition(int n) {
  if (n) return 0;
  else if (1 << 31) n++; // here
  return n;
}

// expect: unsafe shift
int in_a_false_condition(int n) {
  if (n) {
    if ((1 << 40) == 3) n++; // here
  }
  return n;
}

// expect: unsafe signed-overflow
int in_a_choice(int n) { return (1 << 31) ? n : 0; } // here

// expect: unsafe signed-overflow
// says: n = 7
int in_a_constant_arm(int n) { return n != 7 ? 0 : 1 << 31; } // here

// expect: safe
int arms_not_chosen(unsigned char small) { return (small > 255 ? FLAG(31) : 0) + (small < 256 ? 1 : (3 << 31) + 1); }

// expect: safe
int folded_out_of_reach(unsigned char small) {
  static unsigned guarded = BIT(40);
  unsigned masks[] = {BIT(3), BIT(40), 0 ? 1 << 31 : 0, sizeof(1 << 31)};
  if (small > 255) {
    int cells[] = {INT_MAX + 1};
    static int mask = 1 << 31;
    if (1 << 31) small++;
  }
  if (small > 255) if ((1 << 31) == 3) small++;
  if (0) {
    int cells[] = {1 << 31};
    static int large = INT_MAX + 1;
    if (1 << 31) small++;
  }
  if (sizeof(int) > 4) small = 1 << 31;
  return masks[0] + guarded;
}

static int never_called(void) {
  static int cells[] = {INT_MAX + 1};
  return cells[0];
}

unsigned guarded[] = {BIT(40), 0 ? 1 / 0 : 1, 0 && 1 << 31};
