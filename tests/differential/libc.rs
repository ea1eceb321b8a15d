//! The library's models beside glibc: a program makes calls with generated arguments and notes all that they give.
//!
//! Natively it prints the notes. Checked, it asserts that they are the same, and then fails on purpose: so the encoder
//! finds no other failure, and the replay gets past them all.

use crate::tools::folder;
use fastrand::Rng;
use std::fs;
use std::process::Command;

const PRELUDE: &str = r#"#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __UNSPOOL__
static const unsigned long long noted[] = {
#include "noted.h"
};
static int count;
#define note(value) __CPROVER_assert((unsigned long long)(value) == noted[count++], "as in glibc")
#else
#define note(value) printf("%lluull,\n", (unsigned long long)(value))
#endif
#define note_bytes(it) for (unsigned i = 0; i < sizeof it; i += 4) { unsigned four; memcpy(&four, (char *)&it + i, 4); note(four); }
static int by_high_bits(const void *a, const void *b) { return *(const short *)a / 16 - *(const short *)b / 16; }
int main(void) {
"#;

fn pick<'a>(random: &mut Rng, choices: &'a str) -> &'a str {
    random.choice(Vec::from_iter(choices.split('|'))).unwrap()
}

fn number(random: &mut Rng) -> i64 {
    random.i64(..) >> random.u32(..64)
}

fn text(random: &mut Rng) -> String {
    let pieces = " |\\t|-|+|0|0x1|0X|7|19|ff|Z|,|2147483648|9223372036854775808|18446744073709551616";
    (0..random.usize(..5)).map(|_| pick(random, pieces)).collect()
}

fn printing(random: &mut Rng) -> String {
    let (mut format, mut arguments) = (String::new(), String::new());
    for _ in 0..2 {
        let (width, precision) = (pick(random, "||1|6|*"), pick(random, "||.0|.3"));
        arguments += if width == "*" { pick(random, ", 5|, -5") } else { "" };
        let (flags, letter, argument) = match pick(random, "d|i|u|x|X|o|hhd|hu|ld|llx|s|c") {
            "s" => (pick(random, "|-"), "s", format!("\"{}\"", text(random))),
            "c" => (pick(random, "|-"), "c", "'q'".into()),
            letter => {
                let ty = if letter.starts_with('l') { "long" } else { "int" };
                (pick(random, "||-|0|+| |+0|-0"), letter, format!("({ty}){}", number(random)))
            }
        };
        format +=
            &format!("%{flags}{width}{}{letter}{}", if letter == "c" { "" } else { precision }, pick(random, "|:|%%"));
        arguments += &format!(", {argument}");
    }
    format!(
        r#"char out[24]; memset(out, 1, 24); note(snprintf(out, {}, "{format}"{arguments})); note_bytes(out);"#,
        random.u8(..25)
    )
}

fn converting(random: &mut Rng) -> String {
    let (function, base) = (pick(random, "strtol|strtoul|strtoll|strtoull"), pick(random, "0|8|10|16|36"));
    format!(
        r#"char *in = "{}", *end; errno = 0; note({function}(in, &end, {base})); note(end - in); note(errno == ERANGE); note(atoi(in));"#,
        text(random)
    )
}

fn scanning(random: &mut Rng) -> String {
    let (first, second) = (pick(random, "%d|%i|%x|%2d|%o|%u|%*3d%d|-%d"), pick(random, "%7s|,%3s| %c|%2[0-7]|%7[^,]"));
    format!(
        r#"int n = 1, at = 2; char word[8] = "-------"; note(sscanf("{}", "{first}{second}%n", &n, word, &at)); note(n); note(at); note_bytes(word);"#,
        (text(random) + &text(random)).replace("0X", "x").replace("0x", "x")
    )
}

fn sorting(random: &mut Rng) -> String {
    let cells = [(); 6].map(|()| random.u8(..80).to_string()).join(", ");
    format!(
        "short cells[] = {{{cells}}}, key = {}; qsort(cells, 6, 2, by_high_bits); note_bytes(cells); \
         short *found = bsearch(&key, cells, 6, 2, by_high_bits); note(found ? *found / 16 : -1);",
        random.u8(..96)
    )
}

fn splitting(random: &mut Rng) -> String {
    format!(
        r#"char in[] = "{} a,b"; for (char *it = strtok(in, ", "); it; it = strtok(0, ", ")) note(it - in);"#,
        pick(random, "|,|x, y|,,z")
    )
}

fn float(random: &mut Rng) -> String {
    match random.u8(..5) {
        0 => pick(random, "0.0|-0.0|1.0|-1.0|2.0|INFINITY|-INFINITY|NAN|1e300|1e-310").into(),
        _ => format!("{:e}", (random.f64() - 0.4) * 10f64.powi(random.i32(-2..4))),
    }
}

/// The libraries differ in the last bit of a `double`, so those of a `float` are compared.
fn mathematics(random: &mut Rng) -> String {
    let call = match pick(random, "sin|cos|tan|asin|acos|atan|sinh|cosh|tanh|exp|exp2|log|log2|log10|pow|atan2|fmod") {
        name @ ("pow" | "atan2" | "fmod") => format!("{name}(x, y)"),
        name => format!("{name}(x)"),
    };
    format!("double x = {}, y = {}; float r = {call}; if (r != r) r = 7; note_bytes(r);", float(random), float(random))
}

fn rounding(random: &mut Rng) -> String {
    let (x, mode) = (float(random), pick(random, "FE_UPWARD|FE_DOWNWARD|FE_TOWARDZERO"));
    format!(
        "double x = {x}, y = {}; long n = {}; fesetround({mode}); struct {{ double sum, rest; float x, n; }} r = {{x + y, x - y, x, n}}; \
         fesetround(FE_TONEAREST); if (r.sum == r.sum && r.rest == r.rest) note_bytes(r);",
        if random.bool() { x.clone() } else { float(random) },
        number(random)
    )
}

pub fn compare(name: &str, seed: u64, cases: usize) {
    type Case = fn(&mut Rng) -> String;
    let kinds: [&[Case]; 3] = [&[printing, converting, scanning, sorting, splitting], &[mathematics], &[rounding]];
    let (folder, mut random) = (folder(&format!("{name}-{seed}")), Rng::with_seed(seed));
    for kinds in kinds {
        let body =
            String::from_iter(kinds.iter().cycle().take(cases).map(|case| format!("{{ {} }}\n", case(&mut random))));
        let program = format!("{PRELUDE}{body}#ifdef __UNSPOOL__\n__CPROVER_assert(0, \"the end\");\n#endif\n}}\n");
        fs::write(folder.join("calls.c"), program).unwrap();
        let native = "cc -w -fno-builtin -frounding-math calls.c -lm && ./a.out > noted.h";
        assert!(Command::new("sh").args(["-c", native]).current_dir(&folder).status().unwrap().success());
        let arguments = ["check", "calls.c", "--all", "--json"];
        let output = Command::new(env!("CARGO_BIN_EXE_unspool")).args(arguments).current_dir(&folder).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        let details =
            Vec::from_iter(report["violations"].as_array().unwrap().iter().map(|it| it["detail"].to_string()));
        assert!(details.len() == 1 && details[0].contains("the end"), "{}: {}", folder.display(), report["summary"]);
    }
    fs::remove_dir_all(folder).unwrap();
}
