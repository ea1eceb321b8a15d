// Runs a program on each input file that is named: as it is, with each allocation failing in turn, and with output
// failing from its first write and from its last. Prints the first run that fails, if there is one.
//
// The program is compiled with `driven_` before the names below. Forking spares each run the sanitizers' start-up.
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SANITIZER_STATUS 99
#define NEVER -1

const char *__asan_default_options(void) {
  return "exitcode=99:symbolize=0:detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=1";
}
const char *__ubsan_default_options(void) { return "exitcode=99:symbolize=0"; }

int driven_main(void);

static struct counts { int allocations, writes; } *counts;
static int failing_allocation, failing_write, ran_out;

static int refuses(void) { return counts->allocations++ == failing_allocation; }

static void *noted(void *block) {
  if (!block) ran_out = 1, errno = ENOMEM;
  return block;
}

void *driven_malloc(size_t size) { return noted(refuses() ? NULL : malloc(size)); }
void *driven_calloc(size_t count, size_t size) { return noted(refuses() ? NULL : calloc(count, size)); }
void *driven_realloc(void *block, size_t size) { return noted(refuses() ? NULL : realloc(block, size)); }
char *driven_strdup(const char *text) { return noted(refuses() ? NULL : strdup(text)); }

// Giving up when a resource has run out is no failure.
void driven_abort(void) {
  if (ran_out) _exit(0);
  abort();
}

static ssize_t write_nowhere(void *cookie, const char *bytes, size_t size) {
  if (counts->writes++ < failing_write || failing_write == NEVER) return size;
  ran_out = 1, errno = ENOSPC;
  return 0;
}

static struct counts run(const char *input, int allocation, int write) {
  *counts = (struct counts){0, 0};
  failing_allocation = allocation, failing_write = write;
  int status;
  pid_t child = fork();
  if (child == 0) {
    alarm(20);
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_nowhere});
    setvbuf(stdout, NULL, _IONBF, 0);
    _exit(driven_main() != 0);
  }
  if (child < 0 || waitpid(child, &status, 0) < 0) exit(2);
  if (WIFSIGNALED(status) || WEXITSTATUS(status) == SANITIZER_STATUS) {
    printf("on %s", input);
    if (allocation != NEVER) printf(", if allocation %d fails", allocation + 1);
    if (write != NEVER) printf(", if write %d fails", write + 1);
    exit(0);
  }
  lseek(STDIN_FILENO, 0, SEEK_SET);
  return *counts;
}

int main(int count, char **inputs) {
  counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (char **input = inputs + 1; *input; input++) {
    if (!freopen(*input, "r", stdin)) return 2;
    struct counts usual = run(*input, NEVER, NEVER);
    for (int allocation = 0; allocation < usual.allocations; allocation++) run(*input, allocation, NEVER);
    if (usual.writes > 0) run(*input, NEVER, 0);
    if (usual.writes > 1) run(*input, NEVER, usual.writes - 1);
  }
  return 0;
}
