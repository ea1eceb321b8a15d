//! Runs a generated program natively on all 64 inputs, and asks the checker questions whose answers follow from that.

use crate::tools::{Finding, check, emit, output};
use serde_json::Value;
use std::path::Path;

/// No allocation fails in the native runs that give the answers.
pub const AS_NATIVELY: &str = "--malloc-succeeds";

/// How a program is compiled and checked.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub compile: &'static [&'static str],
    pub check: &'static [&'static str],
}

pub const SETTINGS: [Setting; 8] = [
    Setting { compile: &[], check: &[] },
    Setting { compile: &["-O2"], check: &[] },
    Setting { compile: &[], check: &["--rules", "none"] },
    Setting { compile: &["--target", "i386"], check: &[] },
    Setting { compile: &[], check: &["--no-promote"] },
    Setting { compile: &["-O1"], check: &[] },
    Setting { compile: &[], check: &[] },
    Setting { compile: &[], check: &[] },
];

pub const STRATEGIES: [Setting; 5] = [
    Setting { compile: &[], check: &["--memory", "list"] },
    Setting { compile: &[], check: &["--memory", "fas"] },
    Setting { compile: &[], check: &["--ranges", "instantiate"] },
    Setting { compile: &[], check: &["--no-intervals"] },
    Setting { compile: &[], check: &["--addresses", "symbolic"] },
];

/// The native run on one input.
struct Run {
    /// `result`, `excluded` by an assumption, a `memory` fault, or another `fault`.
    ending: String,
    /// The result, or else the line.
    number: u64,
    /// The most back edges taken in one entry into a loop.
    rounds: u32,
}

impl Run {
    fn fails(&self) -> bool {
        matches!(&*self.ending, "memory" | "fault")
    }
}

/// An entry function of `questions.ll`, and its true verdict.
pub struct Question {
    pub entry: &'static str,
    pub bound: u32,
    pub verdict: &'static str,
    /// The only input that fails, and where if that is known.
    culprit: Option<(usize, Option<u64>)>,
}

fn run_natively(folder: &Path, program: &str) -> Result<Vec<Run>, String> {
    std::fs::write(folder.join("operations.h"), include_str!("operations.h")).unwrap();
    std::fs::write(folder.join("program.c"), program).unwrap();
    let flags = "-DNATIVE -w -std=gnu11 -ffp-contract=off -fno-builtin program.c -o native";
    output(folder, "cc", &flags.split(' ').collect::<Vec<_>>())?;
    let run = |line: &str| {
        let words: Vec<&str> = line.split(' ').collect();
        Run { ending: words[0].into(), number: words[1].parse().unwrap(), rounds: words[2].parse().unwrap() }
    };
    Ok(output(folder, folder.join("native").to_str().unwrap(), &[])?.lines().map(run).collect())
}

/// Writes `questions.ll`. An error means that the text is no program.
pub fn questions(folder: &Path, program: &str, setting: Setting, seed: u64) -> Result<Vec<Question>, String> {
    let runs = run_natively(folder, program)?;
    let optimised = setting.compile.iter().any(|option| option.starts_with("-O"));
    let inputs = |wanted: &dyn Fn(&Run) -> bool| (0..runs.len()).filter(|&it| wanted(&runs[it])).collect::<Vec<_>>();
    let mask = |inputs: &[usize]| inputs.iter().fold(0u64, |mask, input| mask | 1 << input);
    let (mut random, sound) = (fastrand::Rng::with_seed(seed), inputs(&|run| !run.fails()));
    let rounds = sound.iter().map(|&input| runs[input].rounds).max().unwrap_or(0);
    // The optimiser may reshape a loop, and may remove a bad access, which no sanitizer's call stands for.
    let bound = if optimised { 8 } else { rounds };
    let faulty = random.choice(inputs(&|run| run.fails() && !(optimised && run.ending == "memory")));
    let altered = random.choice(inputs(&|run| run.ending == "result"));

    let results: Vec<String> = runs.iter().map(|run| format!("{}u", run.number)).collect();
    let harness = format!(
        "{program}static const u64 results[64] = {{{results}}};
static void ask(u32 x, u32 y, u64 admitted, u32 altered) {{
  ASSUME(x - first_x < 8 && y - first_y < 8);
  u32 input = (x - first_x) * 8 + (y - first_y);
  ASSUME(admitted >> input & 1);
  ASSERT(program(x, y) == (results[input] ^ (input == altered)));
}}
void exact(u32 x, u32 y) {{ ask(x, y, {sound}u, 64); }}
void altered(u32 x, u32 y) {{ ask(x, y, {sound}u, {altered}); }}
void faulty(u32 x, u32 y) {{ ask(x, y, {sound}u | 1ull << {faulty}, 64); }}
",
        results = results.join(", "),
        sound = mask(&sound),
        altered = altered.unwrap_or(64),
        faulty = faulty.unwrap_or(0),
    );
    std::fs::write(folder.join("questions.c"), harness).unwrap();
    let ir = emit(folder, "questions.c", "ir", &[setting.compile, &["--entry", "exact"]].concat())?;
    std::fs::write(folder.join("questions.ll"), ir).unwrap();

    let mut questions = vec![];
    let mut ask = |entry, bound, verdict, culprit| questions.push(Question { entry, bound, verdict, culprit });
    if !sound.is_empty() {
        ask("exact", bound, "safe", None);
    }
    if rounds > 0 && !optimised {
        ask("exact", rounds - 1, "bounded", None);
    }
    if let Some(input) = altered {
        ask("altered", bound, "unsafe", Some((input, None)));
    }
    if let Some(input) = faulty {
        let line = Some(runs[input].number).filter(|_| !optimised);
        ask("faulty", bound.max(runs[input].rounds), "unsafe", Some((input, line)));
    }
    Ok(questions)
}

