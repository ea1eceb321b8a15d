#pragma once
#include <stddef.h>
#include <stdint.h>

void klee_make_symbolic(void *, size_t, const char *);
int klee_int(const char *), klee_range(int, int, const char *);
void klee_assume(_Bool);
void __unspool_assert(_Bool, const char *);
#define klee_assert(condition) __unspool_assert((condition), #condition)

__attribute__((__noreturn__)) void klee_abort(void), klee_silent_exit(int);
__attribute__((__noreturn__)) void klee_report_error(const char *, int, const char *, const char *);
void klee_warning(const char *), klee_warning_once(const char *), klee_print_expr(const char *, ...);
void klee_prefer_cex(void *, uintptr_t);
