#include <assert.h>
#include <pthread.h>

int first_of(const int from, const int to) {
  // begin answer
  return from;
  // end answer
}

pthread_mutex_t locks[3];
int balances[3];

void *pay_the_next(void *account) {
  int from = (long)account, to = (from + 1) % 3;
  int first = first_of(from, to);
  assert(first == from || first == to);
  pthread_mutex_lock(&locks[first]);
  pthread_mutex_lock(&locks[from + to - first]);
  balances[from]--, balances[to]++;
  pthread_mutex_unlock(&locks[from]);
  pthread_mutex_unlock(&locks[to]);
  return 0;
}

int main(void) {
  pthread_t one, two;
  pthread_create(&one, 0, pay_the_next, (void *)1);
  pthread_create(&two, 0, pay_the_next, (void *)2);
  pay_the_next(0);
  pthread_join(one, 0), pthread_join(two, 0);
}
