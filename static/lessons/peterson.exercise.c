#include <assert.h>
#include <pthread.h>

int wants[2], last;

void enter(const int self) {
  // begin answer
  wants[self] = 1;
  while (wants[1 - self] && last != self);
  // end answer
}

int inside;

void *work(void *who) {
  enter((long)who);
  inside++;
  assert(inside == 1);
  inside--;
  wants[(long)who] = 0;
  return 0;
}

int main(void) {
  pthread_t second;
  pthread_create(&second, 0, work, (void *)1);
  work(0); pthread_join(second, 0);
}
