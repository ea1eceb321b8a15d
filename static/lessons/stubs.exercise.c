int nondet_int(void);
void assume(int condition);

// Gives a reading from -40 to 125, or 999 for a fault.
int read_celsius(void) {
  const int reading = nondet_int();
  // begin answer

  // end answer
  return reading;
}

int main(void) {
  static int histogram[166];
  int celsius = read_celsius();
  if (celsius != 999) histogram[celsius + 40]++;
}
