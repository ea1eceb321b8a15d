#pragma once

/* So that a program compiles, and is told where it needs what is not supported. */
typedef long jmp_buf[32];
int setjmp(jmp_buf);
__attribute__((__noreturn__)) void longjmp(jmp_buf, int);
