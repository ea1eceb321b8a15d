#pragma once
#include <stddef.h>
#include <stdint.h>

/* Declares an input function for each type, named by the prefix and the type. */
#define __UNSPOOL_INPUTS(p) \
  _Bool p##bool(void); \
  char p##char(void); \
  signed char p##signed_char(void); \
  unsigned char p##unsigned_char(void), p##uchar(void); \
  short p##short(void), p##signed_short(void); \
  unsigned short p##unsigned_short(void), p##ushort(void); \
  int p##int(void), p##signed_int(void); \
  unsigned p##unsigned(void), p##unsigned_int(void), p##uint(void); \
  long p##long(void), p##signed_long(void); \
  unsigned long p##unsigned_long(void), p##ulong(void); \
  long long p##long_long(void), p##signed_long_long(void); \
  unsigned long long p##unsigned_long_long(void); \
  float p##float(void); \
  double p##double(void); \
  size_t p##size_t(void); \
  int8_t p##int8_t(void); \
  int16_t p##int16_t(void); \
  int32_t p##int32_t(void); \
  int64_t p##int64_t(void); \
  uint8_t p##uint8_t(void); \
  uint16_t p##uint16_t(void); \
  uint32_t p##uint32_t(void); \
  uint64_t p##uint64_t(void);
