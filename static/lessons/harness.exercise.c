#include "queue.h"

_Bool nondet_bool(void);

int main(void) {
  struct queue storage = {0};
  struct queue *const q = &storage;
  int item;
  // begin answer
  queue_put(q, 1);
  queue_take(q, &item);
  // end answer
}
