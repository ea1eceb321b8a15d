#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

void between(void) {
  // begin answer

  // end answer
}

int raised[2], saw[2];

void *look(void *who) {
  int self = (long)who;
  raised[self] = 1;
  between();
  saw[self] = raised[1 - self];
  return 0;
}

int main(void) {
  pthread_t second;
  pthread_create(&second, 0, look, (void *)1);
  look(0);
  pthread_join(second, 0);
  assert(saw[0] || saw[1]);
}
