//! Small C headers that fit every target. Clang brings those that need no library, such as `stdint.h`.

/// To C++ they declare functions of C.
macro_rules! headers {
    ($($path:literal),* $(,)?) => {
        &[$(($path, concat!(
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
            include_str!(concat!("include/", $path)),
            "#ifdef __cplusplus\n}\n#endif\n"
        ))),*]
    };
}

/// Each header's path in the header folder, and its text.
pub const C_HEADERS: &[(&str, &str)] = headers![
    "alloca.h",
    "arpa/inet.h",
    "assert.h",
    "cassert",
    "ctype.h",
    "errno.h",
    "fcntl.h",
    "fenv.h",
    "inttypes.h",
    "klee/klee.h",
    "llbmc.h",
    "malloc.h",
    "math.h",
    "memory.h",
    "pthread.h",
    "sched.h",
    "seahorn/seahorn.h",
    "semaphore.h",
    "setjmp.h",
    "signal.h",
    "smack.h",
    "stdio.h",
    "stdlib.h",
    "string.h",
    "strings.h",
    "sys/types.h",
    "threads.h",
    "time.h",
    "unistd.h",
    "unspool/annotations.h",
    "unspool/builtins.h",
    "unspool/cprover.h",
    "unspool/inputs.h",
    "unspool/optimised.h",
    "unspool/preprocessed.h",
    "wchar.h",
];

/// Those that no system has. Each comes before any that it includes.
pub(super) const HARNESS_HEADERS: [&str; 5] =
    ["klee/klee.h", "llbmc.h", "seahorn/seahorn.h", "smack.h", "unspool/inputs.h"];
