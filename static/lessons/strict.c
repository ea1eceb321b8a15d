int nondet_int(void);

int main(void) {
  int percent = nondet_int();
  if (percent < 0 || percent > 100) return 0;

  unsigned char level = percent * 256 / 100;
  int is_dim;
  if (level < 64) is_dim = 1;
  return is_dim ? 1 : 2;
}
