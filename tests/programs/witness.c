// with: --abstract-arrays
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int nondet_int(void);
unsigned nondet_unsigned(void);
void __VERIFIER_assume(int);

#define N 1000
#define EACH(i) for (i = 0; i < N; i++)
int a[N], b[N], grid[N][50], size, counter;
struct cell { unsigned root, square; } cells[N];

// Each of these twelve fails, yet is safe after the transformation that the paper prints.

// expect: unsafe assertion
void constant_assignment(void) { int i, f = 0; EACH(i) { assert(f == 0); f = 1; a[i] = 0; } }

// expect: unsafe assertion
void constant_assignment_and_assumption(void) {
  int i, f = 0;
  EACH(i) { if (i > 0) __VERIFIER_assume(f == 1); f = 1; a[i] = i; }
  EACH(i) assert(a[i] == 0);
}

// expect: unsafe assertion
void iterator_after_the_loop(void) { int i; EACH(i) a[i] = 0; assert(i < N); }

// expect: unsafe assertion
void no_iterations(void) { int i = 5; for (i = 0; i < 0; i++) a[i] = 0; assert(i == 5); }

// expect: unsafe assertion
void shifted_iterator(void) { for (int i = 1; i <= N; i++) { a[i - 1] = 0; assert(i < N); } }

// expect: unsafe assertion
void one_iteration_too_many(void) { for (int i = 0; i <= N; i++) { assert(i < N); a[i] = 0; } }

// expect: unsafe assertion --unwind 5
// says: has no integer that moves by a constant
void body_assigns_the_iterator(void) {
  int i;
  for (i = 0; i < 4; i++) { a[i]++; if (i == 0 && a[i] == 1) i--; }
  EACH(i) if (i < 4) assert(a[i] == 1);
}

// expect: unsafe assertion
void early_exit(void) { int i; EACH(i) { if (i == 1) break; a[i] = 1; } EACH(i) if (i != 1) assert(a[i] == 1); }

// expect: unsafe assertion
void nested_loops(void) { int i, j; EACH(i) { EACH(j) if (i != j) assert(a[i] != a[j]); counter = a[i]; } }

// expect: unsafe assertion
void stale_neighbour(void) {
  int i;
  EACH(i) { a[i] = 0; for (int j = i; j < N; j++) { if (j == i + 1) assert(a[j - 1] == 0); a[j] = 1; } }
}

// expect: unsafe assertion
void index_read_from_the_array(void) { int i; a[0] = 1; a[a[0]] = 2; EACH(i) if (i == 1) assert(a[i] != 2); }

// expect: unsafe assertion
void step_of_three(void) { int i; for (i = 0; i < N; i += 3) a[i] = 1; EACH(i) if (i == 0) assert(a[i] == 0); }

// Every check is kept.

// expect: unsafe invalid-access
void out_of_bounds(void) {
  for (int i = 0; i <= N; i++) a[i] = 0; // here
}

// expect: unsafe signed-overflow
void overflow_in_one_iteration(void) {
  int i;
  EACH(i) a[i] = i * 2149700; // here
}

// expect: unsafe assertion
void input_for_every_cell(void) { int i; EACH(i) a[i] = nondet_int(); EACH(i) assert(i < 500 || a[i] != 12345); }

// expect: unsafe assertion
void uninitialised_cells(void) { int i, local[N]; EACH(i) assert(local[i] != 77 + i); }

// expect: unknown
// says: may wrap around
void counter_wraps(void) {
  for (unsigned char i = 200; i != 10; i++) { assert(i != 5); a[i] = 1; } // here
}

// expect: unsafe assertion --checks assertion
void index_wraps(void) {
  int i;
  for (i = 0; i < 300; i++) a[(unsigned char)(i + 100)] = 1;
  assert(a[3] == 0);
}

// expect: unsafe assertion --checks assertion
void writes_run_off_the_end(void) { for (int i = 0; i < 2 * N; i++) a[i] = 1; assert(a[7] == 0); }

// expect: unknown
// says: could not be confirmed
void false_alarm(void) { int i; for (i = 1; i < N; i++) a[i] = a[i - 1] + 1; EACH(i) assert(a[i] < N); }

// What it proves.

// expect: safe
void squares(void) {
  int i;
  EACH(i) { unsigned k = i; cells[i].root = k; cells[i].square = k * k; }
  EACH(i) assert(cells[i].square == cells[i].root * cells[i].root);
}

// expect: safe
void part_of_the_array(void) { int i; for (i = 10; i < 20; i++) a[i] = 7; EACH(i) assert(a[i] == (i >= 10 && i < 20 ? 7 : 0)); }

// expect: safe
void downwards(void) { int i; for (i = N - 1; i >= 0; i--) a[i] = i; EACH(i) assert(a[i] == i); }

