//! The answer for an SMT-LIB script, as a solver prints it.

use unspool_core::{Report, Verdict};

pub fn render(report: &Report) -> String {
    match report.verdict {
        Verdict::Unsafe => {
            let definitions: String = report.model.iter().flatten().map(|line| format!("  {line}\n")).collect();
            format!("sat\n(\n{definitions})\n")
        }
        Verdict::Safe => "unsat\n".into(),
        Verdict::Bounded | Verdict::Unknown => "unknown\n".into(),
    }
}

/// For standard error: why there is no answer, or what was certified.
pub fn remarks(report: &Report) -> String {
    let warnings = report.warnings.iter().map(|warning| &warning.message);
    report.reason.iter().chain(&report.certificate).chain(warnings).map(|remark| format!("{remark}\n")).collect()
}
