// A ring buffer gives back what was put in, in order, under any N operations.
// run: N=10 bound=10 safe
// run: N=20 bound=20 safe
#include "harness.h"

struct ring {
  unsigned cells[4], head, count;
};

void put(struct ring *ring, unsigned value) { ring->cells[(ring->head + ring->count++) % 4] = value; }

unsigned take(struct ring *ring) {
  unsigned value = ring->cells[ring->head];
  ring->head = (ring->head + 1) % 4;
  ring->count--;
  return value;
}

int main(void) {
  struct ring ring = {{0}, 0, 0};
  unsigned sent = 0, received = 0;
  for (int step = 0; step < N; step++)
    if (nondet_int()) {
      if (ring.count < 4) put(&ring, sent++);
    } else if (ring.count > 0)
      assert(take(&ring) == received++);
}
