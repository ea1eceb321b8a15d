#include "seahorn/seahorn.h"
#include "smack.h"
#include <klee/klee.h>
#include <llbmc.h>

int nd(void);

// expect: unsafe assertion
void klee(void) {
  short pair[2];
  klee_make_symbolic(pair, sizeof pair, "pair");
  klee_assume(pair[0] > pair[1]);
  klee_assert(pair[0] - pair[1] < 65535); // here
}

// expect: safe
void klee_ranges(void) { klee_assert(klee_range(2, 5, "n") / 5 == 0); }

// expect: unsafe assertion
void llbmc(void) {
  uint64_t n = __llbmc_nondef_uint64_t();
  __llbmc_assume(n << 32);
  __llbmc_assert(n >> 40 == 0); // here
}

// expect: safe
void seahorn(void) {
  int n = nd();
  assume(n > 0);
  sassert(n - 1 >= 0);
}

// expect: unsafe assertion
void smack(void) { assert(__VERIFIER_nondet_unsigned_long_long() != 1ull << 50); } // here
