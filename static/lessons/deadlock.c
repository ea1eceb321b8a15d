#include <pthread.h>

pthread_mutex_t forks[3];

void *dine(void *seat) {
  long left = (long)seat, right = (left + 1) % 3;
  pthread_mutex_lock(&forks[left]);
  pthread_mutex_lock(&forks[right]);
  pthread_mutex_unlock(&forks[right]);
  pthread_mutex_unlock(&forks[left]);
  return 0;
}

int main(void) {
  pthread_t guests[2];
  for (long i = 0; i < 2; i++)
    pthread_create(&guests[i], 0, dine, (void *)(i + 1));
  dine(0);
  for (int i = 0; i < 2; i++) pthread_join(guests[i], 0);
}
