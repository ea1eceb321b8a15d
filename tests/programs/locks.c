#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <threads.h>

typedef void *Routine(void *);

static void together(Routine *one, Routine *other, Routine *third) {
  Routine *routines[] = {one, other, third};
  pthread_t threads[3];
  long count = third ? 3 : 2;
  for (long i = 0; i < count; i++) pthread_create(&threads[i], 0, routines[i], (void *)i);
  for (long i = 0; i < count; i++) pthread_join(threads[i], 0);
}

int count, ready, is_ordered;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, forks[3];
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

void *dine(void *seat) {
  long left = (long)seat, right = (left + 1) % 3, swaps = is_ordered && right < left;
  pthread_mutex_lock(&forks[swaps ? right : left]);
  pthread_mutex_lock(&forks[swaps ? left : right]);
  pthread_mutex_unlock(&forks[left]);
  pthread_mutex_unlock(&forks[right]);
  return 0;
}

// expect: unsafe deadlock
// says: `forks[0]`, held by thread 1
// expect: safe --checks -deadlock
void philosophers(void) { together(dine, dine, dine); }

// expect: safe
void philosophers_in_order(void) { is_ordered = 1; philosophers(); }

// expect: unsafe deadlock
// expect: unknown --checks -deadlock
void locked_twice(void) {
  pthread_mutex_lock(&lock);
  pthread_mutex_lock(&lock); // here
}

// expect: safe
void other_kinds(void) {
  pthread_mutexattr_t kind;
  pthread_mutex_t recursive, checked = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
  pthread_mutexattr_init(&kind);
  pthread_mutexattr_settype(&kind, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(&recursive, &kind);
  assert(!pthread_mutex_lock(&recursive) && !pthread_mutex_trylock(&recursive));
  assert(!pthread_mutex_unlock(&recursive) && !pthread_mutex_unlock(&recursive));
  assert(pthread_mutex_unlock(&recursive) == EPERM && !pthread_mutex_destroy(&recursive));
  assert(!pthread_mutex_lock(&checked) && pthread_mutex_lock(&checked) == EDEADLK);
}

// expect: unsafe thread-misuse
// says: `pthread_mutex_unlock` is given a lock that this thread does not hold
// expect: unknown --checks -thread-misuse
void never_locked(void) { pthread_mutex_unlock(&lock); }

// expect: unsafe thread-misuse
// says: destroyed
void destroyed(void) {
  pthread_mutex_destroy(&lock);
  pthread_mutex_lock(&lock); // here
}

void *idle(void *result) { return result; }

// expect: unsafe thread-misuse
// says: joined already
void joined_twice(void) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, idle, &count);
  pthread_join(thread, &result);
  assert(result == &count && !pthread_equal(thread, pthread_self()));
  pthread_join(thread, 0); // here
}

// expect: unsafe thread-misuse
// says: detached
void joined_when_detached(void) {
  pthread_t thread;
  pthread_create(&thread, 0, idle, 0);
  pthread_detach(thread);
  pthread_join(thread, 0); // here
}

void *hold_briefly(void *unused) { pthread_mutex_lock(&lock); pthread_mutex_unlock(&lock); return 0; }
void *expect_it_free(void *unused) { assert(pthread_mutex_trylock(&lock) == 0); pthread_mutex_unlock(&lock); return 0; }
void *destroy_it(void *unused) { pthread_mutex_destroy(&lock); return 0; }
void *make_it_anew(void *unused) { pthread_mutex_init(&lock, 0); return hold_briefly(0); }

// expect: unsafe assertion
void trying_can_fail(void) { together(hold_briefly, expect_it_free, 0); }
// expect: unsafe thread-misuse
void destroyed_in_use(void) { together(hold_briefly, destroy_it, 0); }
// expect: unsafe thread-misuse
void each_initialises(void) { together(make_it_anew, make_it_anew, 0); }

void *announce(void *unused) {
  pthread_mutex_lock(&lock);
  ready = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&lock);
  return 0;
}

void *announce_to_all(void *unused) {
  pthread_mutex_lock(&lock);
  ready = 1;
  pthread_mutex_unlock(&lock);
  pthread_cond_broadcast(&changed);
  return 0;
}

void *await(void *unused) {
  pthread_mutex_lock(&lock);
  while (!ready) pthread_cond_wait(&changed, &lock);
  pthread_mutex_unlock(&lock);
  return 0;
}

void *await_once(void *unused) {
  pthread_mutex_lock(&lock);
  if (!ready) pthread_cond_wait(&changed, &lock);
  assert(ready);
  pthread_mutex_unlock(&lock);
  return 0;
}

void *await_unlocked(void *unused) {
  while (!ready) {
    pthread_mutex_lock(&lock);
    pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
  }
  return 0;
}

void *poll_it(void *unused) {
  for (;;) {
    pthread_mutex_lock(&lock);
    int seen = ready;
    pthread_mutex_unlock(&lock);
    if (seen) return 0;
  }
}

void *await_a_while(void *unused) {
  struct timespec time = {0};
  pthread_mutex_lock(&lock);
  while (!ready && pthread_cond_timedwait(&changed, &lock, &time) != ETIMEDOUT) {}
  assert(ready);
  pthread_mutex_unlock(&lock);
  return 0;
}

