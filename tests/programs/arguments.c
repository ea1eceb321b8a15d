// `main` may get as many arguments as Linux allows.
#include <assert.h>
#include <string.h>

// expect: unsafe invalid-access
int main(int argc, char **argv) {
  unsigned any;
  assert(any >= argc || argv[any] != NULL);
  char *copy[2000];
  memcpy(copy, argv, argc * sizeof *argv); // here
}
