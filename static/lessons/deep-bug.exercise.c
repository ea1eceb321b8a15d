#include <stdbool.h>

int nondet_int(void);

bool reads_on(int key, int length) {
  // begin answer
  return key != '\n';
  // end answer
}

int main(void) {
  char line[10];
  int length = 0;
  int key = nondet_int();
  while (reads_on(key, length)) {
    line[length++] = key;
    key = nondet_int();
  }
  line[length] = 0;
}
