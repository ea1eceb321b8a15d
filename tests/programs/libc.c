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
void only_the_sign_is_promised(void) { assert(strcmp("b", "a") == 1); } // here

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
