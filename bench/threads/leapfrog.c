// Two threads add each other's number to their own, which grows fastest if they alternate.
// run: N=4 bound=12 safe
// run: N=6 bound=12 safe
#include "../harness.h"
#include <pthread.h>

unsigned left = 1, right = 1;

void *other_side(void *unused) {
  for (int i = 0; i < N; i++) right += left;
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, other_side, 0);
  for (int i = 0; i < N; i++) left += right;
  pthread_join(other, 0);
  unsigned a = 1, b = 1;
  for (int i = 0; i < N; i++) a += b, b += a;
  assert(left <= b && right <= b);
}
