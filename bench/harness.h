// What the benchmarks need, in spellings that Unspool and CBMC both know.
#include <assert.h>
#include <stdlib.h>
#include <string.h>

int nondet_int(void);
unsigned nondet_unsigned(void);
char nondet_char(void);
unsigned char nondet_uchar(void);
float nondet_float(void);
#define assume __CPROVER_assume
