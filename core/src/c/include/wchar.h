#pragma once
#include <stddef.h>
#include <stdint.h>

typedef __WINT_TYPE__ wint_t;
#define WEOF ((wint_t)-1)

size_t wcslen(const wchar_t *);
int wcscmp(const wchar_t *, const wchar_t *);
wchar_t *wcscpy(wchar_t *, const wchar_t *);
