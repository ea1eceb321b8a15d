#include <stdlib.h>

int main(void) {
  int *list = malloc(2 * sizeof *list);
  if (!list) return 1;
  list[0] = 7;

  list = realloc(list, 4 * sizeof *list);
  list[3] = list[0];
  free(list);
}
