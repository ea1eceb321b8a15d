#include <assert.h>
#include "queue.h"

_Bool nondet_bool(void);

#define CALLS 4

int main(void) {
  struct queue q = {0};
  int sent = 0, received = 0, item;
  for (int i = 0; i < CALLS; i++) {
    if (nondet_bool()) sent += queue_put(&q, sent);
    else if (queue_take(&q, &item))
      assert(item == received++);
  }
}
