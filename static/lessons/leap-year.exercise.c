#include <assert.h>

int nondet_int(void);
void assume(int condition);

int length(int year) {
  return year % 4 == 0 ? 366 : 365;
}

int days_from_2000(int year) {
  int n = year - 2000;
  return 365 * n + (n + 3) / 4;
}

int main(void) {
  const int first = nondet_int();
  const int count = nondet_int();
  assume(2000 <= first && first <= 2015);
  assume(1 <= count && count <= 1000);
  int day = count, year = first;
  // begin answer
  while (day > 365) {
    if (day > length(year)) {
      day -= length(year);
      year++;
    }
  }
  // end answer
  assert(1 <= day && day <= length(year));
  assert(days_from_2000(year) + day ==
         days_from_2000(first) + count);
}
