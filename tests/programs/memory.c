// with:
// with: --target i386
// with: --target powerpc64
#include <assert.h>
#include <stdint.h>
#include <string.h>

struct record { int values[3]; int after; };
struct record shared;
int large[1000000];

// expect: unsafe invalid-access
// says: index = 4
int one_past_the_end(unsigned index) {
  int cells[4] = {0};
  return index <= 4 ? cells[index] : 0; // here
}

// expect: unsafe invalid-access
void member_array(unsigned index) {
  struct record local;
  if (index < 4) local.values[index] = 1; // here
}

// expect: unsafe invalid-access
int member_array_of_a_global(unsigned index) { return index < 4 ? shared.values[index] : 0; } // here

// expect: unsafe invalid-access
int constant_index_into_a_global(void) { return shared.values[3]; } // here

// expect: unsafe invalid-access
int row_of_a_matrix(unsigned column) {
  int matrix[2][2] = {{1, 2}, {3, 4}};
  return column < 3 ? matrix[0][column] : 0; // here
}

// expect: safe
void forming_a_pointer_is_no_fault(void) {
  int cells[2] = {1, 2}, *end = cells + 2, total = 0;
  for (int *cell = cells; cell != end; cell++) total += *cell;
  assert(total == 3 && end - cells == 2);
}

// expect: unsafe invalid-access
int after_its_scope(void) {
  int *pointer;
  { int inner = 1; pointer = &inner; }
  return *pointer; // here
}

static int *escape(int value) { int *address = &value; return address; }

// expect: unsafe invalid-access
int after_its_function(void) { return *escape(1); } // here

// expect: unsafe invalid-access
void literal_is_constant(void) {
  char *text = "fixed";
  text[0] = 'F'; // here
}

// expect: unsafe invalid-access
int uninitialised_pointer(void) {
  int *pointer;
  return *pointer; // here
}

// expect: safe
void aliasing(unsigned i, unsigned j) {
  int cells[5] = {0};
  cells[i % 4] = 1;
  cells[j % 4] = 2;
  assert(cells[i % 4] == (i % 4 == j % 4 ? 2 : 1) && cells[4] == 0);
}

// expect: safe
void large_global(unsigned index) {
  if (index < 1000000) assert(large[index] == 0);
}

// expect: safe
void byte_order(uint32_t word) {
  union { uint32_t word; uint8_t bytes[4]; } view = {word};
  assert(view.bytes[__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 3 : 0] == (word & 255));
}

// expect: safe
void bit_fields(int value) {
  struct { unsigned low : 3; int middle : 4; unsigned high : 9; } packed = {5, 0, 300};
  packed.middle = value;
  assert(packed.low == 5 && packed.high == 300 && packed.middle >= -8 && (packed.middle & 15) == (value & 15));
}

struct big { long parts[5]; };
static struct big bumped(struct big copy) { copy.parts[4] = 1; return copy; }

// expect: safe
void struct_by_value(long first) {
  struct big original = {{first}}, result = bumped(original);
  assert(original.parts[4] == 0 && result.parts[4] == 1 && result.parts[0] == first);
}

// expect: safe
void variable_length(unsigned char length) {
  int cells[length + 1];
  cells[length] = 3;
  assert(cells[length] == 3 && sizeof cells == (length + 1) * sizeof(int));
}

// expect: unsafe invalid-access
void variable_length_overrun(unsigned char length) {
  int cells[length + 1];
  cells[length + 1] = 3; // here
}

// expect: safe
void tagged_pointer(void) {
  int target = 8;
  uintptr_t tagged = (uintptr_t)&target | 1;
  assert(*(int *)(tagged & ~(uintptr_t)1) == 8);
}

// expect: safe
void pointer_survives_a_copy(void) {
  int target = 8, *from = &target, *to;
  memcpy(&to, &from, sizeof to);
  assert(*to == 8);
}

// expect: safe --unwind 0
void set_of_any_length(unsigned char length, unsigned char index) {
  char bytes[256] = {0};
  memset(bytes, 7, length);
  assert(bytes[index] == (index < length ? 7 : 0));
}

// expect: unsafe overlap
// expect: safe --checks -overlap
void overlapping_copy(void) {
  char bytes[4] = {1, 2, 3, 4};
  memcpy(bytes + 1, bytes, 3); // here
  assert(bytes[3] == 3);
}

// expect: unsafe invalid-access
// says: length = 9
void copy_too_long(unsigned length) {
  char from[16] = {0}, to[8];
  if (length < 10) memmove(to, from, length); // here
}

// expect: unsafe invalid-access
// says: element 2
void struct_assigned_past_a_member_array(unsigned index) {
  struct { struct record rows[2], spare; } table;
  if (index < 3) table.rows[index] = shared; // here
}

struct big nondet_big(void);
struct view { char *bytes; long bounds[4]; } nondet_view(void);

// expect: unsafe assertion
void large_result_is_an_input(void) {
  struct big *cell = &(struct big){{0}};
  long first = 0;
  for (int round = 0; round < 2; round++) {
    *cell = nondet_big();
    assert(round == 0 || cell->parts[1] == first); // here
    first = cell->parts[1];
  }
}

// expect: unknown
char pointer_in_a_large_result(void) {
  struct view view = nondet_view();
  return view.bytes ? *view.bytes : 0; // here
}
