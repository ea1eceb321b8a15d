/* No guard: each inclusion looks at NDEBUG afresh. */
#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) __unspool_assert((__VA_ARGS__), #__VA_ARGS__)
#endif
#define static_assert _Static_assert

void __unspool_assert(_Bool, const char *);
_Noreturn void __assert_fail(const char *, const char *, unsigned, const char *);
