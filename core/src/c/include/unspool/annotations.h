/* Invariants and contracts, and what c/annotations.rs puts in their place. */
#pragma clang system_header

void __unspool_invariant_fails(const char *why, const char *text) __asm__("unspool.fault.invariant");
void __unspool_contract_fails(const char *) __asm__("unspool.fault.contract");
_Bool __unspool_clause(int), __unspool_is_entry(void), __unspool_is_fresh(const volatile void *, __SIZE_TYPE__);
_Bool __unspool_same(const volatile void *, const volatile void *);
void __unspool_clause_end(void), __unspool_contract_call(void), __unspool_assume(_Bool), __unspool_havoc(void *, __SIZE_TYPE__);
void __unspool_assigns_begin(int), __unspool_assigns(const volatile void *, __SIZE_TYPE__), __unspool_assigns_end(void);
void *__unspool_ghost(int, __SIZE_TYPE__), *__unspool_allocate(__SIZE_TYPE__, __SIZE_TYPE__);
__SIZE_TYPE__ __unspool_offset(const volatile void *), __unspool_size(const volatile void *);

#if defined __OPTIMIZE__ || defined __cplusplus
#define __UNSPOOL_PLAIN _Static_assert(0, "invariants and contracts can be checked only in C, at -O0");
#else
#define __UNSPOOL_PLAIN
#endif

/* These are errors until they have been reworded. */
#define __CPROVER_loop_entry(...) __unspool_in_invariant
#define __CPROVER_old(...) __unspool_in_ensures
#define __CPROVER_is_fresh(...) __unspool_in_contract

/* A clause runs before each test of the loop's condition (0), or once before the loop (1, and 2 for `assigns`). */
#define __UNSPOOL_CLAUSE(when, ...) if (__unspool_clause(when)) { __UNSPOOL_PLAIN { __VA_ARGS__; } __unspool_clause_end(); } else
#define __UNSPOOL_INVARIANT(text, ...) __UNSPOOL_CLAUSE(0, if (!(__VA_ARGS__)) __unspool_invariant_fails(0, text))
#define __CPROVER_loop_invariant(...) __UNSPOOL_INVARIANT(#__VA_ARGS__, __VA_ARGS__)
#define __UNSPOOL_LOOP_ASSIGNS(...) __UNSPOOL_CLAUSE(2, __VA_ARGS__)
#define __UNSPOOL_RECALL(key, ...) (*(__typeof__((void)0, __VA_ARGS__) *)__unspool_ghost(key, sizeof((void)0, __VA_ARGS__)))
#define __UNSPOOL_REMEMBER(key, ...) __UNSPOOL_CLAUSE(1, __UNSPOOL_RECALL(key, __VA_ARGS__) = (__VA_ARGS__))

#define __UNSPOOL_MEASURE(key, measure) { \
  __auto_type __now = +(measure); \
  if (!__order) __order = (__now > __UNSPOOL_RECALL(key, __now)) - (__now < __UNSPOOL_RECALL(key, __now)); \
  __UNSPOOL_RECALL(key, __now) = __now; }
#define __UNSPOOL_DECREASES(key, first, second, third, fourth, ...) \
  __UNSPOOL_CLAUSE(1, __UNSPOOL_RECALL(5 * key, 0) = -1) \
  __UNSPOOL_CLAUSE(0, int __order = __UNSPOOL_RECALL(5 * key, 0); __UNSPOOL_RECALL(5 * key, 0) = 0; \
    __UNSPOOL_MEASURE(5 * key + 1, first) __UNSPOOL_MEASURE(5 * key + 2, second) \
    __UNSPOOL_MEASURE(5 * key + 3, third) __UNSPOOL_MEASURE(5 * key + 4, fourth) \
    if (__order >= 0) __unspool_invariant_fails("the measure is no less than it was a round ago", 0))
#define __CPROVER_decreases(...) __UNSPOOL_DECREASES(__COUNTER__, __VA_ARGS__, 0, 0, 0, )

#define __UNSPOOL_object_upto(when, pointer, size) __unspool_assigns((when) ? (pointer) : 0, (when) ? (size) : 0)
#define __UNSPOOL_typed_target(when, target) __UNSPOOL_object_upto(when, &(target), sizeof(target))
#define __UNSPOOL_object_from(when, pointer) __UNSPOOL_object_upto(when, pointer, __unspool_size(pointer) - __unspool_offset(pointer))
#define __UNSPOOL_object_whole(when, pointer) \
  __UNSPOOL_object_upto((when) && (pointer), (const volatile char *)(pointer) - __unspool_offset(pointer), __unspool_size(pointer))

#define __UNSPOOL_CONTRACT __UNSPOOL_PLAIN _Bool __is_entry = __unspool_is_entry();
#define __UNSPOOL_requires(...) if (!(__VA_ARGS__)) { \
  if (__is_entry) __unspool_assume(0); else __unspool_contract_fails("this precondition is false at the call"); }
#define __UNSPOOL_ensures(...) if (!(__VA_ARGS__)) __unspool_contract_fails("this postcondition is false");
#define __UNSPOOL_APART(one, other) !__unspool_same(one, other)
#define __UNSPOOL_FRESH(is_made, kept, is_apart, pointer, size) ({ \
  if (is_made) { \
    void *__made = __unspool_allocate(size, 16); \
    __unspool_assume(__made != 0); \
    __unspool_havoc(__made, size); \
    *(void **)&(pointer) = __made; \
  } \
  kept = (pointer); \
  __unspool_is_fresh(kept, size) && is_apart; })
