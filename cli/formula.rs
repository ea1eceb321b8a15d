//! The answer for an SMT-LIB script, as a solver prints it.

use unspool_core::{QueryResult, Report};

pub fn render(report: &Report) -> String {
    match &report.queries[..] {
        [] => "unknown\n".into(),
        queries => queries.iter().map(|query| format!("{}\n{}", query.answer(), query.responses())).collect(),
    }
}

/// For standard error: why there is no answer, or what was certified.
pub fn remarks(report: &Report) -> String {
    let explain = |query: &QueryResult| Some(format!("the query at line {}: {}", query.line, query.reason.as_ref()?));
    let mut remarks = match &report.queries[..] {
        [] | [_] => Vec::from_iter(report.reason.clone()),
        queries => queries.iter().filter_map(explain).collect(),
    };
    remarks.extend(report.certificate.iter().chain(report.warnings.iter().map(|warning| &warning.message)).cloned());
    remarks.iter().map(|remark| format!("{remark}\n")).collect()
}
