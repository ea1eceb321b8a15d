#include <assert.h>
#include <pthread.h>

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void before(void) {
  // begin answer

  // end answer
}

void after(void) {
  // begin answer

  // end answer
}

int visits;

void *visit(void *unused) {
  before();
  visits++;
  after();
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, visit, 0);
  visit(0);
  pthread_join(other, 0);
  assert(visits == 2);
}
