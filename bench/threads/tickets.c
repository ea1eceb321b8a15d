// N threads draw a ticket, but count it only after they have let go of the mutex.
// run: N=3 bound=6 unsafe
// run: N=6 bound=6 unsafe
#include "../harness.h"
#include <pthread.h>

int next, owners[N];
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *draw(void *unused) {
  pthread_mutex_lock(&lock);
  int ticket = next;
  owners[ticket]++;
  assert(owners[ticket] < N);
  pthread_mutex_unlock(&lock);
  next = ticket + 1;
  return 0;
}

int main(void) {
  pthread_t threads[N];
  for (int i = 0; i < N; i++) pthread_create(&threads[i], 0, draw, 0);
}
