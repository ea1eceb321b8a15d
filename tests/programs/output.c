// with:
// with: --target i386
#include <assert.h>
#include <errno.h>
#include <stdio.h>

// expect: unsafe invalid-access
int null_stream(void) { return fgetc(NULL); } // here

// expect: unsafe invalid-access
// says: as a stream
void array_for_a_stream(void) {
  char line[300] = "";
  fprintf((FILE *)line, "%d", 3); // here
}

// expect: safe
void streams_go_one_way(void) {
  char line[4];
  int n;
  assert(fgetc(stdout) == EOF && !fgets(line, 4, stderr) && fscanf(stdout, "%d", &n) == EOF && ferror(stdout));
  assert(fputc('a', stdin) == EOF && fprintf(stdin, "a") < 0 && fwrite("a", 1, 1, stdin) == 0 && ferror(stdin));
  clearerr(stdout);
  assert(!ferror(stdout) && ferror(stderr));
  fflush(NULL);
}

// expect: unsafe assertion
// says: printf() fails
void printing_may_fail(double x) {
  int count = printf("%f\n", x);
  assert(count != EOF); // here
}

// expect: unsafe assertion
void each_way_of_writing_may_fail(void) {
  assert(puts("a") >= 0 || putchar('a') >= 0 || fputs("a", stderr) >= 0 || fflush(stdout) == 0); // here
}

// expect: unsafe assertion
void a_write_may_be_short(void) { assert(fwrite("abcd", 1, 4, stdout) != 3); } // here

// expect: unsafe assertion
void the_stream_remembers_a_failure(void) {
  putchar('a');
  assert(!ferror(stdout)); // here
}

// expect: unsafe assertion
void errno_tells_why(void) {
  if (puts("a") < 0) assert(errno != EPIPE); // here
}

// expect: safe
void results_as_the_libraries_give_them(int n) {
  int count = puts("abc");
  assert(count == EOF || count == 0 || count == 4);
  if (putchar(n) == EOF) assert(errno && errno != ENOMEM && ferror(stdout));
  count = printf("%-4s|%.2s|%c|%+.3d|%x|%.0d|%*hhu", "ab", "cde", 'f', 7, 255, 0, -3, 257);
  assert(count == EOF || count == 22);
  count = printf("%d", n);
  assert(count == EOF || (count >= 1 && count <= 11 && (count == 1) == (n >= 0 && n < 10)));
}

// expect: unknown
int count_of_a_float(double x) { return 100 / printf("%f", x); } // here

// expect: unsafe argument-type
// says: `%.1f` needs a `double`, but argument 2 is an integer of 32 bits
// expect: unknown --checks invalid-access
void integer_for_a_float(void) { printf("%.1f for %s\n", 7 / 2, "Ann"); } // here

// expect: unsafe argument-type
// expect: safe --checks invalid-access
void wide_integer(long long n) { printf("%d\n", n); } // here

// expect: unsafe argument-type
// says: `%d` has no argument
void missing_argument(void) { printf("%d %d\n", 1); } // here

// expect: safe
void arguments_that_fit(char c, float x, long double y) {
  printf("%u %x %hhd %c %lf %Lg %zu %lld %p %*d 100%%\n", -1, c, 300, 65, x, y, sizeof c, 1ull, &c, 3, 4u, "spare");
}
