#include <assert.h>
#include <pthread.h>

int result, done;

void *work(void *unused) {
  result = 42;
  done = 1;
  return 0;
}

int main(void) {
  pthread_t worker;
  pthread_create(&worker, 0, work, 0);
  if (done) assert(result == 42);
  pthread_join(worker, 0);
}
