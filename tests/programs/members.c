// with:
// with: --target i386
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct student { char name[4], town[6]; int mark; } global, table[2];
char rows[2][4];

// expect: unsafe invalid-access
// says: writes past the end of the member array
void copy_runs_into_the_next(void) {
  struct student it;
  strcpy(it.name, "Anna"); // here
}

// expect: unsafe invalid-access
void first_member_of_a_global(void) { strcpy(global.name, "Anna"); } // here

// expect: unsafe invalid-access
void inside_a_member_of_a_global(void) { strcpy(table[1].town + 2, "Bonn"); } // here

// expect: unsafe invalid-access
// says: at = 3
void from_a_chosen_offset(int at) {
  struct student it;
  if (at >= 0 && at < 4) strcpy(&it.name[at], "a"); // here
}

// expect: unsafe invalid-access
void row_runs_into_the_next(void) { strcpy(rows[0], "Anna"); } // here

// expect: unsafe invalid-access
void append_runs_over(void) {
  struct student it = {"An"};
  strncat(it.name, "nabel", 2); // here
}

// expect: unsafe invalid-access
void padding_runs_over(void) { strncpy(global.town, "a", 7); } // here

// expect: unsafe invalid-access
// says: reads past the end of the member array
void printing_a_full_member(void) {
  struct student it = {"Anna"};
  printf("%s\n", it.name); // here
}

// expect: unsafe invalid-access
int comparing_a_full_member(void) {
  struct student it = {"Anna"};
  return strcmp("Anna", it.name); // here
}

// expect: unsafe invalid-access
void word_runs_over(void) { scanf("%4s", global.name); } // here

// expect: unsafe invalid-access
void line_runs_over(void) { fgets(global.name, 6, stdin); } // here

// expect: safe
void all_of_these_fit(void) {
  struct student it = {"Anna", "Bonn"};
  printf("%.4s %s\n", it.name, it.town);
  assert(strnlen(it.name, 4) == 4 && !strncmp(it.name, "Annabel", 4) && strcmp(it.name, "Al"));
  strncpy(global.name, it.name, 4);
  strcat(strcpy(global.town, it.town), "!");
  strncat(it.town, it.name, 1);
  fgets(it.name, sizeof it.name, stdin);
  scanf("%5s %4c", table[1].town, rows[1]);
  memset(it.name, 0, sizeof it);
  memcpy(global.name, it.name, sizeof it);
}

union { char small[2], large[8]; } either = {"a"};
char mostly_zero[100] = {1, 2};

// expect: safe
void arrays_that_are_not_bounded_by_a_member(void) {
  struct { int length; char text[]; } *flexible = malloc(16);
  struct { int length; char text[1]; } *old_style = malloc(16);
  if (flexible) strcpy(flexible->text, "Annabel");
  if (old_style) strcpy(old_style->text, "Annabel");
  strcpy(either.large, "Annabel");
  strcpy(mostly_zero + 1, "Annabel");
  struct student it;
  strcpy((char *)&it, "Annabel");
}
