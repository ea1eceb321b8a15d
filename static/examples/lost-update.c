// Two threads each add one, and an update gets lost.
// In the Trace tab you can be the scheduler yourself.
#include <assert.h>
#include <pthread.h>

int count;

void *add(void *unused) {
  int seen = count;
  count = seen + 1;
  return 0;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, 0, add, 0);
  pthread_create(&second, 0, add, 0);
  pthread_join(first, 0);
  pthread_join(second, 0);
  assert(count == 2);
}