// expect: safe
void every_third(void) { int i; for (i = 0; i < N; i += 3) a[i] = 1; for (i = 0; i < N; i += 3) assert(a[i] == 1); }

// expect: safe
void counters_in_step(void) {
  int i, twice = 0, *p = a;
  for (i = 0; i != N; i++) { *p++ = twice; twice += 2; }
  assert(twice == 2 * N);
  EACH(i) assert(a[i] == 2 * i);
}

// expect: safe
void one_way_flag(void) {
  int i, same = 1;
  EACH(i) a[i] = nondet_int();
  EACH(i) if (a[i] != b[i]) same = 0;
  if (same) EACH(i) assert(a[i] == 0);
}

// expect: safe
void cells_before_an_early_exit(void) {
  int i, found = 0, wanted = nondet_int();
  EACH(i) a[i] = nondet_int();
  while (found < N && a[found] != wanted) found++;
  for (i = 0; i < found; i++) assert(a[i] != wanted);
}

// expect: safe
void read_outside_any_loop(void) { int i; EACH(i) a[i] = 3; assert(a[nondet_unsigned() % N] == 3); }

static void fill(int *cells, int count, int value) { for (int i = 0; i < count; i++) cells[i] = value; }

// expect: safe
void heap_array_of_any_size(void) {
  size = nondet_int();
  __VERIFIER_assume(size > 0 && size < 100000000);
  int *block = malloc(size * sizeof(int));
  if (!block) return;
  fill(block, size, 4);
  for (counter = 0; counter < size; counter++) assert(block[counter] == 4);
  free(block);
}

// expect: safe
void variable_length_array(unsigned short length) {
  int local[length + 1];
  fill(local, length, 9);
  for (int i = 0; i < length; i++) assert(local[i] == 9);
}

// expect: safe
void rows_and_columns(void) {
  int i;
  EACH(i) for (int j = 0; j < 50; j++) grid[i][j] = i + j;
  EACH(i) for (int j = 0; j < 50; j++) assert(grid[i][j] == i + j);
}

static int larger(const int *pair) { return pair[0] > pair[1] ? pair[0] : pair[1]; }
static int at_least_one(int value) { const int pair[2] = {value, 1}; return larger(pair); }

// expect: safe
void constant_locals(void) {
  int i;
  EACH(i) { const int pair[2] = {b[i], 0}; a[i] = at_least_one(larger(pair)); }
  EACH(i) assert(a[i] >= 1);
}

// The library's state is forgotten like the program's.

double roots[N];

// expect: safe
void model_sets_errno(void) { int i; errno = 0; EACH(i) roots[i] = sqrt(i); counter = errno; }

// expect: unsafe assertion
void model_sets_errno_in_a_skipped_iteration(void) {
  int i;
  errno = 0;
  EACH(i) roots[i] = sqrt(i == 500 ? -1.0 : 1.0);
  assert(errno == 0 || a[3]);
}

// expect: safe
void program_sets_errno(void) { int i; EACH(i) { errno = 0; a[i] = 1; assert(errno == 0); } }

// expect: unsafe assertion
void program_sets_errno_in_a_skipped_iteration(void) {
  int i;
  EACH(i) { if (i == 500) errno = EDOM; a[i] = 1; }
  assert(errno == 0 || !a[3]);
}

// expect: safe
void input_and_output(void) { int i; EACH(i) { a[i] = getchar(); printf("%d\n", a[i]); putchar(' '); } }

// expect: safe
void numbers_read_into_cells(void) { int i; EACH(i) if (scanf("%d", &a[i]) != 1) return; }

// expect: unsafe assertion
void stream_fails_in_a_skipped_iteration(void) {
  int i;
  EACH(i) { if (i == 500) fputc('x', stdin); a[i] = 1; }
  assert(!ferror(stdin) || !a[3]);
}

// What it leaves to the bound.

static void farewell(void) { assert(counter == 0); }

// expect: safe --unwind 3
// says: leaves a pointer with the library
void registering_handlers(void) { for (int i = 0; i < 3; i++) { a[i] = i; atexit(farewell); } }

// expect: unsafe assertion --unwind 3
void registering_a_handler_that_fails(void) {
  for (int i = 0; i < 3; i++) { a[i] = counter = 1; if (i == 1) atexit(farewell); }
  exit(0);
}

// expect: bounded
// says: allocates or frees memory
void allocating(void) { int i; EACH(i) { free(malloc(4)); a[i] = 0; } }

// expect: bounded
// says: writes through a pointer whose object may change
void moving_target(void) { int i, *p = a; EACH(i) { p[i] = 0; p = p == a ? b : a; } }

// expect: bounded
// says: indexes no array
void no_array(void) { int i; EACH(i) counter ^= 1; }

// expect: unsafe assertion
void every_other_cell_is_wrong(void) { int i; EACH(i) a[i] = i; for (i = 1; i < N; i += 2) assert(a[i] != 777); }
