/* Read before a .i file. If GCC made it, glibc's headers have used what only GCC has. */
#define __malloc__(...) __malloc__
typedef float _Float32;
typedef double _Float64, _Float32x;
typedef long double _Float64x;
#ifdef __FLOAT128__
typedef __float128 _Float128;
#else
typedef long double _Float128;
#endif
