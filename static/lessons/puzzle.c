#include <assert.h>

int nondet_int(void);

int main(void) {
  int small = 0, large = 0; // jugs of 3 and 5 litres
  for (;;) {
    int move = nondet_int(), total = small + large;
    if (move == 0) small = 3;
    if (move == 1) large = 5;
    if (move == 2) small = 0;
    if (move == 3) large = 0;
    if (move == 4) large = total < 5 ? total : 5, small = total - large;
    if (move == 5) small = total < 3 ? total : 3, large = total - small;
    assert(large != 4);
  }
}
