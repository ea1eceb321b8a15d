// In the driver, which we do not have.
int read_sensor(void);
void draw(char bar);

int main(void) {
  static const char bars[4] = {'_', '.', 'o', 'O'};
  int level = read_sensor() / 256;
  draw(bars[level]);
}
