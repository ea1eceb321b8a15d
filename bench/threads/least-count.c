// Two threads add N each with no lock, and can end at 2.
// run: N=5 bound=10 unsafe
// run: N=10 bound=10 unsafe
#include "../harness.h"
#include <pthread.h>

int count;

void *add(void *unused) {
  for (int i = 0; i < N; i++) count++;
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, add, 0);
  add(0);
  pthread_join(other, 0);
  assert(count > 2);
}
