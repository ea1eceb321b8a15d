#include <assert.h>

int nondet_int(void);

int main(void) {
  char line[10];
  int length = 0;
  int key = nondet_int();
  // begin answer
  while (key != '\n')
  // end answer
  {
    line[length++] = key;
    key = nondet_int();
  }
  line[length] = 0;
}
