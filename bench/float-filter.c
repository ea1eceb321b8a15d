// A low-pass filter's output stays in the range of its input.
// run: N=2 bound=2 safe
// run: N=5 bound=5 safe
#include "harness.h"

int main(void) {
  float output = 0;
  for (int i = 0; i < N; i++) {
    float sample = nondet_float();
    assume(sample >= -1 && sample <= 1);
    output = output * 0.5f + sample * 0.5f;
    assert(output >= -1 && output <= 1);
  }
}
