#include <stdlib.h>

struct node { struct node *next; };

struct node *push(struct node *next) {
  struct node *node = malloc(sizeof *node);
  if (!node) exit(EXIT_FAILURE);
  node->next = next;
  return node;
}

int main(void) {
  struct node *list = push(push(NULL));
  for (struct node *p = list; p; p = p->next)
    free(p);
}
