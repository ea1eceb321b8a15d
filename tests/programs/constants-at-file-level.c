// A fault in a constant outside any function counts at start-up.
// with:
// with: -O1
long masks[] = {0 ? 1 : 2, 1 << 35};

// expect: unsafe shift
// expect: safe --checks default,-shift
int main(void) { return 0; }
