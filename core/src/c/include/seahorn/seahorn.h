#pragma once
#include <stdbool.h>

void __VERIFIER_assume(int), __VERIFIER_error(void);
void __unspool_assert(_Bool, const char *);
#define assume(condition) __VERIFIER_assume(!!(condition))
#define sassert(condition) __unspool_assert((condition), #condition)
