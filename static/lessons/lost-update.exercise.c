#include <assert.h>
#include <pthread.h>

int count;

void *add(void *unused) {
  for (int i = 0; i < 3; i++) {
    int seen = count;
    count = seen + 1;
  }
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, add, 0);
  add(0);
  pthread_join(other, 0);
  assert(count == 6);
}
