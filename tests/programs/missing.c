// Functions and variables that the program does not define.
#include <assert.h>
#include <stdlib.h>

struct reading { long values[4]; };
struct holder { long padding[3]; int *target; };

int read_sensor(void), length_of(const char *), start(void), weigh(struct holder);
struct reading read_all(int), read_into(int *);
void fill(char *, int);
_Noreturn void die(int);
extern const int table[];
extern struct { int count, cells[]; } vector;
extern int __CPROVER_rounding_mode;

// expect: unknown
// says: `fill`, which `forgotten_file` calls
// says: {"function":"fill","kind":"stub"}
// expect: safe --stub fill
// expect: safe --stub all
// expect: unknown --stub start
void forgotten_file(void) {
  char name[4];
  fill(name, 40); // here
}

// expect: unknown
// says: did you mean `printf`?
void misspelled(void) { prinft("hello"); } // here

// expect: unknown
// says: did you mean `malloc`?
void misspelled_allocation(void) {
  int *cell = maloc(4); // here
  *cell = 1;
}

// expect: unknown
// expect: safe --stub read_sensor
int an_input_proves_nothing(void) { return read_sensor() % 10; } // here

// expect: unsafe division-by-zero
int an_input_shows_a_bug(void) { return 100 / read_sensor(); } // here

// expect: unsafe assertion
void a_large_input_shows_a_bug(void) { assert(read_all(1).values[3] != 7); } // here

// expect: unknown
int a_pointer_makes_it_no_input(void) { return 100 / length_of("word"); } // here

// expect: unknown
void nor_is_it_one_with_a_large_result(void) {
  int cell = 0;
  read_into(&cell); // here
  assert(cell);
}

// expect: unknown
void nor_with_a_pointer_in_a_struct(void) {
  int cell = 0, weight = weigh((struct holder){.target = &cell}); // here
  assert(cell > weight);
}

int started;

// expect: unknown
void nor_if_its_result_is_dropped(void) {
  start(); // here
  assert(started);
}

// expect: unknown
void through_a_pointer(void) {
  void (*action)(char *, int) = fill;
  action(NULL, 0); // here
}

// expect: unknown --unwind 2
void no_bound_hides_it(unsigned rounds) {
  while (rounds-- > 0) fill(NULL, 0); // here
}

// expect: unsafe division-by-zero
void a_bug_before_it_counts(int n) {
  n = 1 / n; // here
  fill(NULL, n);
}

// expect: safe
void out_of_reach(unsigned char n) {
  if (n > 255) fill(NULL, n);
}

// expect: unknown
// expect: unknown --stub all
// expect: safe --stub die
void a_panic_is_no_stub(int n) {
  if (n == 3) die(n); // here
}

// expect: unknown --stub all
// expect: safe --stub system
void a_library_function_is_stubbed_by_name(void) { system("true"); } // here

// expect: unknown
// says: whose size is not declared
int array_of_unknown_size(void) { return table[1]; } // here

// expect: unknown
int flexible_member_of_unknown_size(void) { return vector.cells[2]; } // here

// expect: unknown
void a_checkers_variable(void) { __CPROVER_rounding_mode = 3; } // here

// expect: unsafe assertion --stub all
void a_checkers_label(void) {
__CPROVER_ASYNC_1: started = 1;
  assert(started); // here
}

// expect: safe
void a_label_that_only_hides(void) {
__CPROVER_HIDE: started = 1;
}
