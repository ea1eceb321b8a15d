/* CBMC's primitives, and what c/dialect.rs puts in the place of its syntax. */
#pragma clang system_header

#ifdef __cplusplus
void __CPROVER_assume(bool), __CPROVER_assert(bool, const char *), __CPROVER_cover(bool);
#endif

_Bool __unspool_r_ok(const volatile void *, __SIZE_TYPE__), __unspool_w_ok(const volatile void *, __SIZE_TYPE__);
_Bool __CPROVER_same_object(const void *, const void *), __CPROVER_DYNAMIC_OBJECT(const void *);
__PTRDIFF_TYPE__ __CPROVER_POINTER_OFFSET(const void *);
__SIZE_TYPE__ __CPROVER_OBJECT_SIZE(const void *);
void __CPROVER_havoc_object(void *);
int __unspool_fork(void);
__attribute__((__noreturn__)) void __unspool_finish(void);

#define __UNSPOOL_SIZED(call, pointer, size, ...) call(pointer, size)
#define __UNSPOOL_FIRST(first, ...) first
#define __CPROVER_r_ok(...) __UNSPOOL_SIZED(__unspool_r_ok, __VA_ARGS__, sizeof *(__UNSPOOL_FIRST(__VA_ARGS__, )), )
#define __CPROVER_w_ok(...) __UNSPOOL_SIZED(__unspool_w_ok, __VA_ARGS__, sizeof *(__UNSPOOL_FIRST(__VA_ARGS__, )), )
#define __CPROVER_rw_ok __CPROVER_w_ok

#define __UNSPOOL_OVERFLOWS(how, a, b) ({ __typeof__((a) + (b)) __result; __builtin_##how##_overflow(a, b, &__result); })
#define __CPROVER_overflow_plus(a, b) __UNSPOOL_OVERFLOWS(add, a, b)
#define __CPROVER_overflow_minus(a, b) __UNSPOOL_OVERFLOWS(sub, a, b)
#define __CPROVER_overflow_mult(a, b) __UNSPOOL_OVERFLOWS(mul, a, b)
#define __CPROVER_overflow_unary_minus(a) __UNSPOOL_OVERFLOWS(sub, 0, a)
#define __CPROVER_overflow_shl(a, b) ({ \
  __typeof__(+(a)) __value = (a), __result; \
  unsigned long long __distance = (unsigned long long)(b); \
  __value < 0 || __distance >= 8 * sizeof __value || __builtin_mul_overflow(__value, 1ull << __distance, &__result); })

/* Outside its range a quantifier's body has one value, so an instance just outside each end stands for all of those. */
void __unspool_quantifier(_Bool too_wide);
/* A proof takes one arbitrary instance, unless the range is short and constant. */
_Bool __unspool_instantiates(void);
long long __unspool_instance(void);
void __unspool_decided(_Bool, long long);
#define __UNSPOOL_FAR 0x1000000000000000
#define __UNSPOOL_NEAR(value, far) ((value) > 0 && (value) > (far) ? (far) : (long long)(value) < -(far) ? -(far) : (long long)(value))
#define __UNSPOOL_LEAST(i) ((__typeof__(i))-1 > 0 ? 0 : sizeof(i) == 1 ? -128 : -__UNSPOOL_FAR)
#define __UNSPOOL_MOST(i) (sizeof(i) == 1 ? 255 : __UNSPOOL_FAR)
#define __UNSPOOL_COMPARED_WITH(i, bound) ((__typeof__((i) + (bound)))(bound))
#define __UNSPOOL_QUANTIFY(all, declaration, i, least, most, ...) ({ \
  declaration; \
  long long __at = __UNSPOOL_NEAR(least, __UNSPOOL_FAR) - 1, __last = __UNSPOOL_NEAR(most, 2 * __UNSPOOL_FAR) + 1; \
  _Bool __decided = 0, __once = __unspool_instantiates(); \
  if (__last < __at) __last = __at; \
  if (__builtin_constant_p(least) && __builtin_constant_p(most) && __last - __at < 35) __once = 0; \
  if (__once) __at = __last = 0; \
  long long __any = __once ? __unspool_instance() : 0; \
  for (int __round = 0; __unspool_quantifier((__round > 1028) | (__last - __at > 1027)), __at <= __last; __round++, __at++) { \
    i = (__typeof__(i))(__once ? __any : __at); \
    __decided |= !(__VA_ARGS__) == all; \
  } \
  if (__once) __unspool_decided(__decided, __any); \
  __decided != all; })

/* The sanitizer checks an implicit conversion only. */
#define __UNSPOOL_CAST(T, e) __builtin_choose_expr(__builtin_classify_type(e) == 1 && !__builtin_constant_p(e), (T){e}, e)
