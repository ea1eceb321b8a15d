#include <assert.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

static void *work(void *argument) { return argument; }

// expect: unknown
// says: `pthread_cancel`
void a_thread_function_with_no_model(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_cancel(thread); // here
}

// expect: unknown
// says: assembly
void assembly(void) { __asm__("nop"); } // here

// expect: unknown
// says: `erf`
void standard_function_is_no_input(double x) { assert(erf(x) < 2); } // here

// expect: unknown
long double extended(long double x) { return x * 3; } // here

// expect: unknown
// says: harness
int pointer_argument(int *pointer) { return pointer ? *pointer : 0; } // here

// expect: safe
void out_of_reach(unsigned char n) {
  if (n > 255) system("true");
}

// expect: unsafe division-by-zero
int a_bug_comes_first(int n) {
  if (n > 0) system("true");
  return 5 / n; // here
}
