#include <assert.h>

_Bool nondet_bool(void);
int nondet_int(void);

int are_apart(int x, int y) { return !(x & y); }

int main(void) {
  int all = nondet_int(), some = nondet_int();
  int a = all & some, b = all & ~some, c = ~all;

  while (nondet_bool()) {
    assert(are_apart(a, b));
    int first = a;
    a = b, b = c, c = first;
  }
}
