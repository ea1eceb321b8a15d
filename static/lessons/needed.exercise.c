#include <assert.h>

int nondet_int(void);
void assume(int condition);

int main(void) {
  const int from = nondet_int(), to = nondet_int();
  const int size = nondet_int();
  char cells[8];
  // begin answer
  assume(from >= 0); assume(from != 3); assume(to != 5);
  assume(from <= to); assume(to < size); assume(size > 1);
  assume(size <= 8);
  // end answer
  cells[from] = cells[to] = 0;
}
