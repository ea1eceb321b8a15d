// Loops over arrays for which no invariant is guessed.
// with: --prove --unwind 3
#include <assert.h>

// expect: safe
// says: "means":"witness-index"
void fills_and_reads_back(unsigned seed) {
  static unsigned cells[50000];
  for (unsigned i = 0; i < 50000; i++) cells[i] = i ^ seed;
  for (unsigned i = 0; i < 50000; i += 2) assert((cells[i] ^ i) == seed);
}

// expect: safe
// says: "means":"unrolling"
void a_rotation_keeps_the_parity(void) {
  unsigned cells[700], before = 0, after = 0;
  for (int i = 0; i < 700; i++) before ^= cells[i];
  for (int i = 0; i < 700; i++) after ^= cells[(i + 9) % 700];
  assert(before == after);
}

// expect: bounded
void a_rotation_that_misses_a_cell(void) {
  unsigned cells[700], before = 0, after = 0;
  for (int i = 0; i < 700; i++) before |= cells[i];
  for (int i = 0; i < 700; i++) after |= cells[(i + 9) % 699];
  assert(before == after);
}

// expect: safe
// says: "means":"witness-index"
void the_last_square_is_never_written(void) {
  static unsigned roots[90000], squares[90000];
  for (unsigned i = 0; i < 89999; i++) roots[i] = i, squares[i] = i * i;
  for (unsigned i = 0; i < 90000; i++) assert(squares[i] == roots[i] * roots[i]);
}
