// The checks that are off by default.
// with: --checks strict

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int elsewhere(int);

// expect: unsafe uninitialised
// says: `found`
int set_on_one_path(int key) {
  int found;
  if (key > 0) found = 1;
  return found == 1; // here
}

// expect: safe
int partly_set(void) {
  struct { unsigned ready : 1, spare : 7; int value, rest; } a, b;
  a.ready = 1;
  a.value = 2;
  b = a;
  return b.ready + b.value;
}

// expect: unsafe uninitialised
int copied_but_never_set(void) {
  int a[2], b[2];
  a[0] = 1;
  memcpy(b, a, sizeof a);
  return b[0] + b[1]; // here
}

// expect: unsafe pointer-arithmetic
// says: offset 20
void two_past_the_end(void) {
  int cells[4], *end = cells + 4;
  end++; // here
}

// expect: unsafe pointer-arithmetic
// says: not in one object
long distance_between_objects(void) {
  char a[2], b[2], *p = a, *q = b;
  return p - q; // here
}

// expect: unsafe alignment
uint32_t word_at(unsigned char at) {
  uint32_t words[4] = {0};
  return *(uint32_t *)((char *)words + at % 8); // here
}

static struct __attribute__((packed)) { char tag; uint32_t word; } packed;
static _Alignas(4) char bytes[8];

// expect: safe
uint32_t packed_member(void) { return packed.word + *(uint32_t *)(bytes + 4); }

// expect: unsafe alignment
uint32_t word_in_global(void) {
  return *(uint32_t *)(bytes + 2); // here
}

// expect: unsafe conversion
// says: 256 does not fit
unsigned char narrowed(int n) {
  if (n < 0 || n > 256) return 0;
  return n; // here
}

// expect: unsafe conversion
unsigned cast_from_negative(int n) {
  return (unsigned)n; // here
}

// expect: safe
short cast_that_fits(long n) { return n >= -5 && n <= 5 ? (short)-n : (short)0; }

// expect: unsafe nan
double root(double x) {
  return sqrt(x); // here
}

// expect: unsafe nan
double logarithm_of_negative(void) {
  return log(-1); // here
}

// expect: unsafe float-overflow
float narrowed_float(double x) {
  return (float)x; // here
}

// expect: unsafe float-division-by-zero
float reciprocal(_Bool n) {
  return 1.0f / n; // here
}

// expect: unsafe no-body
// says: `elsewhere`
int calls_nothing(void) {
  return elsewhere(1); // here
}
