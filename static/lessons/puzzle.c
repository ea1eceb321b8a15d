#include <assert.h>

int nondet_int(void);
int min(int a, int b) { return a < b ? a : b; }

int main(void) {
  // Jugs of 3 and 5 litres.
  int small = 0, large = 0;
  for (;;) {
    int move = nondet_int();
    int pour = 0; // from small to large
    if (move == 0) small = 3;
    if (move == 1) large = 5;
    if (move == 2) small = 0;
    if (move == 3) large = 0;
    if (move == 4) pour = min(small, 5 - large);
    if (move == 5) pour = -min(large, 3 - small);
    small -= pour;
    large += pour;
    assert(large != 4);
  }
}
