// One thread puts inputs into a ring and another takes them out, with no lock.
// run: N=4 bound=8 safe
// run: N=8 bound=8 safe
#include "../harness.h"
#include <pthread.h>

int sent[N], slots[2];
unsigned head, tail;

void *produce(void *unused) {
  for (int i = 0; i < N; i++) {
    __CPROVER_assume(head - tail < 2);
    slots[head % 2] = sent[i];
    head++;
  }
  return 0;
}

int main(void) {
  pthread_t producer;
  for (int i = 0; i < N; i++) sent[i] = nondet_int();
  pthread_create(&producer, 0, produce, 0);
  for (int i = 0; i < N; i++) {
    __CPROVER_assume(head != tail);
    assert(slots[tail % 2] == sent[i]);
    tail++;
  }
}
