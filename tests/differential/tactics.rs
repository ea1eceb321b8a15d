//! Every expectation in tests/programs, with each tactic and each rule on whole questions off in turn.

use crate::programs::{self, expectations};
use crate::tools::{Finding, check, compare, emit, folder};
use std::path::PathBuf;
use unspool_core::Tactic;

pub fn compare_programs() {
    let tactics = Tactic::all().map(|tactic| format!("--tactics=-{tactic}"));
    let switches: Vec<String> = tactics.chain(["--rules=-passes".into()]).collect();
    compare(programs::files().into_iter(), |file: &PathBuf| {
        let (name, source) = (file.file_name().unwrap().to_str().unwrap(), std::fs::read_to_string(file).unwrap());
        let (folder, mut findings) = (folder(&format!("tactics-{name}")), Vec::new());
        for run in programs::runs(&source) {
            for expected in expectations(&source) {
                let options = format!("{run} {} {}", expected.subject(), expected.options);
                let options = Vec::from_iter(options.split_whitespace());
                let ir = match file.extension().unwrap().to_str() {
                    Some("rs") => String::from_utf8(programs::compile_rust(file, run, &folder).unwrap().stdout).ok(),
                    _ => emit(&folder, file.to_str().unwrap(), "ir", &options).ok(),
                };
                std::fs::write(folder.join("program.ll"), ir.unwrap_or_default()).unwrap();
                let Ok(usual) = check(&folder, "program.ll", &options) else {
                    findings.push(Finding::Skipped("it is refused".into()));
                    continue;
                };
                // A list of rules that the file gives comes last, and so stays.
                let switched =
                    switches.iter().map(|switch| check(&folder, "program.ll", &[&[&**switch], &options[..]].concat()));
                findings.extend(switched.map(|report| Finding::of(&report, usual["verdict"].as_str().unwrap())));
            }
        }
        findings
    });
}
