// Numbers as text, sorting, files, mathematics and jumps. tests/differential/libc.rs compares the values with glibc's.

#include <assert.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// expect: unsafe invalid-access
void sign_does_not_fit(signed char n) {
  char text[4];
  sprintf(text, "%d", n); // here
}

// expect: safe
void cut_to_size(unsigned char n) {
  char text[3];
  assert(snprintf(text, sizeof text, "%03x", n) == 3 && text[0] == '0' && text[2] == 0);
}

// expect: unknown
// says: the conversion `%f`
void float_as_text(void) {
  char text[400];
  sprintf(text, "%f", 1.5); // here
}

// expect: unsafe assertion
void reads_a_number(char first, char second) {
  char text[] = {first, second, 0};
  assert(atoi(text) != -7); // here
}

// expect: unsafe invalid-access
void word_too_long(void) {
  char word[4];
  sscanf(" four", "%s", word); // here
}

static int ascending(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

// expect: safe
void sorts_and_finds(char a, char b, char c) {
  char cells[] = {a, b, c};
  qsort(cells, 3, 1, ascending);
  assert(cells[0] <= cells[1] && cells[1] <= cells[2] && bsearch(&b, cells, 3, 1, ascending));
}

// expect: unsafe invalid-access
// says: fopen() fails
int file_may_be_missing(void) {
  return fgetc(fopen("notes", "r")); // here
}

// expect: unsafe invalid-access
void closed_twice(void) {
  FILE *file = fopen("notes", "r");
  if (!file) return;
  fclose(file);
  fclose(file); // here
}

// expect: safe
void a_file_stays_at_its_end(void) {
  FILE *file = fopen("notes", "r");
  if (file && fgetc(file) == EOF) assert(feof(file) && fgetc(file) == EOF && !feof(stdin));
}

// expect: safe
void reads_no_more_than_asked(void) {
  char buffer[5];
  long count = read(0, buffer, 4);
  if (count >= 0) buffer[count] = 0;
}

// expect: safe
void within_bounds(float x) {
  if (x >= 0 && x < 10) assert(cosf(x) <= 1 && expf(x) >= 1);
}

// expect: unknown
// says: no check fails when it is replayed
void beyond_what_the_bounds_show(double x) {
  if (x >= 2 && x <= 3) assert(exp(x) > 2);
}

static jmp_buf escape;

static void give_up(int code) { longjmp(escape, code); }

// expect: safe
void jump_gives_its_value(int code) {
  int result = setjmp(escape);
  if (result == 0) give_up(code);
  assert(result == (code ? code : 1));
}

static void set_and_return(void) { setjmp(escape); }

// expect: unsafe invalid-access
void jump_into_a_frame_that_has_gone(void) {
  set_and_return();
  longjmp(escape, 1); // here
}

int counter(void) { return 1; }

// expect: safe
// expect: unsafe assertion --stub counter
void body_or_stub(void) { assert(counter() == 1); }

struct node { int value; struct node *next; };

// expect: safe --pointer-inputs 1
// expect: unsafe assertion --pointer-inputs 2
void one_node(struct node *list) { assert(!list || !list->next); }

// expect: unsafe invalid-access --pointer-inputs 2
// says: list->next is null
int second(struct node *list) { return list ? list->next->value : 0; } // here

// expect: unsafe assertion --pointer-inputs 1
void may_be_one_object(int *a, int *b) {
  if (!a || !b) return;
  *a = 1, *b = 2;
  assert(*a == 1); // here
}

int total;

// expect: safe
// expect: unsafe assertion --globals-are-inputs
void begins_at_zero(void) { assert(total == 0); }
