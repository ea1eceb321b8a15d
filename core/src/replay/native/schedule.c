// One thread runs at a time. The program is compiled with the thread sanitizer's hooks, but not with its library: the
// hooks below count each thread's calls, reads and writes, and make it wait when its turn is over.
enum { CALL, READ, WRITE, TURNS = sizeof unspool_turns / sizeof *unspool_turns };
int sched_yield(void), atexit(void (*)(void));
unsigned alarm(unsigned);
void *signal(int, void (*)(int));
extern char __executable_start[], __data_start[], *__libc_stack_end;

static _Atomic unsigned unspool_turn;
static _Thread_local int unspool_self;
static int unspool_started = 1, unspool_freed_count;
static struct unspool_span { char *start; unsigned long size; } unspool_freed[4096];
static struct unspool_thread {
    unsigned done[3];
    int has_ended, next_kind;
    struct unspool_span next, given;
    char *stack_top;
    void *(*routine)(void *), *argument;
} unspool_threads[256];

static int unspool_meet(struct unspool_span a, struct unspool_span b) {
    return a.size && b.size && a.start < b.start + b.size && b.start < a.start + a.size;
}

static void unspool_await(void) {
    for (unsigned turn; (turn = unspool_turn) < TURNS && unspool_turns[turn].thread != unspool_self;) sched_yield();
}

static void unspool_hand_over(void) {
    unsigned turn = unspool_turn + 1;
    while (turn < TURNS && unspool_threads[unspool_turns[turn].thread].has_ended) turn++;
    if (turn >= TURNS) alarm(1);
    unspool_turn = turn;
}

static void unspool_event(int kind, struct unspool_span span) {
    struct unspool_thread *self = &unspool_threads[unspool_self];
    self->next_kind = kind, self->next = span;
    for (; unspool_turn < TURNS; unspool_hand_over(), unspool_await()) {
        const unsigned *until = unspool_turns[unspool_turn].until;
        if (self->done[CALL] < until[CALL] || self->done[CALL] == until[CALL] && self->done[kind] < until[kind]) break;
    }
    self->next.size = 0, self->done[kind]++;
    if (kind == CALL) self->done[READ] = self->done[WRITE] = 0;
    for (struct unspool_thread *other = unspool_threads; UNSPOOL_RACE && other < unspool_threads + unspool_started; other++)
        if (unspool_meet(span, other->next) && (kind == WRITE || other->next_kind == WRITE))
            unspool_stop("Two threads are about to access the same memory: a data race", 1);
    for (int i = 0; i < unspool_freed_count; i++)
        if (unspool_meet(span, unspool_freed[i])) unspool_stop("Memory is used after it was freed", 1);
}

static void unspool_call(void) {
    unspool_event(CALL, (struct unspool_span){0});
}

// Constants and the thread's own locals do not count, but for those that a thread was given.
static void unspool_access(int kind, char *address, unsigned long size) {
    struct unspool_span span = {address, size};
    int counts = address < (char *)__builtin_frame_address(0) || address >= unspool_threads[unspool_self].stack_top;
    for (int i = 1; i < unspool_started; i++) counts |= unspool_meet(span, unspool_threads[i].given);
    if (counts && (address < __executable_start || address >= __data_start)) unspool_event(kind, span);
}

static void unspool_end(void) {
    unspool_threads[unspool_self].has_ended = 1;
    if (unspool_turn < TURNS) unspool_hand_over();
}

static void *unspool_begin(void *number) {
    struct unspool_thread *self = &unspool_threads[unspool_self = (long)number];
    self->stack_top = __builtin_frame_address(0);
    unspool_await();
    void *result = self->routine(self->argument);
    unspool_end();
    return result;
}

static void *unspool_register(void *routine, char *argument) {
    unspool_call();
    long number = unspool_started++;
    struct unspool_thread *new = &unspool_threads[number];
    new->routine = routine, new->argument = argument;
    if (number < sizeof unspool_given / sizeof *unspool_given && unspool_given[number].size)
        new->given = (struct unspool_span){argument - unspool_given[number].offset, unspool_given[number].size};
    return (void *)number;
}

static void unspool_time_is_up(int number) {
    if (unspool_turn < TURNS) unspool_stop("The threads do not keep to the schedule", 0);
    unspool_stop("The schedule is over, and the threads, left to themselves, do not end: a deadlock", UNSPOOL_DEADLOCK);
}

