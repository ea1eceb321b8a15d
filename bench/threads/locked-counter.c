// Three threads add to a counter under a mutex.
// run: N=2 bound=4 safe
// run: N=4 bound=4 safe
#include "../harness.h"
#include <pthread.h>

int count;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *add(void *unused) {
  for (int i = 0; i < N; i++) {
    pthread_mutex_lock(&lock);
    count++;
    pthread_mutex_unlock(&lock);
  }
  return 0;
}

int main(void) {
  pthread_t a, b;
  pthread_create(&a, 0, add, 0);
  pthread_create(&b, 0, add, 0);
  add(0);
  pthread_join(a, 0);
  pthread_join(b, 0);
  assert(count == 3 * N);
}
