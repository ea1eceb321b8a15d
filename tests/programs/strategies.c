// with: --memory seam
// with: --memory seam --no-store-maps
// with: --memory fas
// with: --memory list
#include <assert.h>
#include <stdlib.h>
#include <string.h>

void __VERIFIER_assume(int);

// A read may only use the facts that hold where it runs.

// expect: unsafe assertion
void both_arms(unsigned i) {
  int a[8] = {0};
  a[2] = 1;
  if (i >= 8) return;
  if (i > 4) assert(a[i] == 0);
  else assert(a[i] == 0); // here
}

// expect: unsafe assertion
void before_an_assumption(unsigned char i) {
  int a[256] = {0};
  a[2] = 1;
  assert(a[i] == 0); // here
  __VERIFIER_assume(i > 4);
  assert(a[i] == 0);
}

// expect: unsafe assertion
void after_the_arms_meet(unsigned char i) {
  int a[256] = {0}, seen = 0;
  a[i] = 1;
  if (i > 4) seen = a[2];
  assert(seen == 0);
  assert(a[2] == 0); // here
}

// Zhou's two examples: a store through a chosen pointer, and stores that overwrite each other.

struct pair { int a, b; };

// expect: safe --malloc-succeeds
void chosen_field(int first) {
  int *number = malloc(sizeof *number);
  struct pair *pair = malloc(sizeof *pair);
  *number = 4, pair->a = 21, pair->b = 42;
  *(first ? &pair->a : &pair->b) = 4;
  assert(*number <= pair->b);
}

// expect: safe --malloc-succeeds
void overwritten(void) {
  int *number = malloc(sizeof *number);
  struct pair *pair = malloc(sizeof *pair);
  pair->a = 21, *number = 4, pair->b = 42, pair->a = 42, *number = 8, pair->b = 21;
  assert(*number < pair->b);
}

// expect: safe
// expect: safe --ranges instantiate
// expect: safe --ranges loops --unwind 16
// expect: bounded --ranges loops --unwind 15
void copy_of_any_length(unsigned length, unsigned at) {
  char from[16], to[16];
  __VERIFIER_assume(length <= 16 && at < length);
  memcpy(to, from, length);
  assert(to[at] == from[at]);
}

// expect: unsafe assertion
// expect: unsafe assertion --ranges instantiate
// expect: unsafe assertion --ranges loops
void set_stops_short(unsigned length) {
  char bytes[8] = "abcdefg";
  __VERIFIER_assume(length >= 4 && length <= 8);
  memset(bytes, 0, length);
  assert(bytes[4] == 0);
}

// expect: safe --ranges loops --unwind 16
void pointers_survive_a_byte_loop(void) {
  int target = 3, *from[2] = {&target, &target}, *to[2];
  memcpy(to, from, sizeof to);
  assert(*to[1] == 3);
}
