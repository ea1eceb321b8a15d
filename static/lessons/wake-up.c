#include <assert.h>
#include <pthread.h>

pthread_mutex_t lock;
pthread_cond_t changed;
int ready;

void *prepare(void *unused) {
  pthread_mutex_lock(&lock);
  ready = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&lock);
  return 0;
}

int main(void) {
  pthread_t cook;
  pthread_create(&cook, 0, prepare, 0);
  pthread_mutex_lock(&lock);
  pthread_cond_wait(&changed, &lock);
  pthread_mutex_unlock(&lock);
}
