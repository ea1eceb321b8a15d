// A binary search among eight neighbours.
// Does it always stay within an int?

int nondet_int(void);

int mid(int low, int high) {
  return (low + high) / 2;
}

int search(int low, int high, int wanted) {
  while (low < high) {
    int middle = mid(low, high);
    if (middle < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

int main(void) {
  int high = nondet_int();
  int wanted = nondet_int();
  __CPROVER_assume(high >= 7 && wanted >= 0);
  return search(high - 7, high, wanted);
}
