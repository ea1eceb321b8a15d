int nondet_int(void);

int main(void) {
  char line[10];
  int length = 0;
  int key = nondet_int();
  while (key != '\n') {
    line[length] = key;
    length++;
    key = nondet_int();
  }
}
