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

// expect: unsafe argument-type
// says: asks for an integer of 32 bits, but the argument is a `double`
void integer_for_a_double(void) { total("i", 1.5); }

// expect: unsafe argument-type
void double_for_an_integer(void) { total("d", 1); }

// expect: unsafe argument-type
void narrow_for_wide(void) { total("l", 1); }

// expect: unsafe argument-type
void zero_for_a_pointer(void) { total("p", 0); }

// expect: unsafe argument-type
void in_the_wrong_order(void) { total("id", 1.5, 1); }

// expect: unsafe argument-type
void integer_for_a_struct(void) { total("s", 1); }

// expect: safe
void a_sign_is_no_misfit(void) { assert(total("i", 5u) == 5); }

// expect: safe --unwind 11
void more_floats_than_fit_in_registers(void) {
  assert(total("ddddddddidd", 1., 1., 1., 1., 1., 1., 1., 1., 2, 3., 4.) == 17);
}

struct aligned { _Alignas(16) long long value; };
struct very_aligned { _Alignas(32) long long value; };
struct mixed { double real; int whole; };

static void take_odd_ones(int rounds, ...) {
  va_list list;
  va_start(list, rounds);
  for (int i = 0; i < rounds; i++) {
    assert(va_arg(list, int) == 1 && va_arg(list, struct aligned).value == 2);
    assert(va_arg(list, struct very_aligned).value == 3 && va_arg(list, struct mixed).whole == 4);
#ifdef __SIZEOF_INT128__
    assert(va_arg(list, __int128) == (__int128)5 << 64);
#endif
  }
  va_end(list);
}

#ifdef __SIZEOF_INT128__
#define ODD_ONES 1, (struct aligned){2}, (struct very_aligned){3}, (struct mixed){0, 4}, (__int128)5 << 64
#else
#define ODD_ONES 1, (struct aligned){2}, (struct very_aligned){3}, (struct mixed){0, 4}
#endif

// expect: safe
void wide_and_aligned(void) { take_odd_ones(2, ODD_ONES, ODD_ONES); }
