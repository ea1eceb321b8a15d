// with: -O1
// with: -O2
// with: -O2 --instrument off
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

void reach_error(void) {}
void fill(void *);
unsigned nondet_unsigned(void);

// expect: safe
void speculated(int a, int b) {
  int sum = a < 1000 && a > 0 && b < 1000 && b > 0 ? a + b : 1;
  assert(sum != 1999);
}

// expect: unsafe assertion
void error_call_survives(unsigned n) {
  if (n * 3 == 7) reach_error(); // here
}

// expect: safe
void bit_tricks(uint32_t x, uint32_t by) {
  uint32_t turned = x << (by & 31) | x >> (-by & 31);
  assert((turned == 0) == (x == 0) && (__builtin_bswap32(x) & 255) == x >> 24);
  if (x) assert(x >> (31 - __builtin_clz(x)) == 1 && (x >> __builtin_ctz(x) & 1));
}

// expect: unsafe assertion
void saturating(uint8_t a, uint8_t b) {
  uint8_t sum = a + b;
  assert((sum < a ? 255 : sum) != 255 || a == 255 || a + b == 255 || b != 9); // here
}

unsigned cells[16];

// expect: unsafe assertion --unwind 16 --stub fill
void vectorised(void) {
  for (int i = 0; i < 16; i++) cells[i] = nondet_unsigned();
  fill(cells);
  unsigned all = 0;
  for (int i = 0; i < 16; i++) all |= cells[i] ^ i;
  assert(all != 0); // here
}

// expect: unsafe invalid-access --stub fill
int after_free(void) {
  int *cell = malloc(sizeof *cell);
  fill(cell);
  free(cell);
  return *(volatile int *)cell; // here
}

#include <setjmp.h>

// expect: unknown
// says: setjmp
void jump(void) {
  jmp_buf place;
  setjmp(place); // here
}
