// Reversing a list of any length up to N reverses its values, and every node is freed once.
// run: N=10 bound=10 safe
// run: N=25 bound=25 safe
#include "harness.h"

struct node {
  int value;
  struct node *next;
};

int main(void) {
  struct node *list = 0, *reversed = 0;
  int length = 0;
  while (length < N && nondet_int()) {
    struct node *node = malloc(sizeof *node);
    node->value = length++;
    node->next = list;
    list = node;
  }
  while (list) {
    struct node *next = list->next;
    list->next = reversed;
    reversed = list;
    list = next;
  }
  for (int i = 0; i < length; i++) {
    struct node *next = reversed->next;
    assert(reversed->value == i);
    free(reversed);
    reversed = next;
  }
}
