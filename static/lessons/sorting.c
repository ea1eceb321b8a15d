#include <assert.h>

#define N 4

void sort(char *a) {
  for (int end = N - 1; end > 0; end--)
    for (int i = 0; i < end; i++)
      if (a[i] > a[i + 1]) {
        a[i] = a[i + 1];
        a[i + 1] = a[i];
      }
}

int main(void) {
  char a[N]; // uninitialised: any contents
  char first = a[0];
  sort(a);
  for (int i = 0; i + 1 < N; i++)
    assert(a[i] <= a[i + 1]);
}
