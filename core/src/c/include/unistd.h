#pragma once
#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

__attribute__((__noreturn__)) void _exit(int);
ssize_t read(int, void *, size_t), write(int, const void *, size_t);
int close(int);
unsigned sleep(unsigned);
int usleep(unsigned);
pid_t fork(void), getpid(void);
