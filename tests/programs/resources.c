// Allocation may fail, the stack ends, and `abort` is a failure unless something ran out.
// with:
// with: --target i386
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// expect: unsafe invalid-access
// says: "If `malloc` at line 16 fails: invalid memory access
// says: "conditions":["`malloc` at line 16 fails"]
// says: "kind":"malloc-succeeds"
// expect: safe --malloc-succeeds
void only_the_failure_that_matters(void) {
  char *checked = malloc(1), *unchecked = malloc(1), *unused = malloc(1);
  if (checked) *checked = 1;
  *unchecked = 1; // here
}

// expect: unsafe invalid-free
// says: "conditions":[]
// expect: unsafe invalid-free --all
// expect: unsafe invalid-free --unwind auto
void a_plain_bug_comes_first(void) {
  int *cell = malloc(sizeof *cell);
  for (int i = 0; i < 5; i++) *cell = i;
  free(cell);
  free(cell); // here
}

// expect: unsafe invalid-access
// says: `realloc` at line
void growing_in_place_of_the_old(void) {
  char *text = strdup("a");
  if (!text) return;
  text = realloc(text, 8);
  text[1] = 'b'; // here
}

// expect: safe --unwind 3
void a_checked_list_needs_no_larger_bound(void) {
  struct node { struct node *next; } *list = NULL;
  for (int i = 0; i < 3; i++) {
    struct node *node = malloc(sizeof *node);
    if (!node) break;
    node->next = list, list = node;
  }
  while (list) list = list->next;
}

// expect: safe --malloc-succeeds
void too_large_for_any_machine(size_t size) { assert((malloc(size) == NULL) == (size > PTRDIFF_MAX)); }

// expect: unsafe invalid-access --malloc-succeeds
// says: was refused
void negative_count(int count) {
  if (count == 0 || count > 9 || count < -9) return;
  int *cells = malloc(count * sizeof *cells);
  *cells = 1; // here
}

// expect: unsafe abort
// expect: safe --checks -abort
void own_assertion(int n) {
  if (n == 0) abort(); // here
  n = 10 / n;
}

// expect: safe
void giving_up_for_want_of_memory(void) {
  if (!malloc(1) || !calloc(SIZE_MAX / 2, 4)) abort();
}

// expect: safe
void giving_up_for_want_of_output(void) {
  if (puts("done") == EOF) abort();
}

// expect: unsafe abort
void memory_that_was_there_is_no_excuse(int n) {
  if (malloc(1) && n == 7) abort(); // here
}

// expect: unsafe stack-overflow
// says: `cells` does not fit
// expect: safe --stack-size 10M
// expect: safe --checks -stack-overflow
void one_large_local(void) {
  char cells[9 << 20];
  cells[0] = 1;
}

static void three_megabytes(int depth) {
  char cells[3 << 20];
  cells[0] = 1;
  if (depth > 1) three_megabytes(depth - 1);
}

// expect: safe
void frames_are_given_back(void) {
  for (int i = 0; i < 4; i++) three_megabytes(2);
}

// expect: unsafe stack-overflow
void frames_add_up(void) { three_megabytes(3); }

// expect: unsafe stack-overflow
void any_length(int n) {
  if (n < 1) return;
  char cells[n]; // here
  cells[0] = 1;
}

// expect: safe
void arrays_are_given_back(int n) {
  for (int i = 0; i < 4 && n > 0 && n < 5 << 20; i++) {
    char cells[n];
    cells[0] = 1;
  }
}

// expect: unsafe stack-overflow
void what_alloca_takes_stays(void) {
  for (int i = 0; i < 3; i++) *(char *)alloca(3 << 20) = 1; // here
}

// expect: unsafe division-by-zero
int a_plain_bug_comes_before_the_stack(int n) {
  char cells[9 << 20];
  return cells[0] = 1 / n; // here
}
