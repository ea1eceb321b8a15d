// Pointer parameters of the entry function may alias each other and globals.
#include <assert.h>

struct pair { int first, second; };

// expect: unsafe assertion
// says: `a` and `b` point to the same place
void swap(long a[static 1], long b[static 1]) {
  long old = *a;
  *a ^= *b, *b ^= *a, *a ^= *b;
  assert(*b == old); // here
}

// expect: safe
void restricted(long a[restrict static 1], long b[restrict static 1]) {
  long old = *a;
  *a ^= *b, *b ^= *a, *a ^= *b;
  assert(*b == old);
}

// expect: unsafe assertion
// says: `from` points 8 bytes before `to`
void shifted(long to[static 2], long from[static 2]) {
  long second = from[1];
  to[0] = from[0];
  assert(from[1] == second); // here
}

int total;

// expect: unsafe assertion
// says: `amount` points into `total`
void into_a_global(int amount[static 1]) {
  total = 1, *amount = 2;
  assert(total == 1); // here
}

// expect: safe
void structs_are_the_same_or_apart(struct pair to[static 1], struct pair from[static 1]) {
  struct pair old = *from;
  *to = *from;
  assert(to->second == old.second && from->first == old.first);
}

// expect: unsafe invalid-access
// says: "conditions":[]
long each_keeps_its_bounds(long a[static 1], long b[static 1]) { return a[1] ^ *b; } // here
