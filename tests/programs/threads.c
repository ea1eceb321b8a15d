#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef void *Routine(void *);
int nondet_int(void);
void __VERIFIER_assume(int), __VERIFIER_atomic_begin(void), __VERIFIER_atomic_end(void);

static void together(Routine *one, Routine *other) {
  pthread_t first, second;
  pthread_create(&first, 0, one, (void *)0);
  pthread_create(&second, 0, other, (void *)1);
  pthread_join(first, 0);
  pthread_join(second, 0);
}

int count, x, y, seen[2];
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *add(void *unused) { count++; return 0; }

// expect: unsafe assertion
// says: "preemptions":1
// expect: bounded --switches 0
// says: can be pre-empted
// expect: unsafe assertion --switches 1
// expect: unsafe assertion --all
void lost_update(void) {
  together(add, add);
  assert(count == 2);
}

// expect: unsafe data-race --checks data-race
// says: `count` at line 22
// expect: safe
void race(void) { together(add, add); }

void *add_locked(void *unused) {
  pthread_mutex_lock(&lock);
  count++;
  pthread_mutex_unlock(&lock);
  return 0;
}

// expect: safe --checks default,data-race
// says: and the schedule
// expect: safe --memory-model tso
// expect: safe --switches 9
void locked(void) {
  together(add_locked, add_locked);
  assert(count == 2);
}

// expect: unsafe data-race --checks data-race
void locked_on_one_side(void) { together(add_locked, add); }

void *add_thrice(void *unused) {
  for (int i = 0; i < 3; i++) count++;
  return 0;
}

// expect: unsafe assertion
// expect: bounded --switches 2
void three_each_can_give_two(void) {
  together(add_thrice, add_thrice);
  assert(count > 2);
}

void *add_input(void *me) {
  int amount = nondet_int();
  __VERIFIER_assume(amount > 0 && amount < 1000);
  seen[(long)me] = amount;
  __VERIFIER_atomic_begin();
  count += amount;
  __VERIFIER_atomic_end();
  return 0;
}

// expect: safe
void inputs_in_atomic_sections(void) {
  together(add_input, add_input);
  assert(count == seen[0] + seen[1]);
}

void *write_then_give_up(void *unused) { x = 1; __VERIFIER_assume(0); return 0; }
void *write_then_spin(void *unused) { x = 1; for (;;) {} }
void *write_then_count(void *unused) { x = 1; for (unsigned i = 0;; i++) {} }
void *write_then_exit(void *unused) { x = 1; exit(0); }
void *expect_no_write(void *unused) { assert(x == 0); return 0; }

// expect: unsafe assertion
void seen_before_an_assumption(void) { together(write_then_give_up, expect_no_write); }
// expect: unsafe assertion
void seen_before_an_endless_loop(void) { together(write_then_spin, expect_no_write); }
// expect: unsafe assertion
void seen_before_the_bound(void) { together(write_then_count, expect_no_write); }
// expect: unsafe assertion
void seen_before_exit(void) { together(write_then_exit, expect_no_write); }

void *write_in_a_void_section(void *unused) {
  __VERIFIER_atomic_begin();
  x = 1;
  __VERIFIER_assume(0);
  __VERIFIER_atomic_end();
  return 0;
}

// expect: safe
void unseen_in_a_section_that_never_ends(void) { together(write_in_a_void_section, expect_no_write); }

int wants[2], turn, inside, fenced;

static void critical(void) {
  inside++;
  assert(inside == 1);
  inside--;
}

static void fence(void) { if (fenced) atomic_thread_fence(memory_order_seq_cst); }

void *peterson_thread(void *id) {
  long me = (long)id, other = 1 - me;
  wants[me] = 1;
  turn = other;
  fence();
  while (wants[other] && turn == other) {}
  critical();
  wants[me] = 0;
  return 0;
}

void *dekker_thread(void *id) {
  long me = (long)id, other = 1 - me;
  wants[me] = 1;
  fence();
  while (wants[other])
    if (turn != me) {
      wants[me] = 0;
      while (turn != me) {}
      wants[me] = 1;
      fence();
    }
  critical();
  turn = other;
  wants[me] = 0;
  return 0;
}

// expect: safe --unwind 0
// expect: unsafe assertion --memory-model tso
void peterson(void) { together(peterson_thread, peterson_thread); }
// expect: safe --memory-model tso
void peterson_with_fences(void) { fenced = 1; peterson(); }
// expect: safe
// expect: unsafe assertion --memory-model tso
void dekker(void) { together(dekker_thread, dekker_thread); }
// expect: safe --memory-model tso
void dekker_with_fences(void) { fenced = 1; dekker(); }

void *send(void *unused) { x = 7; y = 1; assert(x == 7); return 0; }
void *receive(void *unused) { if (y) assert(x == 7); return 0; }

// expect: safe --memory-model tso
void stores_keep_their_order(void) { together(send, receive); }

atomic_int flag;

void *send_atomically(void *unused) { x = 7; flag = 1; return 0; }
void *await_flag(void *unused) { while (!flag) {} assert(x == 7); return 0; }
void *send_relaxed(void *unused) { x = 7; atomic_store_explicit(&flag, 1, memory_order_relaxed); return 0; }

