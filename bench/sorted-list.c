// Inserting any values into a sorted list keeps it sorted.
// run: N=4 bound=4 safe
// run: N=6 bound=6 safe
#include "harness.h"

struct node {
  int value;
  struct node *next;
};

int main(void) {
  struct node *list = 0;
  for (int i = 0; i < N; i++) {
    struct node *node = malloc(sizeof *node), **place = &list;
    node->value = nondet_int();
    while (*place && (*place)->value < node->value) place = &(*place)->next;
    node->next = *place;
    *place = node;
  }
  for (; list->next; list = list->next) assert(list->value <= list->next->value);
}
