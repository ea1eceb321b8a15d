float nondet_float(void);

short to_short(float speed) {
  if (speed > 32767) return 32767;
  if (speed < -32768) return -32768;
  return (short)speed;
}

int main(void) {
  float speed = nondet_float();
  return to_short(speed);
}
