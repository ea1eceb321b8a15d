// An input that is not declared has the type that its name says.
// with:
// with: -O1

// expect: unsafe assertion
void wide(void) { assert(__VERIFIER_nondet_long() < 4000000000L); } // here

// expect: unsafe assertion
void fraction(void) {
  double x = nondet_double();
  assert(!(x > 0 && x < 1)); // here
}

// expect: unsafe assertion
void no_sign(void) { assert(nondet_uint() <= 2147483647L); } // here

// expect: safe
void ranges(void) {
  assert(nondet_uchar() < 256 && nondet_bool() < 2 && nd_int8_t() < 128 && __llbmc_nondef_unsigned_short() >= 0);
  assert(sizeof nondet_size_t() == sizeof sizeof 0 && sizeof nondet_u64() == 8 && sizeof nondet_float() == 4);
  assert(sizeof __VERIFIER_nondet_pointer() == sizeof(void *) && sizeof *nondet_short_ptr() == 2);
  assert(sizeof __VERIFIER_nondet_ulonglong() == 8 && sizeof nondet_thing() == sizeof(int));
}

// expect: safe
void declared_with_another_type(void) {
  char nondet_ulong(void);
  assert(sizeof nondet_ulong() == 1 && nondet_short() == 70000);
}

int nondet_short() { return 70000; }

// expect: safe
void conditions_of_any_type(long n, double x, float y) {
  int *p = n > 0 ? &(int){1} : 0;
  assume(p);
  __VERIFIER_assume(x);
  __CPROVER_assume(y);
  assert(p), assert(n > 0), assert(x), assert(y), assert(0.5), assert(1L << 32);
}

// expect: unsafe assertion
void negative_zero(void) { assert(-0.0); } // here
