// with:
// with: --target wasm32
#include <assert.h>
#include <stddef.h>

static int order;
__attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { order = order * 10 + 1; }

// expect: unsafe invalid-access
// says: argc = 1
int main(int argc, char **argv) {
  assert(order == 12 && argc >= 1 && argv[0] != NULL && argv[argc] == NULL);
  return argv[1][0]; // here
}
