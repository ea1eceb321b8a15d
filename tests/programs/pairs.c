// Pairs of functions in C. Each `tgt_` function is compared with the `src_` function of its name.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

int src_gains_an_overflow(int low, int high) { return low < 0 || high < low ? -1 : low + (high - low) / 2; }
// expect: unsafe signed-overflow
int tgt_gains_an_overflow(int low, int high) { return low < 0 || high < low ? -1 : (low + high) / 2; } // here

short src_loses_an_overflow(short x) { return x * 65536 / 65536 * 3 * 65536 / 65536; }
// expect: safe
short tgt_loses_an_overflow(short x) { return x * 3; }

unsigned src_halves(unsigned x) { return x + 4000000000u; }
// expect: unsafe mismatch
// says: returns 4000000000, but
unsigned tgt_halves(unsigned x) { return x ? x + 4000000000u : 1; }

int src_bits(unsigned char x) {
  int count = 0;
  for (; x; x >>= 1) count += x & 1;
  return count;
}
unsigned char bits_in_nibble[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
// expect: safe
// says: `bits_in_nibble` has its initial value
// expect: bounded --unwind 7
int tgt_bits(unsigned char x) { return bits_in_nibble[x & 15] + bits_in_nibble[x >> 4]; }

void src_swap(int *a, int *b) { int kept = *a; *a = *b; *b = kept; }
// expect: unsafe mismatch
// says: `a` and `b` point to the same place
// says: in `a[0]`
void tgt_swap(int *a, int *b) { *a ^= *b; *b ^= *a; *a ^= *b; }

// Two `int`s are the same or apart.
void src_careful_swap(int *a, int *b) { src_swap(a, b); }
// expect: safe
void tgt_careful_swap(int *a, int *b) { if (a != b) tgt_swap(a, b); }

void src_clear(char *bytes, unsigned count) { for (unsigned i = 0; i < count % 4; i++) bytes[i] = 0; }
// expect: safe
void tgt_clear(char *bytes, unsigned count) { memset(bytes, 0, count % 4); }

struct point { int x, y; };
void src_member(struct point *p) { p->y = p->x; }
// expect: unsafe mismatch
// says: p->x
void tgt_member(struct point *p) { p->x = p->y; }

int calls;
void src_count(void) { calls++; }
// expect: unsafe mismatch
// says: in `calls`
void tgt_count(void) { calls = 1; }

struct padded { char tag; int value; };
struct padded src_padding(int value) { struct padded it; it.tag = 1; it.value = value; return it; }
// expect: safe
struct padded tgt_padding(int value) { struct padded it; memset(&it, 7, sizeof it); it.tag = 1; it.value = value; return it; }

struct large { char tag; long values[3]; };
struct large src_large(long value) { struct large it; it.tag = 1; it.values[0] = it.values[1] = it.values[2] = value; return it; }
// expect: safe
struct large tgt_large(long value) { struct large it; memset(&it, 0, sizeof it); it.tag = 1; it.values[0] = it.values[1] = it.values[2] = value; return it; }

int src_unset(int x) { int result; if (x) result = 1; return result; }
// expect: safe
int tgt_unset(int x) { return 1; }

int src_left_unset(int x) { return 1; }
// expect: unsafe mismatch
int tgt_left_unset(int x) { return src_unset(x); }

int src_precondition(int x) { assert(x >= 0); return x / 2; }
// expect: safe
int tgt_precondition(int x) { return x >> 1; }

int *src_box(int x) { int *box = malloc(sizeof *box); if (box) *box = x; return box; }
// expect: safe
int *tgt_box(int x) { int *box = malloc(2 * sizeof *box); if (!box) return 0; box[0] = box[1] = x; return box; }

int *src_box_unchecked(int x) { return src_box(x); }
// expect: safe --malloc-succeeds
// expect: unsafe invalid-access
// says: `malloc` at line
int *tgt_box_unchecked(int x) { int *box = malloc(sizeof *box); *box = x; return box; }

int *src_box_of_other(int x) { return src_box(x); }
// expect: unsafe mismatch
int *tgt_box_of_other(int x) { return src_box(x | 1); }

void src_keeps(int *p) { *p = 0; }
// expect: unsafe mismatch
// says: frees
void tgt_keeps(int *p) { free(p); }

unsigned nondet_uint(void);
unsigned src_inputs(void) { unsigned a = nondet_uint(), b = nondet_uint(); return a - b; }
// expect: safe
unsigned tgt_inputs(void) { unsigned sum = 0; for (int i = 0; i < 2; i++) sum = nondet_uint() - sum; return -sum; }

unsigned src_inputs_in_order(void) { return src_inputs(); }
// expect: unsafe mismatch
unsigned tgt_inputs_in_order(void) { return -src_inputs(); }

int src_exits(int x) { return x; }
// expect: unsafe mismatch
// says: ends the program
int tgt_exits(int x) { if (x == 3) exit(0); return x; }

int src_both_exit(int x) { return tgt_exits(x); }
// expect: unknown
int tgt_both_exit(int x) { return x; }

float src_nan(float x) { return -x; }
// expect: safe
float tgt_nan(float x) { return -0.0f - x; }
