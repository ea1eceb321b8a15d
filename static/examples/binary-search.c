// A binary search over a range of any size.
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
  int size = nondet_int();
  int wanted = nondet_int();
  __CPROVER_assume(0 <= wanted && wanted < size);
  return search(0, size, wanted);
}
