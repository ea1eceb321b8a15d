int nondet_int(void);

int postage(int grams, int is_abroad) {
  if (grams <= 0) return -1;
  int cents = grams <= 20 ? 85 : 160;
  if (is_abroad && grams > 500) cents += 540;
  if (cents > 700) cents = 700;
  return cents;
}

int main(void) {
  int grams = nondet_int(), is_abroad = nondet_int();
  return postage(grams, is_abroad);
}
