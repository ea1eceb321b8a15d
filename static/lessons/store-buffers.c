#include <assert.h>
#include <pthread.h>

int wants[2], turn, inside;

void *work(void *who) {
  int self = (long)who, other = 1 - self;
  wants[self] = 1;
  turn = other;
  while (wants[other] && turn == other);

  inside++;
  assert(inside == 1);
  inside--;

  wants[self] = 0;
  return 0;
}

int main(void) {
  pthread_t second;
  pthread_create(&second, 0, work, (void *)1);
  work(0);
  pthread_join(second, 0);
}
