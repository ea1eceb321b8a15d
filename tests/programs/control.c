#include <assert.h>

// expect: safe --unwind 6
// expect: bounded --unwind 5
void six_rounds(void) {
  int total = 0;
  for (int i = 1; i <= 6; i++) total += i; // here
  assert(total == 21);
}

// expect: unsafe assertion --unwind 12
// expect: bounded --unwind 11
void late_bug(unsigned rounds) {
  for (unsigned i = 0; i < rounds; i++) assert(i != 12); // here
}

// expect: safe --unwind 3
void each_entry_counts_afresh(void) {
  int cells = 0;
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++) cells++;
  assert(cells == 9);
}

static unsigned triangle(unsigned n) { return n ? n + triangle(n - 1) : 0; }

// expect: safe --unwind 4
// expect: bounded --unwind 3
// says: triangle
void recursion(unsigned n) {
  if (n <= 4) assert(triangle(n) == n * (n + 1) / 2);
}

// expect: safe
void jump_into_a_loop(unsigned char n) {
  int left = n % 4 + 1, done = 0;
  if (n & 4) goto middle;
  while (left > 0) {
    done += 2;
  middle:
    left--;
  }
  assert(done == 2 * (n % 4) + (n & 4 ? 0 : 2));
}

// expect: unsafe assertion
// says: key = 2
void fall_through(int key) {
  int score = 0;
  switch (key) {
  case 1: score += 1;
  case 2: score += 10;
  case 3: score += 100; break;
  default: score = -1;
  }
  assert(score != 110); // here
}

// expect: safe
void computed_goto(_Bool second) {
  void *targets[] = {&&one, &&two};
  goto *targets[second];
one:
  assert(!second);
  return;
two:
  assert(second);
}

static int twice(int n) { return 2 * n; }
static int square(int n) { return n * n; }

// expect: safe
void function_pointers(_Bool which) {
  int (*table[])(int) = {twice, square};
  assert(table[which](5) == (which ? 25 : 10));
}

// expect: unsafe invalid-access
int null_function_pointer(_Bool set) {
  int (*operation)(int) = set ? twice : 0;
  return operation(1); // here
}

// expect: unsafe unreachable
// says: n = 3
int missing_case(unsigned n) {
  if (n > 3 || n < 3) return 0;
  __builtin_unreachable(); // here
}

// expect: unsafe assertion
void trap(int n) {
  if (n == 9) __builtin_trap(); // here
}

inline int inline_only(int n) { return n & 1; }

// expect: safe
void inline_function_has_its_body(int n) { assert(inline_only(n) < 2); }

int abs(int n) { return n < 0 ? n : -n; }

// expect: unsafe assertion
void own_body_overrides_the_library(short n) { assert(abs(n) >= 0); } // here

// expect: bounded
void an_endless_loop_is_named_by_its_own_line(unsigned x) {
  for (;;) { // here
    unsigned next = x + 1;
    if (next == 7) continue;
    if (next == 0) break;
    x = next;
  }
}

// expect: bounded
void a_do_loop_is_named_by_its_test(unsigned x) {
  do {
    if (x == 7) x++;
  } while (x++); // here
}
