// Proofs by induction. Each function that must stay `bounded` has a bug far beyond the bound.
// with: --prove --unwind 3
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Bool nondet_bool(void);
int nondet_int(void);
unsigned nondet_uint(void);

// expect: safe
// says: "invariants":["i <= n"]
// expect: bounded --no-inference
// says: "obligation":"gives_checks"
void counts_up(int n) {
  int i = 0;
  if (n < 0) return;
  while (i < n) i++;
  assert(i == n);
}

// expect: safe
// says: product == i * b
void multiplies(unsigned a, unsigned b) {
  unsigned product = 0;
  for (unsigned i = 0; i < a; i++) product += b;
  assert(product == a * b);
}

// expect: safe
// says: "k":4
void needs_four_rounds(float a, float b, float c) {
  if (a != 1 || b != 2 || c != 3) return;
  while (nondet_bool()) {
    float first = a;
    a = b, b = c, c = first;
    assert(a > 0);
  }
}

// expect: safe
void nested_with_a_jump_in(int n) {
  unsigned even = 0;
  if (n) goto inside;
  while (nondet_bool()) {
    while (nondet_bool()) {
      even += 2;
    inside:
      if (nondet_bool()) break;
    }
    even += 4;
  }
  assert(even % 2 == 0);
}

// expect: safe
// says: __CPROVER_POINTER_OFFSET(p)
void walks_a_block(unsigned n) {
  char *start = malloc(n);
  if (!start) return;
  for (char *p = start, *end = start + n; p != end; p++) *p = 0;
  free(start);
}

struct stack { int items[500], height; };

static void push(struct stack *stack, int item) {
  if (stack->height < 500) stack->items[stack->height++] = item;
}

// expect: safe
// says: stack.height >= 0
void keeps_a_member_in_range(void) {
  struct stack stack;
  stack.height = 0;
  for (;;) push(&stack, nondet_int());
}

// expect: safe --checks strict,-conversion
void frees_what_each_round_makes(void) {
  while (nondet_bool()) {
    int *cell = malloc(sizeof *cell);
    if (cell) *cell = 1;
    free(cell);
  }
}

// expect: safe --no-inference
// says: "terminates":true
void fills(unsigned n, unsigned probe) {
  int *cells = malloc(n * sizeof *cells);
  if (!cells) return;
  for (unsigned i = 0; i < n; i++)
    __CPROVER_loop_invariant(i <= n && __CPROVER_forall { unsigned k; k < i ==> cells[k] == 7 })
    __CPROVER_decreases(n - i)
    cells[i] = 7;
  assert(probe >= n || cells[probe] == 7);
}

int cells[3000];

// expect: safe --no-inference
void finds_the_least(void) {
  __CPROVER_havoc_object(cells);
  int least = cells[0];
  for (int i = 1; i < 3000; i++)
    __CPROVER_loop_invariant(0 < i && i <= 3000)
    __CPROVER_loop_invariant(__CPROVER_exists { int k; 0 <= k && k < i && cells[k] == least })
    if (cells[i] < least) least = cells[i];
}

// expect: bounded
// says: "obligation":"is_kept"
// says: "replayed":true
void a_quantifier_that_a_late_round_breaks(void) {
  for (int i = 0; i < 3000; i++)
    __CPROVER_loop_invariant(0 <= i && i <= 3000 && __CPROVER_forall { int k; 0 <= k && k < i ==> cells[k] == 7 })
  {
    cells[i] = 7;
    if (i == 2000) cells[5] = 8;
  }
}

// expect: bounded
// says: "state":["late = 90000"]
void a_local_changes(void) {
  unsigned late = 0;
  while (nondet_bool()) late++;
  assert(late != 90000);
}

static unsigned alarm_count;
static void count_late(unsigned i) { alarm_count += i == 90000; }

// expect: bounded
void a_global_changes_in_a_callee(void) {
  void (*call)(unsigned) = count_late;
  for (unsigned i = 0; nondet_bool(); i++) call(i);
  assert(alarm_count == 0);
}

// expect: bounded
void a_pointer_moves_to_another_object(void) {
  int first = 0, second = 0, *p = &first;
  for (unsigned i = 0; nondet_bool(); i++) {
    *p = 1;
    if (i == 90000) p = &second;
  }
  assert(second == 0);
}

// expect: bounded
// says: lost track
void a_pointer_changes_in_an_array(void) {
  int target = 0, *slots[8] = {0};
  for (unsigned i = 0; nondet_bool(); i++) {
    if (slots[3]) *slots[3] = 1;
    if (i > 90000) slots[i % 8] = &target;
  }
  assert(target == 0);
}

