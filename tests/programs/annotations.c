// Invariants and contracts as assertions at their places. Those of `--prove` are in proofs.c.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

int total, other, table[4];

// expect: unsafe invariant
// says: `i <= n` is false when the loop is entered
void false_on_entry(int n) {
  for (int i = 0; i < n && i < 3; i++)
    __CPROVER_loop_invariant(i <= n) // here
  {
  }
}

// expect: unsafe invariant
// says: `i < 3` is false after 3 rounds
// expect: safe --checks -invariant
void false_before_the_last_test(void) {
  int i = 0;
  while (i < 3) __CPROVER_loop_invariant(i < 3) i++;
}

// expect: safe
void every_kind_of_loop(int flag) {
  int i = 0;
  do __CPROVER_loop_invariant(i < 2) { i++; } while (i < 2);
  for (;;) __CPROVER_loop_invariant(i >= 2 && i <= 4) if (i++ == 4) break;
  while (1) __CPROVER_loop_invariant(i == 5) break;
  if (flag) while (i < 7) __CPROVER_loop_invariant(i <= 7) { i++; continue; } else i = 7;
  assert(i == 7);
}

// expect: safe
void a_loop_that_never_repeats_keeps_its_own_invariant(void) {
  for (int i = 0; i < 3; i++) {
    if (i == 0) continue;
    while (i) __CPROVER_loop_invariant(i > 0) break;
  }
}

// expect: safe
void values_on_entry(int n) {
  if (n > 100) return;
  for (int round = 0; round < 2; round++)
    for (int i = 0; i < 3; i++)
      __CPROVER_loop_invariant(i > 0 ==> n == __CPROVER_loop_entry(n) + i)
      n++;
}

// expect: unsafe invariant
// says: the measure is no less
void a_measure_that_stands_still(void) {
  for (int i = 6; i > 0; i--)
    __CPROVER_decreases(i / 2) // here
    ;
}

// expect: safe
void a_measure_of_two_parts(void) {
  for (int i = 5; i > 0; i--) __CPROVER_decreases(i / 2, i % 2);
}

// expect: unsafe contract
// says: writes `last`
void a_loop_writes_a_local_that_it_does_not_list(void) {
  int last = 0;
  for (int i = 0; i < 3; i++) __CPROVER_assigns(i) {
    last = i; // here
  }
}

static void set_other(void) { other = 1; }

// expect: unsafe contract
// says: of `other`
void a_loop_writes_a_global_through_a_call(void) {
  for (int i = 0; i < 3; i++) __CPROVER_assigns(i, total) set_other();
}

// expect: safe
void a_loop_keeps_to_its_targets(void) {
  for (int i = 0; i < 3; i++) __CPROVER_assigns(i) __CPROVER_assigns(__CPROVER_object_whole(table)) {
    int own[2] = {i, i};
    table[i] = own[1];
    if (i == 1) break;
  }
  other = 1;
}

// expect: safe
// expect: unsafe signed-overflow --checks -contract
int successor(int n)
  __CPROVER_ensures(__CPROVER_return_value > n)
  __CPROVER_requires(n < 100)
{
  return ++n;
}

// expect: unsafe contract
// says: precondition
void breaks_a_precondition(int n) {
  int (*call)(int) = successor;
  call(n);
}

// expect: unsafe contract
// says: postcondition
int wrong_absolute(int n)
  __CPROVER_requires(n > -100)
  __CPROVER_ensures(__CPROVER_return_value > 0) // here
{
  return n < 0 ? -n : n;
}

// expect: unsafe contract
// says: precondition
int only_the_first_call_is_assumed(int n)
  __CPROVER_requires(n >= 0 && n < 4)
{
  return n == 0 ? 0 : only_the_first_call_is_assumed(n - 2);
}

void swap(int *a, int *b)
  __CPROVER_requires(__CPROVER_is_fresh(a, sizeof *a) && __CPROVER_is_fresh(b, sizeof *b))
  __CPROVER_assigns(*a, *b)
  __CPROVER_ensures(*a == __CPROVER_old(*b) && *b == __CPROVER_old(*a));

// expect: safe
void swap(int *a, int *b) { *a ^= *b, *b ^= *a, *a ^= *b; }

// expect: unsafe contract
void gives_one_object_twice(int n) { swap(&n, &n); }

// expect: unsafe contract
// says: at offset 0
void clears_too_much(char *bytes, int flag)
  __CPROVER_requires(__CPROVER_is_fresh(bytes, 8))
  __CPROVER_assigns(flag: __CPROVER_object_upto(bytes, 4); bytes[7])
{
  if (flag) memset(bytes, 0, 5); // here
}

struct triple { long a, b, c; };

// expect: safe
struct triple gives_a_struct(struct triple given, void (*unused)(int))
  __CPROVER_assigns()
  __CPROVER_ensures(__CPROVER_return_value.c == given.a)
{
  return (struct triple){0, 0, given.a};
}
