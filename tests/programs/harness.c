// Nothing is declared that other checkers let a program leave out.
int nondet_int(void);
unsigned char nondet_uchar();
int __VERIFIER_nondet_bool(void), read_sensor(void);
void overwrite(int *);
void reach_error(void) {}
extern int setting;
volatile int port;

// expect: safe
void undeclared(int n) {
  assume(n > 3);
  assert(n > 2);
}

// expect: unsafe assertion
// says: too large
void cbmc(void) {
  int n = nondet_int();
  __CPROVER_bool small = n < 5;
  __CPROVER_assume(small);
  __CPROVER_assert(n < 4, "too large"); // here
}

// expect: safe
void typed_by_declaration(void) { __ESBMC_assert(nondet_uchar() < 256, "a byte"); }

// expect: safe
void typed_by_name(void) { __VERIFIER_assert((unsigned)__VERIFIER_nondet_bool() < 2); }

// expect: unsafe assertion
void error_function_with_a_body(void) {
  int n = __VERIFIER_nondet_int();
  assume_abort_if_not(n > 0);
  if (n == 1) reach_error(); // here
}

// expect: unsafe assertion
void wide_condition(long long n) {
  __VERIFIER_assume(n);
  assert((int)n); // here
}

// expect: unsafe division-by-zero
int assumption_does_not_act_backwards(int n) {
  int share = 100 / n; // here
  assume(n != 0);
  return share;
}

// expect: safe
void uninitialised_is_one_value(void) {
  int unknown, cells[2];
  assert(unknown == unknown && cells[1] == cells[1]);
}

// expect: unsafe assertion
// says: unknown = 77
void uninitialised_is_any_value(void) {
  int unknown;
  assert(unknown != 77); // here
}

// expect: unsafe assertion
// says: read_sensor
void each_call_is_an_input(void) { assert(read_sensor() == read_sensor()); } // here

// expect: safe --stub overwrite
// says: overwrite
void a_stub_leaves_memory_alone(void) {
  int n = 1;
  overwrite(&n);
  assert(n == 1);
}

// expect: unsafe assertion
void external_variable(void) { assert(setting != 5); } // here

// expect: unsafe assertion
void volatile_global(void) { assert(port == port); } // here

// expect: safe --malloc-succeeds
void malloc_without_a_header(void) {
  char *block = malloc(4);
  block[3] = 1;
  free(block);
}

// expect: safe
// says: SV-COMP
void abort_is_an_assumption_in_sv_comp(int n) {
  if (n == 0) abort();
  n = 10 / n;
}
