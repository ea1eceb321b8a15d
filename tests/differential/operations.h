/* What generated programs are written in. For the checker each macro is the plain C operation. With NATIVE it first
   tests for undefined behaviour, so that the truth depends on no sanitizer and on nothing in the checker. */
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;

#ifndef NATIVE

void *malloc(__SIZE_TYPE__), free(void *), __VERIFIER_assume(int), __VERIFIER_assert(int);
#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define MUL(a, b) ((a) * (b))
#define DIV(a, b) ((a) / (b))
#define REM(a, b) ((a) % (b))
#define SHL(a, b) ((a) << (b))
#define SHR(a, b) ((a) >> (b))
#define TRUNCATE(f) ((i32)(f))
#define AT(p, i) (p)[i]
#define ARRAY(T, name, n, ...) T name[n] = {__VA_ARGS__}
#define GLOBAL(T, name, n, ...) T name[n] = {__VA_ARGS__}
#define RESET(name)
#define ALLOCATE(size) malloc(size)
#define FREE(p) free(p)
#define SET(p, byte, size) __builtin_memset(p, byte, size)
#define MOVE(to, from, size) __builtin_memmove(to, from, size)
#define ASSUME(c) __VERIFIER_assume(!!(c))
#define ASSERT(c) __VERIFIER_assert(!!(c))
#define NEXT(i) i++

#else

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

static jmp_buf ended;
static int rounds, objects;
static void end(const char *how, int line) {
  printf("%s %d %d\n", how, line, rounds);
  longjmp(ended, 1);
}

/* Each object lies in the middle of a slot of its own, so a pointer that strays a little still tells its object. */
enum { SLOT = 1 << 14, SLOTS = 1 << 12 };
static _Alignas(16) char arena[SLOTS][SLOT];
static struct { long size; int alive, heap; } slots[SLOTS];
static void *object(long size, const void *contents) {
  slots[objects] = (__typeof__(slots[0])){size, 1, !contents};
  char *start = arena[objects++] + SLOT / 2;
  return contents ? memcpy(start, contents, size) : start;
}
static long slot_of(const void *p) { return ((const char *)p - arena[0]) / SLOT; }
static long offset_of(const void *p) { return (const char *)p - arena[slot_of(p)] - SLOT / 2; }
static void *valid(void *p, long distance, long size, int line) {
  if (size == 0) return p;
  if (!p || !slots[slot_of(p)].alive) end("memory", line);
  if (offset_of(p) + distance < 0 || offset_of(p) + distance + size > slots[slot_of(p)].size) end("memory", line);
  return (char *)p + distance;
}
static void release(void *p, int line) {
  if (!p) return;
  if (!slots[slot_of(p)].alive || !slots[slot_of(p)].heap || offset_of(p)) end("memory", line);
  slots[slot_of(p)].alive = 0;
}

#define FAULT_IF(c) ((c) ? end("fault", __LINE__) : (void)0)
#define IS_SIGNED(v) ((__typeof__(v))-1 < 0)
#define LARGEST(v) ((__typeof__(v))(~0ull >> (65 - 8 * sizeof(v))))
#define CONVERTED(a, b, ...) ({ __auto_type a_ = +(a); __auto_type b_ = +(b); \
  __typeof__(a_ + b_) l = a_, r = b_, v; __VA_ARGS__; v; })
#define CHECKED(op, a, b) CONVERTED(a, b, FAULT_IF(__builtin_##op##_overflow(l, r, &v) && IS_SIGNED(v)))
#define DIVIDED(op, a, b) CONVERTED(a, b, FAULT_IF(!r || (IS_SIGNED(v) && r == -1 && l == -LARGEST(v) - 1)); v = l op r)
#define SHIFTED(a, b, ...) ({ __auto_type l = +(a); u64 r = (b); FAULT_IF(r >= 8 * sizeof l); __VA_ARGS__; })
#define ADD(a, b) CHECKED(add, a, b)
#define SUB(a, b) CHECKED(sub, a, b)
#define MUL(a, b) CHECKED(mul, a, b)
#define DIV(a, b) DIVIDED(/, a, b)
#define REM(a, b) DIVIDED(%, a, b)
#define SHL(a, b) SHIFTED(a, b, FAULT_IF(IS_SIGNED(l) && (l < 0 || l > LARGEST(l) >> r)); l << r)
#define SHR(a, b) SHIFTED(a, b, l >> r)
#define TRUNCATE(f) ({ double d = (f); FAULT_IF(!(d > -2147483649.0 && d < 2147483648.0)); (i32)d; })
#define AT(p, i) (*({ __auto_type p_ = (p); (__typeof__(p_))valid(p_, (i) * (long)sizeof *p_, sizeof *p_, __LINE__); }))
#define ARRAY(T, name, n, ...) T *name = object(sizeof(T[n]), (T[n]){__VA_ARGS__})
#define GLOBAL(T, name, n, ...) T *name; const T name##_start[n] = {__VA_ARGS__}
#define RESET(name) name = object(sizeof name##_start, name##_start)
#define ALLOCATE(size) object(size, 0)
#define FREE(p) release(p, __LINE__)
#define SET(p, byte, size) ({ long n = (size); memset(valid(p, 0, n, __LINE__), byte, n); })
#define MOVE(to, from, size) ({ long n = (size); memmove(valid(to, 0, n, __LINE__), valid(from, 0, n, __LINE__), n); })
#define ASSUME(c) ((c) ? (void)0 : end("excluded", __LINE__))
#define ASSERT(c) FAULT_IF(!(c))
#define NEXT(i) (++i > rounds ? rounds = i : 0)

/* Prints one line for each input: how the run ends, its result or line, and the most rounds that a loop went. */
static u64 program(u32 x, u32 y);
extern const u32 first_x, first_y;
int main(void) {
  for (volatile u32 input = 0; input < 64; input++) {
    rounds = objects = 0;
    if (setjmp(ended)) continue;
    u64 result = program(first_x + input / 8, first_y + input % 8);
    printf("result %llu %d\n", result, rounds);
  }
}

#endif