pub fn judge(folder: &Path, program: &str, setting: Setting, seed: u64) -> Result<Vec<Finding>, String> {
    let answer = |question: Question| {
        let bound = question.bound.to_string();
        let options = [&["--entry", question.entry, "--unwind", &bound, AS_NATIVELY], setting.check].concat();
        let report = check(folder, "questions.ll", &options);
        let finding = match (Finding::of(&report, question.verdict), question.culprit, &report) {
            (Finding::Agrees(_), Some((input, line)), Ok(report)) if !blames(report, program, input, line) => {
                Finding::Disagrees(format!("input {input} fails at line {line:?}, but: {}", report["summary"]))
            }
            (finding, ..) => finding,
        };
        match finding {
            Finding::Disagrees(how) => Finding::Disagrees(format!("{}: {how}", options.join(" "))),
            finding => finding,
        }
    };
    Ok(questions(folder, program, setting, seed)?.into_iter().map(answer).collect())
}

fn blames(report: &Value, program: &str, input: usize, line: Option<u64>) -> bool {
    let violation = &report["violations"][0];
    let offset = |index: usize, name: &str| {
        let first: u32 = program.split_once(&format!("{name} = "))?.1.split_once('u')?.0.parse().ok()?;
        let value: i64 = violation["inputs"][index]["value"].as_str()?.parse().ok()?;
        Some((value as u32).wrapping_sub(first) as usize)
    };
    (offset(0, "first_x"), offset(1, "first_y")) == (Some(input / 8), Some(input % 8))
        && line.is_none_or(|line| violation["line"] == line)
}

/// Takes out statements and blocks for as long as the program stays `wanted`.
pub fn shrink(program: &str, mut wanted: impl FnMut(&str) -> bool) -> String {
    let mut lines: Vec<&str> = program.lines().collect();
    let text = |lines: &[&str]| lines.join("\n") + "\n";
    let indentation = |line: &str| line.len() - line.trim_start().len();
    // From the end, so that the uses of a name go before its declaration.
    for start in (0..lines.len()).rev() {
        let line = lines[start];
        if line.trim() == "}" || line.contains("RESET(") || line.starts_with("  return") {
            continue;
        }
        let closes =
            |end: &usize| !line.ends_with('{') || *end > start && indentation(lines[*end]) == indentation(line);
        let end = (start..lines.len()).find(closes).expect("every block is closed");
        let shorter = [&lines[..start], &lines[end + 1..]].concat();
        if wanted(&text(&shorter)) {
            lines = shorter;
        }
    }
    text(&lines)
}

#[test]
fn shrinking_keeps_only_what_matters() {
    let program = "f() {\n  a;\n  if (b) {\n    c;\n  }\n  if (d) {\n    bug;\n    e;\n  }\n  return 0;\n}\n";
    assert_eq!(shrink(program, |text| text.contains("bug")), "f() {\n  if (d) {\n    bug;\n  }\n  return 0;\n}\n");
}
