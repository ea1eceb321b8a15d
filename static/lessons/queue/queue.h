#define CAPACITY 3

struct queue {
  int items[CAPACITY], first, count;
};

// Each gives 1 if it could be done.
int queue_put(struct queue *q, int item);
int queue_take(struct queue *q, int *item);
