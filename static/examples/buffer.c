// The length is checked, but the terminator needs room too.

char nondet_char(void);
int nondet_int(void);

struct message {
  char text[4];
  int length;
};

void receive(struct message *m, int length) {
  if (length < 0 || length > 4)
    return;
  for (int i = 0; i < length; i++)
    m->text[i] = nondet_char();
  m->text[length] = '\0';
  m->length = length;
}

int main(void) {
  struct message m = {"", 0};
  receive(&m, nondet_int());
  return m.length;
}
