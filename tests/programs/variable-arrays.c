// with:
// with: -O1
// with: --target i386
#include <stddef.h>

struct point { int x, y; };

// expect: unsafe invalid-access
// says: not positive
void length_zero(int n) {
  if (n < 0 || n > 4) return;
  int cells[n]; // here
  for (int i = 0; i < n; i++) cells[i] = i;
}

// expect: unsafe invalid-access
void length_negative(signed char n) {
  if (n == 0) return;
  char cells[n]; // here
  cells[0] = 1;
}

// expect: unsafe invalid-access
void size_zero(size_t n) {
  if (n > 4) return;
  char cells[2][n]; // here
}

// expect: unsafe invalid-access
size_t length_of_a_type(int n) { return n > 9 ? 0 : sizeof(int[n]); } // here

// expect: unsafe invalid-access
void column_past_its_row(void) {
  int n = 2, grid[n][n];
  grid[0][n] = 1; // here
}

// expect: unsafe invalid-access
int column_before_its_row(void) {
  int n = 2, grid[n][n];
  grid[0][1] = 1;
  return grid[1][-1]; // here
}

static int at(int n, int grid[n][n], int row, int column) { return grid[row][column]; }

// expect: unsafe invalid-access
int through_a_parameter(void) {
  int grid[2][2] = {0};
  return at(2, grid, 0, 2);
}

// expect: unsafe invalid-access
// says: outside its row
void middle_dimension(void) {
  int n = 2, cube[n][n][n];
  cube[0][2][0] = 1; // here
}

// expect: unsafe invalid-access
void member_of_an_element(void) {
  int n = 2;
  struct point grid[n][n];
  grid[0][2].y = 1; // here
}

// expect: unsafe invalid-access
void whole_element(void) {
  int n = 2;
  struct point grid[n][n], origin = {0};
  grid[0][2] = origin; // here
}

// expect: safe
int within_rows(unsigned char rows, unsigned char row, unsigned char column) {
  if (rows < 2 || rows > 3 || row >= rows || column > 2) return 0;
  int n = 3, grid[rows][n], cube[2][n][n];
  int *end = &grid[row][n];
  end[-1] = (&grid[0][0])[n] = (grid + 1)[-1][column] = 1;
  (cube + 0)[1][column][2] = (cube[0] + 1)[1][2] = 1;
  return row && column ? grid[row][column] : at(n, grid, row, column);
}
