// Without instrumentation, the optimiser erases the bug before the checker sees it.
// with: -O1 --instrument off

// expect: safe
int is_largest(int n) { return n + 1 < n; }
