int kind_of(int a, int b, int c) {
  if (a <= 0 || b <= 0 || c <= 0 || a > 99 || b > 99)
    return 0;
  if (a + b <= c)
    return 1;
  if (a * a + b * b == c * c && a > 10 && a + 1 == b)
    return 2;
  return 3;
}

int main(void) {
  // begin answer
  kind_of(1, 1, 1);
  // end answer
}
