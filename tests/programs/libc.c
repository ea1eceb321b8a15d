// with:
// with: --target i386
#include <assert.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// expect: safe --unwind 0
void literal_needs_no_bound(void) { assert(strlen("a text of more than ten bytes") == 29); }

// expect: unsafe invalid-access
size_t no_terminator(void) {
  char text[3];
  strncpy(text, "abc", sizeof text);
  return strlen(text); // here
}

// expect: unsafe invalid-access
void no_room_for_the_terminator(void) {
  char *copy = malloc(strlen("word"));
  strcpy(copy, "word"); // here
}

// expect: safe
void joining(void) {
  char text[8] = "ab";
  strncat(strcat(text, "cd"), "efgh", 2);
  assert(strcmp(text, "abcdef") == 0 && strcmp(text, "abd") < 0 && strncmp(text, "abd", 2) == 0);
  assert(strcmp("\x80", "a") > 0 && memcmp(text, "abce", 4) < 0 && strcasecmp("MiXed", "mIxED") == 0);
}

// expect: unsafe assertion
void comparison_is_not_just_a_sign(char letter) {
  char text[2] = {letter};
  if (letter > 'a') assert(strcmp(text, "a") == 1); // here
}

// expect: safe
void comparison_is_a_difference_of_bytes(unsigned char a, unsigned char b) {
  char left[2] = {a}, right[2] = {b};
  assert(-strcmp(left, right) == b - a && memcmp(left, right, 2) == a - b && strncmp(left, right, 1) == a - b);
}

// expect: safe
void compilers_compare_literals_themselves(void) { assert(strcmp("c", "a") == 1); }

// expect: unsafe overlap
void copy_to_itself(void) {
  char text[4] = "a";
  strcpy(text, text); // here
}

// expect: unsafe overlap
void append_nothing_to_itself(void) {
  char text[4] = "";
  strcat(text, text); // here
}

// expect: unsafe overlap
void append_a_part_of_itself(void) {
  char text[16] = "abcdef";
  strncat(text, text + 1, 2); // here
}

// expect: unsafe overlap
void padding_covers_the_source(void) {
  char text[16] = "      ab";
  strncpy(text, text + 6, sizeof text); // here
}

// expect: safe
void neighbours_do_not_overlap(void) {
  char text[16] = "a\0\0\0bc";
  strcat(text, text + 4);
  strncpy(text + 8, text, 6);
  strncat(text + 8, text + 4, 1);
  assert(!strcmp(text + 8, "abcb"));
}

// expect: safe
void searching(void) {
  const char *text = "key=a=b";
  assert(strchr(text, '=') == text + 3 && strrchr(text, '=') == text + 5 && strchr(text, 0) == text + 7);
  assert(strstr(text, "a=") == text + 4 && !strstr(text, "bb") && strstr(text, "") == text);
  assert(strspn(text, "yek") == 3 && strcspn(text, "ab") == 4 && strpbrk(text, "ba") == text + 4);
  assert(memchr(text, 'y', 3) == text + 2 && !memchr(text, 'y', 2));
}

// expect: safe
void tokens(void) {
  char *line = strdup(",a,,bc");
  if (!line) return;
  assert(!strcmp(strtok(line, ","), "a") && !strcmp(strtok(NULL, ","), "bc") && !strtok(NULL, ","));
  free(line);
}

// expect: safe
void characters(unsigned char c) {
  assert(!isdigit(c) == !(c >= '0' && c <= '9'));
  assert(!isalnum(c) == !(isalpha(c) || isdigit(c)) && !isgraph(c) == !(isalnum(c) || ispunct(c)));
  assert(!isspace(c) == !(c == ' ' || (c >= 9 && c <= 13)));
  assert(islower(c) ? toupper(c) == c - 32 && tolower(toupper(c)) == c : toupper(c) == c);
}

// expect: unsafe invalid-access
// says: from -128 to 255
int class_of_any_number(int n) { return isalpha(n) != 0; } // here

// expect: safe
void classes_as_the_libraries_give_them(signed char c, int n) {
  int letter = isalpha(c);
  assert(letter == 0 || letter == 1 || letter == 1024);
  assert(letter == isalpha(c) && tolower(c) == tolower(c) && !isspace(EOF));
  if (n > 255) assert(toupper(n) == n && !isascii(n));
}

// expect: unsafe assertion
// says: libc.is_glibc
void a_class_need_not_be_one(void) { assert(isdigit('7') == 1); } // here

// expect: unsafe assertion
void glibc_makes_a_negative_character_unsigned(signed char c) {
  if (c < 0) assert(tolower(c) == c); // here
}

// expect: unsafe signed-overflow
// says: n = -2147483648
int magnitude(int n) { return abs(n); } // here

// expect: safe
void inputs_in_range(void) {
  int c = getchar();
  assert(c >= EOF && c < 256 && rand() >= 0 && time(NULL) >= 0);
}

// expect: unsafe division-by-zero
int read_a_divisor(void) {
  int divisor = 1;
  scanf("%d", &divisor);
  return 60 / divisor; // here
}

// expect: safe
void failed_scan_stores_nothing(void) {
  int n = 4;
  if (scanf("%d", &n) != 1) assert(n == 4);
}

// expect: unsafe invalid-access
void word_of_any_length(void) {
  char word[4];
  scanf("%s", word); // here
}

// expect: safe
void word_and_line_that_fit(void) {
  char word[4];
  if (scanf("%3s", word) == 1) assert(strlen(word) <= 3);
  if (fgets(word, sizeof word, stdin)) puts(word);
}

// expect: unsafe invalid-access
void printing_reads_its_strings(void) {
  char *text = strdup("gone");
  free(text);
  fprintf(stderr, "%d %s\n", 1, text); // here
}

static int stage;
static void runs_last(void) { assert(stage != 1); }
static void runs_first(void) { stage = 1; }

// expect: unsafe assertion
// says: runs_last
void exit_handlers(void) {
  atexit(runs_last);
  atexit(runs_first);
  exit(0);
}
