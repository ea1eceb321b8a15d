// An optimiser may assume that n + 1 never overflows.
// Under Options choose -O1, then switch the
// instrumentation off, and watch the bug vanish.

int nondet_int(void);

int is_largest(int n) {
  return n + 1 < n;
}

int main(void) {
  return is_largest(nondet_int());
}
