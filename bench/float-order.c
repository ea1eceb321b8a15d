// Adding N floats forwards and backwards can give different sums.
// run: N=4 bound=4 unsafe
// run: N=12 bound=12 unsafe
#include "harness.h"

int main(void) {
  float values[N], forwards = 0, backwards = 0;
  for (int i = 0; i < N; i++) {
    values[i] = nondet_float();
    assume(values[i] >= 1 && values[i] <= 100);
  }
  for (int i = 0; i < N; i++) {
    forwards += values[i];
    backwards += values[N - 1 - i];
  }
  assert(forwards == backwards);
}
