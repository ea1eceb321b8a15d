#pragma once
#include <assert.h>
#include <unspool/inputs.h>

__UNSPOOL_INPUTS(__VERIFIER_nondet_)
void __VERIFIER_assume(int);
#define assume(condition) __VERIFIER_assume(!!(condition))
