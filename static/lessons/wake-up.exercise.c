#include <assert.h>
#include <pthread.h>

pthread_mutex_t lock;
pthread_cond_t changed;
int arrived;

// Returns once three threads have called it.
void meet(void) {
  pthread_mutex_lock(&lock);
  arrived++;
  // begin answer
  if (arrived == 3) pthread_cond_signal(&changed);
  else pthread_cond_wait(&changed, &lock);
  // end answer
  pthread_mutex_unlock(&lock);
}

_Atomic int started;

void *guest(void *unused) {
  started++;
  meet();
  assert(started == 3);
  return 0;
}

int main(void) {
  pthread_t one, two;
  pthread_create(&one, 0, guest, 0);
  pthread_create(&two, 0, guest, 0);
  guest(0);
  pthread_join(one, 0), pthread_join(two, 0);
}
