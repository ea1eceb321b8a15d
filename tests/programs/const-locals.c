// with:
// with: -O1
// with: --target aarch64
#include <assert.h>
#include <string.h>

struct pair { int first, second; };
struct large { long cells[8]; };
struct node { const struct node *self; int value; };
typedef const int fixed;

static void set(const int *p) { *(int *)p = 2; }
static int get(const int *p) { return *p; }
static struct large make(long n) { return (struct large){{n}}; }

// expect: unsafe invalid-access
int scalar(void) {
  const int limit = 1;
  *(int *)&limit = 2; // here
  return limit;
}

// expect: unsafe invalid-access
int in_a_callee(int n) {
  fixed limit = n;
  set(&limit);
  return get(&limit);
}

// expect: unsafe invalid-access
int element(int n) {
  const int cells[] = {n, 2, 3}; ((int *)cells)[1] = 0; // here
  return cells[1];
}

// expect: unsafe invalid-access
int member(int n) {
  const struct pair pair = {n, n};
  ((struct pair *)&pair)->first = 0; // here
  return pair.first;
}

// expect: unsafe invalid-access
int parameter(const int n) {
  int *p = (int *)&n;
  *p = 1; // here
  return n;
}

// expect: unsafe invalid-access
int by_the_library(void) {
  const char name[8] = "ab";
  strcpy((char *)name, "c"); // here
  return name[0];
}

static long first_of(const struct large large) { return get((const int *)large.cells); }

// expect: safe
void initialised_in_every_way(int n) {
  for (int round = 0; round < 2; round++) {
    const int one = n, cells[40] = {n, get(&one), [9] = round}, *p = cells;
    const struct large large = round ? make(n) : make(0);
    const struct pair a = {1, n}, pairs[] = {
      a, {n, 2},
    };
    const struct node node = {&node, n};
    assert(get(p + 9) == round && get(&pairs[1].first) == node.self->value);
    first_of(large);
  }
}

// expect: safe
void initialised_again(void) {
  int round = 0;
again:;
  const int copy = round;
  assert(get(&copy) == round);
  if (++round < 3) goto again;
}

// expect: safe
void only_the_pointer_is_constant(void) {
  int n = 0, *const p = &n;
  const int *q = &n, **r = &q;
  *p = 1;
  *r = 0;
  set(&n);
}