// expect: bounded
// expect: bounded --checks assertion
void a_pointer_hides_in_a_number(void) {
  int first = 0, second = 0;
  unsigned long hidden = (unsigned long)&first;
  for (unsigned i = 0; nondet_bool(); i++) {
    *(int *)hidden = 1;
    if (i == 90000) hidden = (unsigned long)&second;
  }
  assert(second == 0);
}

// expect: bounded
void the_library_writes(void) {
  char text[4] = "";
  for (unsigned i = 0; nondet_bool(); i++)
    if (i == 90000) strcpy(text, "x");
  assert(text[0] == 0);
}

// expect: bounded
void a_block_is_freed(void) {
  int *cell = calloc(1, sizeof *cell);
  for (unsigned i = 0; cell && nondet_bool(); i++)
    if (i == 90000) free(cell);
  free(cell);
}

// expect: bounded --checks memory-leak
// expect: safe --checks default
void a_block_leaks(void) {
  for (unsigned i = 0; nondet_bool(); i++) {
    int *cell = malloc(sizeof *cell);
    if (i != 90000) free(cell);
  }
  exit(0);
}

// expect: bounded
// says: hands an object
void a_block_outlasts_its_round(void) {
  int *kept = 0;
  for (unsigned i = 0; nondet_bool(); i++) {
    if (kept) *kept = 1;
    if (i == 90000) free(kept = malloc(sizeof *kept));
  }
}

// expect: bounded
void the_stack_fills(void) {
  while (nondet_bool()) *(char *)__builtin_alloca(64) = 0;
}

// expect: bounded --checks uninitialised
int unwritten_bits_spread(void) {
  int unwritten, copy = 0;
  for (unsigned i = 0; nondet_bool(); i++)
    if (i == 90000) copy = unwritten;
  return copy;
}

// expect: bounded
// says: "is_kept":"failed"
void an_invariant_is_not_taken_on_trust(void) {
  unsigned x = 0;
  while (nondet_bool()) __CPROVER_loop_invariant(x < 90000) x++;
}

// expect: bounded
void a_bug_in_the_first_rounds_of_a_later_loop(void) {
  unsigned i = 0, a = 0, b = 1;
  while (i < 90000) i++;
  while (nondet_bool()) assert(a == b), a = b;
}

static unsigned depth_of(unsigned n) { return n ? depth_of(n - 1) + 1 : 0; }

// expect: bounded
// says: recursion is proved only by a contract
void recursion_needs_a_contract(unsigned n) { assert(depth_of(n) != 9000); }

static int sum_to(int n)
  __CPROVER_requires(0 <= n && n <= 1000)
  __CPROVER_ensures(n <= __CPROVER_return_value && __CPROVER_return_value <= 1024 * n)
{
  return n ? sum_to(n - 1) + n : 0;
}

// expect: safe
// says: "status":"proved"
void uses_a_contract(unsigned n) { assert(sum_to(n % 1000) >= 0); }

static int lies(int n)
  __CPROVER_requires(n >= 0)
  __CPROVER_ensures(__CPROVER_return_value == 0)
{
  return n == 0 ? 0 : lies(n - 1) + (n == 9000);
}

// expect: bounded
// says: "status":"failed"
void a_contract_is_not_taken_on_trust(unsigned n) { assert(lies(n % 10000) == 0); }

static int mode, hidden;

static void leaves_out_a_write(unsigned n)
  __CPROVER_assigns()
{
  if (n == 0) return;
  leaves_out_a_write(n - 1);
  if (n == 9000 && mode) hidden = 1;
}

// expect: bounded
void a_contract_is_checked_for_any_globals(unsigned n) {
  mode = 1;
  leaves_out_a_write(n);
  assert(hidden == 0);
}

static void set_both(int *p)
  __CPROVER_requires(__CPROVER_is_fresh(p, sizeof *p))
  __CPROVER_assigns(*p, mode)
  __CPROVER_ensures(*p == 1 && mode == 2)
{
  *p = 1, mode = 2;
}

// expect: bounded
void a_fresh_pointer_may_be_a_global(void) {
  int own;
  for (unsigned i = 0; nondet_bool(); i++) set_both(i == 90000 ? &mode : &own);
}

static unsigned char count_wide(unsigned long n) {
  unsigned long i = 0;
  while (i < n) i++;
  return i == n;
}

// expect: safe
void loops_of_two_functions_have_other_variables(unsigned n) {
  unsigned i = 0;
  while (i < n) i++;
  assert(count_wide(i) && i == n);
}
