// What CBMC adds to C.

#include <assert.h>
#include <limits.h>

#define IMPLIES(a, b) (a) ==> (b)

int nondet_int(void);
int limit = nondet_int();

// expect: unsafe assertion
void global_is_an_input(void) { assert(limit != 5); }

// expect: safe
void implication(int a, int b) {
  assert(a > 1 || a < -1 ==> b ==> a != 0);
  assert((a && !a ==> 0) && (IMPLIES(a == 3, a > 2)));
}

// expect: safe
void nested_quantifiers(void) {
  char a[3] = {1, 2, 3};
  assert(__CPROVER_forall { int i; 0 <= i && i < 2 ==>
    __CPROVER_exists { unsigned j; (j > i && j < 3) && a[j] > a[i] } });
}

// expect: unsafe assertion
void last_of_the_range_counts(void) {
  char a[3] = {1, 1, 0};
  assert(__CPROVER_forall { int i; (i >= 0 && i <= 2) ==> a[i] }); // here
}

// expect: unsafe assertion
void outside_the_range_counts(void) {
  assert(__CPROVER_forall { int i; i >= 0 && i < 3 }); // here
}

// expect: unknown
// says: begin it with a range
void no_range(void) {
  assert(__CPROVER_forall { int i; i * 0 == 0 }); // here
}

// expect: safe
void objects(void) {
  int a[4], b;
  assert(__CPROVER_r_ok(a + 1, 12) && !__CPROVER_r_ok(a + 1, 13) && __CPROVER_w_ok(&b) && !__CPROVER_w_ok("a", 1));
  assert(__CPROVER_same_object(a, a + 2) && !__CPROVER_same_object(a, &b));
  assert(__CPROVER_POINTER_OFFSET(a + 2) == 8 && __CPROVER_OBJECT_SIZE(a + 2) == 16);
}

// expect: unsafe assertion
void havoc_reaches_the_start(void) {
  char a[4] = {0};
  __CPROVER_havoc_object(a + 2);
  assert(a[0] == 0); // here
}

// expect: safe
void overflows(int n) {
  assert(__CPROVER_overflow_plus(n, 1) == (n == INT_MAX) && __CPROVER_overflow_unary_minus(n) == (n == INT_MIN));
  assert(__CPROVER_overflow_shl(1, 31) && !__CPROVER_overflow_shl(1, 30));
}
