// A verdict holds wherever objects lie.
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>

// expect: unsafe invalid-access
// says: lies at 0x
// expect: safe --addresses fixed
// says: Objects lie one after another
void kept_in_32_bits(void) {
  int cell;
  *(int *)(uintptr_t)(unsigned)(uintptr_t)&cell = 1; // here
}

// expect: unsafe assertion
// expect: safe --addresses fixed
void a_freed_block_comes_back(void) {
  char *first = malloc(8);
  free(first);
  char *second = malloc(8);
  assert(!second || first != second); // here
}

// expect: safe
void live_blocks_differ(void) {
  char *first = malloc(8), *second = malloc(8);
  assert(!first || (first != second && (uintptr_t)first != (uintptr_t)second && first + 8 != second));
  free(first);
  assert(!first || first != second);
}

// expect: unsafe invalid-free --malloc-succeeds
void a_block_grows_in_place(void) {
  char *old = malloc(8), *grown = realloc(old, 16);
  if (grown == old) free(grown);
  free(grown); // here
}

static int *address_of_a_local(void) {
  int local, *address = &local;
  return address;
}

// expect: unsafe assertion
void a_frame_comes_back(void) { assert(address_of_a_local() != address_of_a_local()); } // here

int left[4], right[4];

// expect: unsafe assertion
void neighbours_touch(void) { assert(left + 4 != right); } // here

// expect: safe
void a_difference_needs_no_address(unsigned char index) { assert(&left[index % 4] - left < 4); }

// expect: safe
void a_tag_in_the_low_bits(void) {
  int cell = 3;
  uintptr_t tagged = (uintptr_t)&cell | 1;
  assert(*(int *)(tagged & ~(uintptr_t)3) == 3);
}

// expect: safe
void two_pointers_in_one_word(void) {
  uintptr_t both = (uintptr_t)left ^ (uintptr_t)right;
  *(int *)(both ^ (uintptr_t)left) = 5;
  assert(right[0] == 5 && left[0] == 0);
}

// Without the rules that cancel an exclusive or, this is past the limit.
// expect: safe --rules all
void a_list_with_one_link_for_both_ways(void) {
  struct node { uintptr_t link; } *first = NULL, *last = NULL, *before = NULL;
  for (int i = 0; i < 5; i++) {
    struct node *node = malloc(sizeof *node);
    if (!node) return;
    node->link = (uintptr_t)last;
    if (last) last->link ^= (uintptr_t)node; else first = node;
    last = node;
  }
  for (struct node *at = first, *next; at; before = at, at = next) next = (struct node *)(at->link ^ (uintptr_t)before);
  assert(before == last);
}

// expect: safe
void the_end_by_way_of_a_number(void) { ((int *)((uintptr_t)left + sizeof left))[-1] = (uintptr_t)right > 0; }

// expect: safe
void only_where_linux_puts_them(void) { assert((intptr_t)left > 0 && (uintptr_t)left >> 47 == 0); }

// expect: unsafe invalid-access
// says: "conditions":["`cell` lies at
void a_bug_that_needs_no_failure_comes_first(void) {
  int cell;
  *(char *)malloc(1) = 1;
  *(int *)(uintptr_t)(unsigned)(uintptr_t)&cell = 1; // here
}

// expect: unsafe invalid-access
void a_failure_that_needs_both(void) {
  if ((uintptr_t)left >> 40) *(char *)malloc(1) = 1; // here
}

// expect: safe
void chosen_by_an_assumption(void) {
  int one = 1, two = 2, *chosen;
  __CPROVER_assume(chosen == &one || chosen == &two);
  *chosen += 1;
  assert(one + two == 4);
}

// expect: unsafe assertion
void and_either_may_be_chosen(void) {
  int one = 1, two = 2, *chosen;
  __CPROVER_assume(chosen == &one || chosen == &two);
  assert(*chosen == 1); // here
}

// expect: unsafe invalid-access
void never_chosen(void) {
  int *unset;
  *unset = 1; // here
}
