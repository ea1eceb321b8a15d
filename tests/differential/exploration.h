/* What the programs of proofs.rs share. With NATIVE, `main` visits every state of one, the nearest first. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned char byte;
static byte g, row[4];

#define VARIABLES(first_a, first_b, first_m, first_p) \
  byte a = first_a, b = first_b, m = first_m; \
  signed char c = 0; \
  struct { byte x, y; } s = {1, 2}; \
  byte *cell = BLOCK; \
  if (!cell) return; \
  *cell = 0; \
  byte *p = first_p

static void bump(byte *place) { ++*place; }
static void (*indirectly)(byte *) = bump;
static byte tick(byte value) { return value + (++g & 1); }

#ifdef NATIVE
#define __CPROVER_requires(...)
#define __CPROVER_ensures(...)
#define __CPROVER_assigns(...)
#endif

static byte next(byte value)
  __CPROVER_ensures(__CPROVER_return_value == (byte)(value + 2))
{ return value + 2; }

static void promised(byte *place)
  __CPROVER_requires(__CPROVER_is_fresh(place, 1))
  __CPROVER_assigns(*place)
  __CPROVER_ensures(*place == (byte)(__CPROVER_old(*place) + 3))
{ *place += 3; }

#ifndef NATIVE
_Bool nondet_bool(void);
#define BLOCK malloc(1)
#define CHOICE nondet_bool()
#define PROBE assert(CLAIM(PROBED))
#define AT_HEAD
#define INVARIANT __CPROVER_loop_invariant(CLAIM(PROBED))
#else
#include <setjmp.h>
#include <stdio.h>

#define MOST_STATES 20000
#define SIZE 13
#define BLOCK &block
#define WHERE(p) (p == &g ? 4 : p == &m ? 5 : p == &s.x ? 6 : p == cell ? 7 : p - row)
#define CHOICE choose((byte[SIZE]){__COUNTER__, a, b, c, g, m, s.x, *cell, WHERE(p), row[0], row[1], row[2], row[3]})
#define PROBE see(PROBED)
#define AT_HEAD PROBE,
#define INVARIANT

/* A state is reached by the choices of its parent, and one more. */
static struct { byte bytes[SIZE]; int parent, choice; } states[MOST_STATES];
static int table[4 * MOST_STATES], state_count, parent, choice, choices[MOST_STATES], choices_left;
static byte block, is_seen[256];
static jmp_buf back;

static void see(byte value) {
  if (!is_seen[value]) printf("%d\n", value);
  is_seen[value] = 1;
}

static int choose(const byte *bytes) {
  if (choices_left) return choices[--choices_left];
  unsigned slot = 0;
  for (int i = 0; i < SIZE; i++) slot = slot * 257 + bytes[i];
  for (; table[slot %= 4 * MOST_STATES]; slot++)
    if (!memcmp(states[table[slot] - 1].bytes, bytes, SIZE)) longjmp(back, 1);
  if (state_count == MOST_STATES) exit(1);
  memcpy(states[state_count].bytes, bytes, SIZE);
  states[state_count].parent = parent, states[state_count].choice = choice;
  table[slot] = ++state_count;
  longjmp(back, 1);
}

void program(void);

static void explore(int from, int way) {
  parent = from, choice = way, g = 0, choices_left = 0;
  memset(row, 0, sizeof row);
  for (; from >= 0; way = states[from].choice, from = states[from].parent) choices[choices_left++] = way;
  if (!setjmp(back)) program();
}

int main(void) {
  explore(-1, 0);
  for (int state = 0; state < state_count; state++) explore(state, 0), explore(state, 1);
}
#endif
