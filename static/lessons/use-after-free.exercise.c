#include <stdlib.h>

struct node { struct node *next; };

void free_all(struct node *list) {
  // begin answer
  struct node *p;
  for (p = list; p; p = p->next)
    free(p);
  // end answer
}

int main(void) {
  struct node *list = NULL;
  for (int i = 0; i < 3; i++) {
    struct node *node = malloc(sizeof *node);
    if (!node) break;
    node->next = list;
    list = node;
  }
  free_all(list);
}
