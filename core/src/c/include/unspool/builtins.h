/* Clang folds a call to one of these with a constant argument, and with it a fault in the argument. So such an argument
   is evaluated once more outside the call, in a way that leaves the whole a constant expression. */
#pragma clang system_header

#define __UNSPOOL_UNFOLDED(call, argument) \
  __builtin_choose_expr(__builtin_constant_p(argument), (__typeof__(call))(call | (0 & (int)(argument))), call)

#define __builtin_clrsb(x) __UNSPOOL_UNFOLDED(__builtin_clrsb(x), x)
#define __builtin_clrsbl(x) __UNSPOOL_UNFOLDED(__builtin_clrsbl(x), x)
#define __builtin_clrsbll(x) __UNSPOOL_UNFOLDED(__builtin_clrsbll(x), x)
#define __builtin_clz(x) __UNSPOOL_UNFOLDED(__builtin_clz(x), x)
#define __builtin_clzl(x) __UNSPOOL_UNFOLDED(__builtin_clzl(x), x)
#define __builtin_clzll(x) __UNSPOOL_UNFOLDED(__builtin_clzll(x), x)
#define __builtin_ctz(x) __UNSPOOL_UNFOLDED(__builtin_ctz(x), x)
#define __builtin_ctzl(x) __UNSPOOL_UNFOLDED(__builtin_ctzl(x), x)
#define __builtin_ctzll(x) __UNSPOOL_UNFOLDED(__builtin_ctzll(x), x)
#define __builtin_ffs(x) __UNSPOOL_UNFOLDED(__builtin_ffs(x), x)
#define __builtin_ffsl(x) __UNSPOOL_UNFOLDED(__builtin_ffsl(x), x)
#define __builtin_ffsll(x) __UNSPOOL_UNFOLDED(__builtin_ffsll(x), x)
#define __builtin_parity(x) __UNSPOOL_UNFOLDED(__builtin_parity(x), x)
#define __builtin_parityl(x) __UNSPOOL_UNFOLDED(__builtin_parityl(x), x)
#define __builtin_parityll(x) __UNSPOOL_UNFOLDED(__builtin_parityll(x), x)
#define __builtin_popcount(x) __UNSPOOL_UNFOLDED(__builtin_popcount(x), x)
#define __builtin_popcountl(x) __UNSPOOL_UNFOLDED(__builtin_popcountl(x), x)
#define __builtin_popcountll(x) __UNSPOOL_UNFOLDED(__builtin_popcountll(x), x)
#define __builtin_bswap16(x) __UNSPOOL_UNFOLDED(__builtin_bswap16(x), x)
#define __builtin_bswap32(x) __UNSPOOL_UNFOLDED(__builtin_bswap32(x), x)
#define __builtin_bswap64(x) __UNSPOOL_UNFOLDED(__builtin_bswap64(x), x)
