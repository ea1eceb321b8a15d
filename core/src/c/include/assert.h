/* No guard: each inclusion looks at NDEBUG afresh. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) __unspool_assert((condition), #condition)
#endif
#if !defined __cplusplus && __STDC_VERSION__ < 202000
#define static_assert _Static_assert
#endif

void __unspool_assert(_Bool, const char *);
_Noreturn void __assert_fail(const char *, const char *, unsigned, const char *);