// expect: safe --checks default,data-race --unwind 3
void waiting_in_a_loop(void) { together(await, announce, 0); }
// expect: safe --unwind 3
void polling(void) { together(poll_it, announce, 0); }
// expect: unsafe assertion
void waking_with_no_signal(void) { together(await_once, announce, 0); }
// expect: unsafe deadlock
// says: a signal on `changed`
void a_lost_wake_up(void) { together(await_unlocked, announce, 0); }
// expect: unsafe deadlock
void one_signal_for_two(void) { together(await, await, announce); }
// expect: safe
void a_broadcast_for_two(void) { together(await, await, announce_to_all); }
// expect: unsafe assertion
void timing_out(void) { together(await_a_while, announce, 0); }

pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;

void *look(void *unused) { pthread_rwlock_rdlock(&table); assert(count % 2 == 0); pthread_rwlock_unlock(&table); return 0; }
void *change(void *unused) { pthread_rwlock_wrlock(&table); count++; count++; pthread_rwlock_unlock(&table); return 0; }
void *change_as_a_reader(void *unused) { pthread_rwlock_rdlock(&table); count++; pthread_rwlock_unlock(&table); return 0; }

// expect: safe --checks default,data-race
void readers_and_a_writer(void) { together(look, change, look); }
// expect: unsafe data-race --checks data-race
void readers_do_not_exclude(void) { together(change_as_a_reader, change_as_a_reader, 0); }

sem_t permits;

void *add_with_a_permit(void *unused) { sem_wait(&permits); count++; sem_post(&permits); return 0; }

static void add_with(int number) {
  sem_init(&permits, 0, number);
  together(add_with_a_permit, add_with_a_permit, 0);
  assert(count == 2 && sem_trywait(&permits) == 0 && sem_trywait(&permits) == -1 && errno == EAGAIN);
}

// expect: unsafe deadlock
void no_permit(void) { add_with(0); }
// expect: safe --checks default,data-race
void one_permit(void) { add_with(1); }
// expect: unsafe assertion
void two_permits(void) { add_with(2); }

pthread_barrier_t barrier;
int marks[3];

void *meet(void *me) {
  marks[(long)me] = 1;
  if (pthread_barrier_wait(&barrier) == PTHREAD_BARRIER_SERIAL_THREAD) count++;
  assert(marks[0] && marks[1]);
  return 0;
}

// expect: safe --checks default,data-race
void all_meet(void) { pthread_barrier_init(&barrier, 0, 2); together(meet, meet, 0); assert(count == 1); }
// expect: unsafe deadlock
void one_is_missing(void) { pthread_barrier_init(&barrier, 0, 3); together(meet, meet, 0); }

pthread_once_t once = PTHREAD_ONCE_INIT;
pthread_key_t key;

void make_key(void) { count++; pthread_key_create(&key, free); }

void *keep_a_block(void *unused) {
  pthread_once(&once, make_key);
  assert(!pthread_getspecific(key));
  pthread_setspecific(key, malloc(1));
  return 0;
}

// expect: safe --checks default,data-race,memory-leak
void once_and_keys(void) { together(keep_a_block, keep_a_block, 0); assert(count == 1); }

void *outlive(void *unused) { assert(count == 0); return 0; }

// expect: unsafe assertion
void the_main_thread_leaves_alone(void) {
  pthread_t thread;
  pthread_create(&thread, 0, outlive, 0);
  count = 1;
  pthread_exit(0);
}

mtx_t mutex;
cnd_t condition;

int announce_in_c11(void *unused) {
  mtx_lock(&mutex);
  ready = 1;
  mtx_unlock(&mutex);
  cnd_signal(&condition);
  return -7;
}

// expect: safe --checks default,data-race
void in_c11(void) {
  thrd_t thread;
  int result;
  assert(mtx_init(&mutex, mtx_plain) == thrd_success && cnd_init(&condition) == thrd_success);
  mtx_lock(&mutex);
  assert(mtx_trylock(&mutex) == thrd_busy);
  thrd_create(&thread, announce_in_c11, 0);
  while (!ready) cnd_wait(&condition, &mutex);
  mtx_unlock(&mutex);
  assert(thrd_join(thread, &result) == thrd_success && result == -7);
  mtx_destroy(&mutex);
  cnd_destroy(&condition);
}

static pthread_mutex_t tried = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t told = PTHREAD_COND_INITIALIZER;
static int is_told, refusals;

static void *try_twice(void *unused) {
  for (int i = 0; i < 2; i++) pthread_mutex_trylock(&tried) ? refusals++ : pthread_mutex_unlock(&tried);
  pthread_mutex_lock(&tried), is_told = 1, pthread_cond_signal(&told), pthread_mutex_unlock(&tried);
  return 0;
}

static void wait_beside_one_that_tries(void) {
  pthread_t other;
  pthread_create(&other, 0, try_twice, 0);
  pthread_mutex_lock(&tried);
  while (!is_told) pthread_cond_wait(&told, &tried);
  pthread_mutex_unlock(&tried), pthread_join(other, 0);
}

// expect: safe
void waking_needs_no_bound_though_the_lock_is_tried(void) { wait_beside_one_that_tries(); }

// expect: unsafe assertion
void but_each_try_can_find_it_held(void) {
  wait_beside_one_that_tries();
  assert(refusals < 2); // here
}
