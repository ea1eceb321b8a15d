//! Csmith's programs have no inputs and no undefined behaviour: the checksum of a native run must be proved, and any
//! other refuted.

use crate::tools::{Finding, check, folder, output};
use std::path::Path;

/// Its unions can hold unspecified bytes, and a volatile read would be an input.
const OPTIONS: &str = "--no-argc --no-volatiles --no-volatile-pointers --no-unions --max-funcs 4 --max-array-dim 2";
const INCLUDE: &str = "/usr/include/csmith";
/// A program whose native run takes longer probably never ends.
const NATIVE_SECONDS: &str = "2";
const BOUND: &str = "70000";

/// Stands in for Csmith's header, with its arithmetic but with a checksum that needs no table and no output.
const HEADER: &str = r#"#include <limits.h>
#include <stdint.h>
#include <float.h>
#include <math.h>
#define STATIC static
#define UNDEFINED(value) (value)
#define LOG_EXEC
#define LOG_INDEX
#define FUNC_NAME(name) (safe_##name)
#include "safe_math.h"
int printf(const char *, ...);
void __VERIFIER_assert(int);
static uint64_t crc32_context;
#define platform_main_begin()
#define crc32_gentab()
#define transparent_crc(value, name, flag) (crc32_context = crc32_context * 1099511628211u + (uint64_t)(value))
#ifdef CHECKSUM
#define platform_main_end(sum, flag) __VERIFIER_assert(crc32_context == CHECKSUM)
#else
#define platform_main_end(sum, flag) printf("%llu", (unsigned long long)crc32_context)
#endif
"#;

/// `None` if the program does not end, or if a sanitizer finds that Csmith has broken its promise.
fn native_checksum(folder: &Path) -> Option<u64> {
    let sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize=alignment", "-fno-sanitize-recover=all"];
    output(folder, "cc", &[&["-w", "-I", INCLUDE, "program.c", "-o", "native"], &sanitizers[..]].concat()).unwrap();
    output(folder, "timeout", &[NATIVE_SECONDS, "./native"]).ok()?.parse().ok()
}

pub fn judge(seed: u64) -> Vec<Finding> {
    let (folder, seed) = (folder(&format!("csmith-{seed}")), seed.to_string());
    let arguments: Vec<&str> = OPTIONS.split(' ').chain(["--seed", &seed, "--output", "program.c"]).collect();
    output(&folder, "csmith", &arguments).unwrap();
    std::fs::write(folder.join("csmith.h"), HEADER).unwrap();
    let mut findings = vec![];
    match native_checksum(&folder) {
        None => findings.push(Finding::Skipped("no clean native run".into())),
        Some(checksum) => {
            for level in ["-O0", "-O2"] {
                for (claim, verdict) in [(checksum, "safe"), (checksum ^ 1, "unsafe")] {
                    let define = format!("CHECKSUM={claim}u");
                    let report = check(&folder, "program.c", &[level, "-I", INCLUDE, "-D", &define, "--unwind", BOUND]);
                    findings.push(match Finding::of(&report, verdict) {
                        Finding::Agrees(_)
                            if verdict == "unsafe" && report.unwrap()["violations"][0]["kind"] != "assertion" =>
                        {
                            Finding::Disagrees(format!("{level} -D {define}: another check fails first"))
                        }
                        Finding::Agrees(answer) => Finding::Agrees(format!("{answer} at {level}")),
                        Finding::Disagrees(how) => Finding::Disagrees(format!("{level} -D {define}: {how}")),
                        finding => finding,
                    });
                }
            }
        }
    }
    if !findings.iter().any(Finding::disagrees) {
        std::fs::remove_dir_all(folder).unwrap();
    }
    findings
}
