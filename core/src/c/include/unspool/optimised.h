/* Read before a file that is optimised. A call to one of these is the bug, so it must not be inlined or dropped. */
__attribute__((__noinline__, __optnone__)) void reach_error(), __VERIFIER_error();

#ifdef __UNSPOOL_INSTRUMENTED__
/* The optimiser would delete the paths that lead here. */
__attribute__((__noreturn__)) void __ubsan_handle_builtin_unreachable_minimal(void);
#define __builtin_unreachable() __ubsan_handle_builtin_unreachable_minimal()
#endif
