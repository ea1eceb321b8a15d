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

/// Clang's own, which include none of ours.
const FREESTANDING: [&str; 6] = ["float.h", "limits.h", "stdarg.h", "stdbool.h", "stddef.h", "stdint.h"];

/// The headers that a file can reach, given that no folder is searched before theirs. It is all of them unless the file
/// only includes those, each by its name in angle brackets.
pub fn headers_within_reach(source: &str) -> Vec<(&'static str, &'static str)> {
    let mut reached = Vec::from_iter(C_HEADERS.iter().copied().filter(|header| header.0.starts_with("unspool/")));
    let spliced = source.replace("\\\n", "");
    let mut unread = Vec::from_iter(reached.iter().map(|header| header.1).chain([&*spliced]));
    while let Some(text) = unread.pop() {
        for rest in ["include", "import"].into_iter().flat_map(|word| text.split(word).skip(1)) {
            let name = rest.trim_start().strip_prefix('<').and_then(|rest| rest.split('>').next()).unwrap_or_default();
            match C_HEADERS.iter().find(|header| header.0 == name) {
                Some(header) if reached.contains(header) => {}
                Some(&header) => {
                    reached.push(header);
                    unread.push(header.1);
                }
                None if FREESTANDING.contains(&name) => {}
                None => return C_HEADERS.into(),
            }
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(source: &str) -> Vec<&'static str> {
        headers_within_reach(source).iter().map(|header| header.0).filter(|it| !it.starts_with("unspool/")).collect()
    }

    #[test]
    fn a_file_reaches_what_it_names_and_what_that_names() {
        assert_eq!(names("#include <stdint.h>\n# include<string.h> // text\n"), ["string.h", "strings.h"]);
        assert_eq!(names("#inc\\\nlude <math.h>"), ["math.h"]);
    }

    #[test]
    fn a_file_that_may_include_anything_reaches_all() {
        for line in ["#include \"assert.h\"", "#include NAME", "#import <tgmath.h>", "#if __has_include(<time.h>)"] {
            assert_eq!(headers_within_reach(line), C_HEADERS, "{line}");
        }
    }
}
