// Whatever happens in N steps, a lift never moves with its door open or leaves its shaft.
// run: N=50 bound=50 safe
// run: N=200 bound=200 safe
#include "harness.h"

enum motion { STILL, UP, DOWN };
enum motion motion;
int level, door_open;

void step(int event) {
  switch (motion) {
  case STILL:
    if (event == 0) door_open = !door_open;
    else if (event == 1 && !door_open && level < 5) motion = UP;
    else if (event == 2 && !door_open && level > 0) motion = DOWN;
    break;
  case UP:
    if (++level == 5 || event == 3) motion = STILL;
    break;
  case DOWN:
    if (--level == 0 || event == 3) motion = STILL;
  }
}

int main(void) {
  for (int i = 0; i < N; i++) {
    step(nondet_int());
    assert(motion == STILL || !door_open);
    assert(level >= 0 && level <= 5);
  }
}
