#include <assert.h>

int nondet_int(void);
void assume(int condition);

int main(void) {
  int day = nondet_int(), year = 2007;
  assume(1 <= day && day <= 1000);
  while (day > 365) {
    int before = day;
    if (year % 4 != 0) {
      day -= 365;
      year++;
    } else if (day > 366) {
      day -= 366;
      year++;
    }
  }
  return year;
}
