unsigned nondet_unsigned(void);

// How much is left, or 0 if too much has been used.
unsigned left_of(const unsigned all, const unsigned used) {
  // begin answer
  unsigned left = all - used;
  return left > all ? 0 : left;
  // end answer
}

int main(void) {
  unsigned a = nondet_unsigned(), b = nondet_unsigned();
  return left_of(a, b) > 0;
}
