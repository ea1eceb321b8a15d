// Peterson's lock, taken N times by each thread. Waiting is an assumption, since CBMC would need a bound for the loop.
// run: N=2 bound=6 safe
// run: N=6 bound=6 safe
#include "../harness.h"
#include <pthread.h>

int wants[2], turn, inside;

void take_turns(int self) {
  for (int i = 0; i < N; i++) {
    wants[self] = 1;
    turn = !self;
    __CPROVER_assume(!wants[!self] || turn == self);
    inside++;
    assert(inside == 1);
    inside--;
    wants[self] = 0;
  }
}

void *second(void *unused) {
  take_turns(1);
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, second, 0);
  take_turns(0);
}
