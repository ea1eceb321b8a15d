#include <assert.h>

#define N 7
char nondet_char(void);
void assume(int condition);

int find(char *a, char key) {
  int low = 0, high = N;
  while (low < high) {
    int mid = low + (high - low) / 2;
    if (a[mid] < key) low = mid + 1;
    else high = mid;
  }
  return low;
}

int main(void) {
  char a[N], key = nondet_char(); // a has any contents
  int at = find(a, key);
  assert(at == N || a[at] >= key);
  assert(at == 0 || a[at - 1] < key);
}