// expect: safe --checks default,data-race
void an_atomic_orders(void) { together(send_atomically, await_flag); }

// expect: unknown
// says: weaker than `seq_cst`
// expect: safe --memory-model sc
// expect: unknown --memory-model sc --checks data-race
void a_relaxed_one_may_not(void) { together(send_relaxed, await_flag); }

void *add_under_a_spin_lock(void *unused) {
  while (atomic_exchange(&flag, 1)) {}
  count++;
  flag = 0;
  return 0;
}

// expect: safe --checks default,data-race --unwind 1
void spinning_needs_no_bound(void) {
  together(add_under_a_spin_lock, add_under_a_spin_lock);
  assert(count == 2);
}

void *leak_while_waiting(void *unused) { while (!flag) malloc(1); return 0; }

// expect: bounded --unwind 2
void allocating_is_not_waiting(void) { together(leak_while_waiting, send_atomically); }

volatile int signalled;

void *raise_signal(void *unused) { x = 7; signalled = 1; return 0; }
void *await_signal(void *unused) { while (!signalled) {} assert(x == 7); return 0; }

// expect: safe
// says: own threads change a volatile
void a_volatile_is_memory(void) { together(raise_signal, await_signal); }

struct node { int value; struct node *next; } *_Atomic top;

void *push(void *value) {
  struct node *node = malloc(sizeof *node);
  if (!node) abort();
  node->value = 1 + (long)value;
  node->next = top;
  while (!atomic_compare_exchange_weak(&top, &node->next, node)) {}
  return 0;
}

void *push_carelessly(void *value) {
  struct node *node = malloc(sizeof *node);
  if (!node) abort();
  node->next = top;
  top = node;
  return 0;
}

// expect: safe --checks default,memory-leak
void a_stack_with_no_lock(void) {
  together(push, push);
  assert(top->value + top->next->value == 3 && !top->next->next);
}

// expect: unsafe invalid-access
void a_push_gets_lost(void) {
  together(push_carelessly, push_carelessly);
  top->next->value = 0; // here
}

int *block;

void *free_once(void *unused) { if (block) { free(block); block = 0; } return 0; }

// expect: unsafe invalid-free
void both_free(void) { block = malloc(1); together(free_once, free_once); }

void *read_argument(void *at) { x = *(int *)at; return 0; }

static pthread_t start_with_a_local(void) {
  int local = 1;
  pthread_t thread;
  pthread_create(&thread, 0, read_argument, &local);
  return thread;
}

// expect: unsafe invalid-access
void the_argument_is_gone(void) { pthread_join(start_with_a_local(), 0); }

// expect: safe
void returning_ends_the_threads(void) {
  int local = 1;
  pthread_t thread;
  pthread_create(&thread, 0, read_argument, &local);
}

void *start_two_more(void *unused) { together(add, add); return 0; }

// expect: unsafe assertion
void threads_start_threads(void) {
  pthread_t thread;
  pthread_create(&thread, 0, start_two_more, 0);
  pthread_join(thread, 0);
  assert(count == 2); // here
}

void *start_itself(void *unused) { pthread_t thread; pthread_create(&thread, 0, start_itself, 0); return 0; }

// expect: bounded --unwind 3
// says: re-enter
void endless_descendants(void) { start_itself(0); }

_Thread_local int own = 5;

void *use_own(void *me) { own += (long)me; assert(own == 5 + (long)me); return 0; }

// expect: safe --checks default,data-race
void each_has_its_own(void) {
  own = 9;
  together(use_own, use_own);
  assert(own == 9);
}

struct pair { long first, second; } pair;

void *copy_pair(void *unused) { pair = (struct pair){1, 1}; return 0; }
void *compare_pair(void *unused) { struct pair copy = pair; assert(copy.first == copy.second); return 0; }

// expect: unknown
// says: several words
// expect: unsafe data-race --checks data-race
void a_copy_may_tear(void) { together(copy_pair, compare_pair); }

// expect: unsafe assertion
void a_label_starts_a_thread(void) {
  int copied = 1;
  __CPROVER_ASYNC_1: x = copied;
  copied = 2;
  assert(x != 2);
  assert(x == 0); // here
}

// expect: unknown
// says: `pthread_cancel`, which has no model
void cancelled(void) {
  pthread_t thread;
  pthread_create(&thread, 0, add, 0);
  pthread_cancel(thread); // here
}

static _Atomic int weakly_counted;

static void *count_weakly(void *unused) {
  for (int i = 0; i < 2; i++) {
    int seen = weakly_counted;
    while (!__c11_atomic_compare_exchange_weak(&weakly_counted, &seen, seen + 1, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  }
  return 0;
}

// expect: safe
void a_weak_exchange_may_be_retried_without_a_bound(void) {
  pthread_t other;
  pthread_create(&other, 0, count_weakly, 0), count_weakly(0), pthread_join(other, 0);
  assert(weakly_counted == 4);
}

// expect: unsafe assertion
// says: a spurious failure at line
void but_it_must_be_retried(void) {
  pthread_t other;
  pthread_create(&other, 0, count_weakly, 0), pthread_join(other, 0);
  int seen = 2;
  assert(__c11_atomic_compare_exchange_weak(&weakly_counted, &seen, 3, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)); // here
}
