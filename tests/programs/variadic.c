// with:
// with: --target i386
// with: --target wasm32
#include <assert.h>
#include <stdarg.h>

struct triple { long a, b, c; };

static long long total(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  long long sum = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'i') sum += va_arg(copy, int);
    if (*kinds == 'l') sum += va_arg(copy, long long);
    if (*kinds == 'd') sum += (long long)va_arg(copy, double);
    if (*kinds == 'p') sum += *va_arg(copy, int *);
    if (*kinds == 's') sum += va_arg(copy, struct triple).c;
  }
  va_end(copy);
  va_end(list);
  return sum;
}

// expect: safe
void mixed(int n) {
  int four = 4;
  assert(total("ildps", n, 1ll << 40, 2.5, &four, (struct triple){0, 0, 8}) == n + (1ll << 40) + 14);
}

// expect: safe
void more_than_fit_in_registers(void) { assert(total("iiiiiiii", 1, 2, 3, 4, 5, 6, 7, 8) == 36); }

// expect: unsafe invalid-access
void too_few(void) { total("ii", 1); }
