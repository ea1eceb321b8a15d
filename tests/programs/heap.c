// with:
// with: --target wasm32
#include <assert.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>

// expect: safe --malloc-succeeds
// expect: unsafe invalid-access
// expect: unsafe invalid-access --malloc-succeeds --malloc-may-fail
void unchecked(void) {
  int *cell = malloc(sizeof *cell);
  *cell = 1; // here
  free(cell);
}

// expect: unsafe invalid-access
void size_in_bytes_not_cells(unsigned char count) {
  int *cells = malloc(count + 1);
  cells[count] = 0; // here
}

// expect: safe --malloc-succeeds
void zeroed(unsigned short count, unsigned short index) {
  char *cells = calloc(count, 1);
  assert(index >= count || cells[index] == 0);
}

// expect: safe
void size_that_wraps(void) { assert(calloc(SIZE_MAX / 2, 4) == NULL); }

// expect: unsafe assertion
void not_zeroed(void) { assert(*(char *)malloc(1) == 0); } // here

// expect: unsafe invalid-access
int after_free(_Bool early) {
  int *cell = calloc(1, sizeof *cell);
  if (early) free(cell);
  return *cell; // here
}

// expect: unsafe invalid-free
// expect: safe --checks -invalid-free
void twice(void) {
  char *block = malloc(1), *alias = block;
  free(block);
  free(alias); // here
}

// expect: unsafe invalid-free
void not_the_start(void) { free((char *)malloc(2) + 1); } // here

// expect: unsafe invalid-free
void not_from_the_heap(void) {
  int local, *pointer = &local;
  free(pointer); // here
}

// expect: safe
void free_null(void) { free(NULL); }

// expect: safe
void growing(char value) {
  char *small = malloc(2);
  if (!small) return;
  small[1] = value;
  char *large = realloc(small, 50);
  assert((large ? large : small)[1] == value);
}

// expect: unsafe invalid-access
char stale_after_realloc(void) {
  char *old = calloc(2, 1), *moved = realloc(old, 3);
  return old[0] + moved[0]; // here
}

// expect: safe
void aligned(void) { assert((uintptr_t)aligned_alloc(64, 64) % 64 == 0); }

// expect: safe --malloc-succeeds
void flexible_member(void) {
  struct { int count, cells[]; } *vector = malloc(sizeof *vector + 3 * sizeof(int));
  vector->cells[2] = 1;
}

struct node { struct node *next; int value; };

// expect: safe --checks default,memory-leak --malloc-succeeds
void stack_of_nodes(unsigned count) {
  struct node *top = NULL;
  for (unsigned i = 0; i < count % 4; i++) {
    struct node *pushed = malloc(sizeof *pushed);
    *pushed = (struct node){top, i};
    top = pushed;
  }
  for (int expected = count % 4; top;) {
    struct node *popped = top;
    assert(popped->value == --expected);
    top = popped->next;
    free(popped);
  }
  exit(0);
}

// expect: safe
// expect: unsafe memory-leak --checks memory-leak
void leak(_Bool hurry) {
  char *kept = malloc(1);
  char *lost = malloc(2); // here
  free(kept);
  if (!hurry) free(lost);
  exit(0);
}

// expect: safe --addresses fixed --malloc-succeeds
// expect: unsafe assertion
// expect: unsafe assertion --addresses symbolic
void order_of_blocks(void) {
  uintptr_t first = (uintptr_t)malloc(1), second = (uintptr_t)malloc(1);
  assert(first < second); // here
}

// expect: unsafe invalid-free --malloc-succeeds
void shrunk_to_nothing_in_glibc(void) {
  char *old = malloc(1);
  if (!realloc(old, 0)) free(old); // here
}

// expect: unsafe assertion --malloc-succeeds
void shrunk_to_nothing_in_musl(void) { assert(!realloc(malloc(1), 0)); } // here

// expect: safe
void each_failure_sets_errno(void) {
  errno = 0;
  if (!malloc(1) || !calloc(SIZE_MAX, 2) || !aligned_alloc(64, 64)) assert(errno == ENOMEM);
  errno = 0;
  if (!aligned_alloc(64, 64)) assert(errno == ENOMEM);
}