void __tsan_init(void) {
    if (unspool_threads[0].stack_top) return;
    unspool_threads[0].stack_top = __libc_stack_end;
    atexit(unspool_call), signal(14, unspool_time_is_up), alarm(20);
}

void __tsan_func_entry(void) {}
void __tsan_func_exit(void) {}
void __tsan_read_range(void) {}
void __tsan_write_range(void) {}
void __tsan_atomic_thread_fence(void) {}
void __tsan_atomic_signal_fence(void) {}
void *__tsan_memcpy(void *to, void *from, __SIZE_TYPE__ size) { return __builtin_memcpy(to, from, size); }
void *__tsan_memmove(void *to, void *from, __SIZE_TYPE__ size) { return __builtin_memmove(to, from, size); }
void *__tsan_memset(void *to, int byte, __SIZE_TYPE__ size) { return __builtin_memset(to, byte, size); }

#define UNSPOOL_ACCESSES(size) \
    void __tsan_read##size(char *at) { unspool_access(READ, at, size); } \
    void __tsan_write##size(char *at) { unspool_access(WRITE, at, size); } \
    void __tsan_unaligned_read##size(char *at) { unspool_access(READ, at, size); } \
    void __tsan_unaligned_write##size(char *at) { unspool_access(WRITE, at, size); }
UNSPOOL_ACCESSES(1) UNSPOOL_ACCESSES(2) UNSPOOL_ACCESSES(4) UNSPOOL_ACCESSES(8) UNSPOOL_ACCESSES(16)

#define UNSPOOL_CHANGE(bits, T, name, new) \
    T __tsan_atomic##bits##_##name(T *at, T value) { unspool_call(); T old = *at; *at = new; return old; }
#define UNSPOOL_ATOMICS(bits, T) \
    T __tsan_atomic##bits##_load(T *at) { unspool_call(); return *at; } \
    UNSPOOL_CHANGE(bits, T, store, value) UNSPOOL_CHANGE(bits, T, exchange, value) \
    UNSPOOL_CHANGE(bits, T, fetch_add, old + value) UNSPOOL_CHANGE(bits, T, fetch_sub, old - value) \
    UNSPOOL_CHANGE(bits, T, fetch_and, old & value) UNSPOOL_CHANGE(bits, T, fetch_or, old | value) \
    UNSPOOL_CHANGE(bits, T, fetch_xor, old ^ value) UNSPOOL_CHANGE(bits, T, fetch_nand, ~(old & value)) \
    T __tsan_atomic##bits##_compare_exchange_val(T *at, T old, T new) { \
        unspool_call(); T found = *at; *at = found == old ? new : found; return found; } \
    int __tsan_atomic##bits##_compare_exchange_strong(T *at, T *old, T new) { \
        T expected = *old; return (*old = __tsan_atomic##bits##_compare_exchange_val(at, expected, new)) == expected; } \
    int __tsan_atomic##bits##_compare_exchange_weak(T *at, T *old, T new) { \
        return __tsan_atomic##bits##_compare_exchange_strong(at, old, new); }
UNSPOOL_ATOMICS(8, unsigned char) UNSPOOL_ATOMICS(16, unsigned short)
UNSPOOL_ATOMICS(32, unsigned) UNSPOOL_ATOMICS(64, unsigned long long)

#define UNSPOOL_WRAP(name, ...) \
    long __real_##name(), __wrap_##name(int *a, void *b, void *c, void *d); \
    long __wrap_##name(int *a, void *b, void *c, void *d) { __VA_ARGS__; }
#define UNSPOOL_COUNT(name) UNSPOOL_WRAP(name, unspool_call(); return __real_##name(a, b))
// The schedule says when it wakes. Only once that is over does it really sleep.
#define UNSPOOL_SLEEP(name) \
    int mtx_lock(void *) __asm__("__real_pthread_mutex_lock"), mtx_unlock(void *) __asm__("__real_pthread_mutex_unlock"); \
    UNSPOOL_WRAP(name, unspool_call(), mtx_unlock(b), unspool_call(), mtx_lock(b); \
        return unspool_turn < TURNS ? 0 : __real_##name(a, b, c))
