#include "queue.h"

_Bool nondet_bool(void);

int main(void) {
  struct queue queue = {0};
  struct queue *const q = &queue;
  int item;
  // begin answer
  queue_put(q, 1);
  queue_take(q, &item);
  // end answer
}
