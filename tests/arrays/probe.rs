//! Random C functions that hand one value to `OBSERVE`, and questions about what that value can be.

use std::process::Command;
use unspool_core::{Emit, Options, Report, Verdict};

const PRELUDE: &str = "#include <assert.h>
#include <string.h>
int nondet_int(void);
void __VERIFIER_assume(int);
int question = 111111, answer = 222222;
#define OBSERVE(e) { int seen = (e); if (question == 0) { int value = nondet_int(); assert(seen != value); } \\
  else assert((seen == answer) == (question == 1)); }
";

/// One module holds many, to spare compiles.
const FUNCTIONS_IN_A_MODULE: usize = 40;

pub struct Probe<'a> {
    ir: &'a str,
    entry: String,
    pub source: &'a str,
}

/// Calls `examine` with each body, compiled after `globals`.
pub fn each(globals: &str, bodies: &[String], mut examine: impl FnMut(Probe)) {
    for (round, bodies) in bodies.chunks(FUNCTIONS_IN_A_MODULE).enumerate() {
        let functions = bodies.iter().enumerate().map(|(number, body)| format!("void f{number}(void) {{\n{body}}}\n"));
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("random.c");
        std::fs::write(&file, format!("{PRELUDE}{globals}{}", functions.collect::<String>())).unwrap();
        let options = ["--emit", "ir", "--target", ["x86_64", "i386"][round % 2]];
        let output = Command::new(env!("CARGO_BIN_EXE_unspool")).arg("check").arg(file).args(options).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let ir = String::from_utf8(output.stdout).unwrap();
        for (number, source) in bodies.iter().enumerate() {
            examine(Probe { ir: &only_function(&ir, number), entry: format!("f{number}"), source });
        }
    }
}

fn only_function(ir: &str, number: usize) -> String {
    let mut is_other = false;
    let lines = ir.lines().filter(|line| {
        if line.starts_with("define") {
            is_other = line.contains(" @f") && !line.contains(&format!(" @f{number}("));
        }
        let ends_other = is_other && *line == "}";
        is_other &= !ends_other;
        !is_other && !ends_other
    });
    lines.map(|line| format!("{line}\n")).collect()
}

impl Probe<'_> {
    fn ask(&self, question: u32, answer: i32, options: &Options) -> Report {
        let ir =
            self.ir.replace("i32 111111", &format!("i32 {question}")).replace("i32 222222", &format!("i32 {answer}"));
        let mut options = options.clone();
        options.entry = Some(self.entry.clone());
        unspool_core::check(&ir, &options, &()).unwrap_or_else(|error| panic!("{error}\n{}", self.source))
    }

    /// The builder checks types, but only the parser that each definition dominates its uses.
    pub fn assert_transformed_is_valid(&self, options: &Options) {
        let mut options = options.clone();
        options.entry = Some(self.entry.clone());
        let printed = unspool_core::emit(self.ir, Emit::Ir, &options, &()).unwrap();
        unspool_core::check_round_trip(&printed).unwrap_or_else(|error| panic!("{error}\n{}", self.source));
    }

    /// A value that can be observed; 0 if some check fails first or nothing is observed.
    pub fn some_value(&self, options: &Options) -> i32 {
        let report = self.ask(0, 0, options);
        let value = report.violations.iter().flat_map(|it| &it.inputs).find(|input| input.name == "value");
        value.map_or(0, |input| input.value.parse().unwrap())
    }

    pub fn always(&self, value: i32, options: &Options) -> Verdict {
        self.ask(1, value, options).verdict
    }

    pub fn never(&self, value: i32, options: &Options) -> Verdict {
        self.ask(2, value, options).verdict
    }
}
