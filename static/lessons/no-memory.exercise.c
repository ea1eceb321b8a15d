#include <assert.h>
#include <stdlib.h>

struct note { char *text; };

// Gives null if there is not enough memory.
struct note *make_note(void) {
  // begin answer
  struct note *note = malloc(sizeof *note);
  note->text = malloc(8);
  return note;
  // end answer
}

int main(void) {
  struct note *note = make_note();
  if (!note) return 1;
  note->text[7] = 0;
  assert(note->text != (char *)note);
  free(note->text);
  free(note);
}
