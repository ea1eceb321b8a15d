// with:
// with: --target i386
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

// expect: unsafe invalid-access
// says: line[0]
void line_begins_with_a_zero_byte(void) {
  char line[8];
  if (fgets(line, sizeof line, stdin)) line[strlen(line) - 1] = 0; // here
}

// expect: unsafe assertion
void word_begins_with_a_zero_byte(void) {
  char word[4];
  if (scanf("%3s", word) == 1) assert(word[0]); // here
}

// expect: safe
void the_end_is_for_good(void) {
  char line[4];
  int n;
  if (getchar() == EOF) assert(getc(stdin) == EOF && !fgets(line, 4, stdin) && scanf("%d", &n) == EOF && feof(stdin));
  if (scanf("%d", &n) == EOF) assert(fgetc(stdin) == EOF);
  if (!fgets(line, 4, stdin)) assert(scanf(" %c", line) == EOF && !ferror(stdin));
}

// expect: unsafe assertion
void a_terminal_goes_on_after_the_end(void) {
  if (getchar() != EOF) return;
  clearerr(stdin);
  assert(getchar() == EOF); // here
}

// expect: safe
void the_end_is_not_met_ahead_of_time(void) {
  int n;
  assert(!feof(stdin));
  if (getchar() != EOF) assert(!feof(stdin));
  if (scanf("%d", &n) == 1 && !feof(stdin)) assert(getchar() != EOF);
}

// expect: unsafe assertion
void a_number_may_meet_the_end(void) {
  int n;
  if (scanf("%d", &n) == 1) assert(!feof(stdin)); // here
}

// expect: safe
void what_stops_a_conversion_is_still_there(void) {
  char word[3];
  int n;
  if (scanf("%d", &n) != EOF) assert(!isdigit(getchar()));
  if (scanf("%*[^\n]") == 0) assert(scanf("%c", word) == EOF || word[0] == '\n');
  if (scanf("%2[a-c]", word) == 0) assert(scanf("%2[ab]", word) == 0 && getchar() != 'c');
  if (scanf(" %c", word) == 1) assert(!isspace(word[0]));
  if (scanf(",%d", &n) == 0 && scanf("%*s") == 0) assert(scanf("%2[a-z]", word) != 1);
}

// expect: unsafe assertion
void a_failed_number_may_have_taken_a_sign(void) {
  int n;
  if (scanf("%d", &n) == 0) assert(scanf("%d", &n) != 1); // here
}

// expect: safe
void sets_and_widths(void) {
  char line[4];
  int day;
  unsigned digit;
  if (scanf("%3[^\n]", line) == 1) assert(strlen(line) <= 3 && !strchr(line, '\n'));
  if (scanf("%1[]a-]", line) == 1) assert(strchr("]a-", line[0]) && line[0] && !line[1]);
  if (scanf("%2d", &day) == 1) assert(day >= -9 && day <= 99);
  if (scanf("%*d %1x%*c", &digit) == 1) assert(digit < 16);
}

// expect: unsafe assertion
// says: -9
void a_width_allows_a_sign(void) {
  int day;
  if (scanf("%2d", &day) == 1) assert(day > -9); // here
}

// expect: unsafe assertion
// says: out of range
void a_number_may_be_out_of_range(void) {
  long n;
  if (scanf("%ld", &n) == 1) assert(errno != ERANGE); // here
}

// expect: safe
void a_number_in_range_leaves_errno(void) {
  int n;
  float x;
  if (scanf("%d %f", &n, &x) == 2 && n == 5 && x == 1) assert(errno == 0);
}

// expect: unsafe invalid-access
void set_of_any_length(void) {
  char line[4];
  scanf("%[^\n]", line); // here
}

// expect: unknown
void float_too_long_for_its_width(void) {
  float x;
  if (scanf("%2f", &x) == 1) assert(x != 1234.5f);
}

// expect: unsafe argument-type
// says: `%d` needs a pointer to an integer of 32 bits, but argument 2 is a pointer to a `double`
void integer_into_a_double(void) {
  double x;
  scanf("%d", &x); // here
}

struct item { double price; int count; } item;

// expect: unsafe argument-type
void float_into_a_first_member(void) { scanf("%f", &item.price); } // here

// expect: unsafe argument-type
void float_through_a_pointer(void) {
  int n, *p = &n;
  scanf("%f", p); // here
}

// expect: unsafe argument-type
// expect: unknown --checks assertion
void forgotten_ampersand(int n) { scanf("%d", n); } // here

// expect: safe
void arguments_that_fit(void) {
  union { double real; int whole; } either;
  struct item items[2];
  enum { RED } colour;
  unsigned short small;
  size_t size;
  scanf("%d %lf %d %u", &either.whole, &item.price, &item.count, &items[1].count);
  scanf("%d %hd %zu", &colour, &small, &size);
}
