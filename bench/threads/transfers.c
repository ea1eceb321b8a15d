// Two clerks move arbitrary sums between accounts, while an auditor adds them up.
// run: N=1 bound=4 safe
// run: N=2 bound=4 safe
#include "../harness.h"
#include <pthread.h>

unsigned char savings = 100, current = 50;
pthread_mutex_t bank = PTHREAD_MUTEX_INITIALIZER;

void *clerk(void *unused) {
  for (int i = 0; i < N; i++) {
    unsigned char sum = nondet_int();
    pthread_mutex_lock(&bank);
    if (sum <= savings) savings -= sum, current += sum;
    else if (sum <= current) current -= sum, savings += sum;
    pthread_mutex_unlock(&bank);
  }
  return 0;
}

int main(void) {
  pthread_t a, b;
  pthread_create(&a, 0, clerk, 0);
  pthread_create(&b, 0, clerk, 0);
  pthread_mutex_lock(&bank);
  assert(savings + current == 150);
  pthread_mutex_unlock(&bank);
}
