//! Programs in a student's style, checked with the default options and run under sanitizers.

mod compose;
mod native;

use crate::tools::{Finding, check, compare, emit, folder};
use native::Compiler;
use std::ops::Range;
use std::path::Path;

/// Enough for every loop of every exercise.
const BOUND: [&str; 2] = ["--unwind", "16"];

pub fn compare_seeds(part: &str, seeds: Range<u64>, compilers: &[&str]) {
    let compilers: Vec<Compiler> = compilers.iter().map(|name| Compiler::new(name, part)).collect();
    compare(seeds, |&seed| {
        let (folder, program) = (folder(&format!("{part}-{seed}")), compose::program(seed));
        let mut findings = judge(&folder, &program, &compilers).unwrap_or_else(|error| vec![Finding::Disagrees(error)]);
        for finding in &mut findings {
            if let Finding::Disagrees(how) = finding {
                let mistake = program.mistake.as_deref().unwrap_or("none");
                *how = format!("{} (mistake: {mistake}): {how}", folder.join("program.c").display());
            }
        }
        if !findings.iter().any(Finding::disagrees) {
            std::fs::remove_dir_all(folder).unwrap();
        }
        findings
    });
}

fn judge(folder: &Path, program: &compose::Program, compilers: &[Compiler]) -> Result<Vec<Finding>, String> {
    std::fs::write(folder.join("program.c"), &program.source).unwrap();
    let names: Vec<String> = (0..program.inputs.len()).map(|number| format!("input-{number}")).collect();
    names.iter().zip(&program.inputs).for_each(|(name, input)| std::fs::write(folder.join(name), input).unwrap());
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let failures = compilers.iter().map(|compiler| compiler.failure(folder, &names));
    let failure = failures.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().next();

    let report = check(folder, "program.c", &BOUND)?;
    let (verdict, summary) = (report["verdict"].as_str().unwrap_or_default(), &report["summary"]);
    let natively = if failure.is_some() { "fails natively" } else { "no native run fails" };
    let mut findings = vec![match (verdict, &failure, &program.mistake) {
        (_, Some(how), None) => Finding::Disagrees(format!("no mistake was planted, but it fails {how}")),
        ("unsafe", _, None) => Finding::Disagrees(format!("no mistake was planted, but: {summary}")),
        ("safe" | "bounded", Some(how), _) => Finding::Disagrees(format!("{verdict}, but it fails {how}")),
        ("safe" | "unsafe", ..) => Finding::Agrees(format!("{verdict}, {natively}")),
        _ => {
            eprintln!("{}: {summary}", folder.display());
            Finding::Undecided(format!("{verdict}, {natively}"))
        }
    }];
    findings.push(Finding::Counted(format!("mistake: {}", program.mistake.as_deref().unwrap_or("none"))));
    if verdict == "unsafe" {
        let test = emit(folder, "program.c", "test", &BOUND)?;
        let names: Vec<&str> = compilers.iter().map(|compiler| &*compiler.name).collect();
        findings.push(crate::exports::judge_test(folder, &test, &names));
    }
    Ok(findings)
}
