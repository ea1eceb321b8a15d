#pragma once
#include <stddef.h>

#ifdef __wasm__
typedef long long time_t;
#else
typedef long time_t;
#endif
typedef long clock_t;
#define CLOCKS_PER_SEC ((clock_t)1000000)

struct tm { int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst; };
struct timespec { time_t tv_sec; long tv_nsec; };

time_t time(time_t *), mktime(struct tm *);
clock_t clock(void);
double difftime(time_t, time_t);
struct tm *gmtime(const time_t *), *localtime(const time_t *);
int nanosleep(const struct timespec *, struct timespec *);
