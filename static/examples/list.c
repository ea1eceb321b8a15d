// Removing a node frees it. Who still points at it?
#include <stdlib.h>

int nondet_int(void);

struct node {
  int value;
  struct node *next;
};

struct node *push(struct node *next, int value) {
  struct node *node = malloc(sizeof *node);
  if (!node) exit(EXIT_FAILURE);
  node->value = value;
  node->next = next;
  return node;
}

int main(void) {
  struct node *list = push(push(NULL, 7), 3);
  if (list->next->value == nondet_int())
    free(list->next);
  int sum = 0;
  for (struct node *n = list; n; n = n->next)
    sum += n->value;
  return sum;
}
