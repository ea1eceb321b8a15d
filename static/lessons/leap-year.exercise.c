#include <assert.h>

int nondet_int(void);
void assume(int condition);

int length(int year) { return year % 4 == 0 ? 366 : 365; }

int main(void) {
  const int count = nondet_int();
  assume(1 <= count && count <= 1000);
  int day = count, year = 2007;
  // begin answer
  while (day > 365) {
    if (day > length(year)) {
      day -= length(year);
      year++;
    }
  }
  // end answer
  assert(year == 2007 + (count > 365) + (count > 731));
  assert(1 <= day && day <= length(year));
}
