// with:
// with: -O2
// with: --target i386
#include <assert.h>

struct small { char bytes[3]; };
struct large { long cells[8]; };
enum colour { RED, GREEN };
#define SQUARE(x) ((x) * (x))

static int sign(int x) {
  if (x > 0) return 1;
  if (x < 0) return -1;
}
static int bare(int x) {
  if (x) return;
  return 1;
}
static double never(void) {}
static int shade(enum colour colour) {
  switch (colour) {
  case RED: return 1;
  case GREEN: return 2;
  }
}
static struct small small(int x) { if (x) return (struct small){{1}}; }
static struct large large(int x) {
  struct large result = {{1}};
  if (x) return result;
}
static int dropping(int x) { sign(x); return 1; }
static int depth(int n) { if (n == 0) return 0; depth(n - 1); }

// expect: unsafe undefined
// says: `sign` returned no value
int result_used(int x) { return sign(x) + 1; } // here

// expect: unsafe undefined
void bare_return(int x) { if (bare(x)) assert(x + 1u); } // here

// expect: unsafe undefined
void no_return_at_all(void) { double kept = never(); } // here

// expect: unsafe undefined
int outside_the_enumeration(int x) { return shade(x); } // here

// expect: unsafe undefined
int in_registers(int x) { return small(x).bytes[0]; } // here

// expect: unsafe undefined
void in_memory(int x) { struct large kept = large(x); } // here

// expect: unsafe undefined
int through_a_pointer(int x) {
  int (*choices[])(int) = {dropping, sign};
  return choices[x == 0](x); // here
}

// expect: unsafe undefined
int recursion(void) { return depth(0) + depth(1); } // here

// expect: safe
int results_dropped(int x) {
  int (*volatile choice)(int) = dropping;
  sign(x), (void)never(), small(x), large(x);
  x ? bare(x) : sign(x);
  ({ sign(x); });
  return choice(x) + (x ? sign(x) + small(x).bytes[0] + large(x).cells[0] : shade(GREEN));
}

// expect: unsafe undefined
// says: unsequenced
int read_and_change(void) {
  int k = 1;
  return k + ++k; // here
}

// expect: unsafe undefined
int two_changes_in_a_macro(void) {
  int k = 1;
  return SQUARE(k++); // here
}

// expect: safe
int unsequenced_out_of_reach(unsigned char k) {
  if (0) k = k++;
  return k > 255 ? k + k++ : (k++, k && k++);
}
