// A local dies with its block, where clang does not say so too.
// with:
// with: -O1
#include <assert.h>

// expect: unsafe invalid-access
int literal(void) {
  int *p;
  { p = (int[]){1, 2}; }
  return p[1]; // here
}

// expect: unsafe invalid-access
int literal_under_if(int given) {
  int one = 1, *p = &one;
  if (given) p = &(int){2};
  return *p;
}

// expect: unsafe invalid-access
int literal_under_while(void) {
  int n = 1, *p;
  while (n--) p = &(int){2};
  return *p; // here
}

// expect: unsafe invalid-access
int literal_under_do(void) {
  int *p;
  do p = &(int){2}; while (0);
  return *p; // here
}

// expect: unsafe invalid-access
int literal_of_the_last_round(void) {
  int *volatile last = 0;
  while (1) {
    if (last) return *last; // here
    last = &(int){1};
  }
}

// expect: unsafe invalid-access
int under_a_case(int kind) {
  int one = 1, *p = &one;
  switch (kind) {
  case 1:;
    int value = 1;
    p = &value;
    break;
  case 2:
    break;
  }
  return *p; // here
}

// expect: unsafe invalid-access
int before_the_first_case(int kind) {
  int one = 1, *p = &one;
  switch (kind) {
    int value;
  case 1:
    p = &value;
  }
  return *p; // here
}

// expect: unsafe invalid-access
int after_a_label(int n) {
  int *p;
  {
  again:;
    int cells[2] = {n, n};
    p = cells;
    if (n == 1) goto out;
    if (n == 2 && n--) goto again;
  }
  return 0;
out:
  return *p; // here
}

// expect: unsafe invalid-access
int jumped_over(void) {
  int *p;
  goto inside;
  {
    int value;
  inside:
    value = 1;
    p = &value;
  }
  return *p; // here
}

// expect: safe
void jump_back_inside(void) {
  int *p = 0;
  {
  again:
    if (p) {
      assert(*p == 7);
      return;
    }
    int value = 7;
    p = &value;
    { int inner = 0, *q = &inner; if (!*q) goto again; }
  }
}

// expect: safe
void falling_through(int kind) {
  for (int round = 0; round < 2; round++) {
    int *p = 0;
    switch (kind) {
    case 0:;
      int value = 1;
      p = &value;
    case 1:
      if (!p) value = 1, p = &value;
      if (round) continue;
    default:
      assert(!p || *p == 1);
    }
  }
}

// expect: safe
void into_a_loop(void) {
  goto middle;
  int count;
  for (;;) {
    assert(count == 1);
    return;
  middle:
    *&count = 1;
  }
}

// expect: safe
void into_a_loop_by_a_case(int kind) {
  switch (kind) {
    int count, *p;
    while (*p < 2) {
      ++*p;
      continue;
    case 1:
      p = &count;
      count = 0;
    }
  }
}

// expect: safe
void literals_in_headings(void) {
  int *p;
  for (p = &(int){0}; *p < 2; p = &(int){*p + 1}) assert(*p >= 0);
  if ((p = &(int){1})) assert(*p == 1);
  else assert(*p);
  while ((p = &(int){2}) && *p != 2) assert(*p);
  int *kept = (int[]){1, 2};
  { assert(kept[1] == 2); }
  assert(kept[0] == 1);
}

// expect: safe
void computed_jump(void) {
  {
  first:;
    int value = 1, *p = &value;
    void *targets[] = {&&first, &&second};
    goto *targets[*p];
  second:
    assert(*p == 1);
  }
}
