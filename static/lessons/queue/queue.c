#include "queue.h"

int queue_put(struct queue *q, int item) {
  if (q->count == CAPACITY)
    return 0;
  int place = q->first + q->count++;
  if (place >= CAPACITY)
    place -= CAPACITY;
  q->items[place] = item;
  return 1;
}

int queue_take(struct queue *q, int *item) {
  if (q->count == 0)
    return 0;
  *item = q->items[q->first++];
  if (q->first == CAPACITY)
    q->first = 0;
  q->count--;
  return 1;
}
