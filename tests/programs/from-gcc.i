// What glibc's headers become in GCC's preprocessor.
extern void free(void *);
extern void *obtain(void) __attribute__((__malloc__)) __attribute__((__malloc__(free, 1)));
extern int classify(_Float128), classify32(_Float32);

// expect: unsafe division-by-zero
int inverse(int unix) { return 1 / unix; } // here
