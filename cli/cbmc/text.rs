//! Results in the lines that CBMC prints.

use super::goal_ids;
use unspool_core::cbmc::{Conclusion, PropertyResult, Results, Status};
use unspool_core::{Coverage, GoalStatus, Location, Options, Outline};

fn file(location: &Location) -> &str {
    location.file.as_deref().unwrap_or("<ir>").trim_start_matches("./")
}

fn place(location: &Location) -> String {
    format!("file {} line {} function {}", file(location), location.line, location.function)
}

pub fn outline(outline: &Outline, of_loops: bool) -> String {
    let loops = outline.loops.iter().map(|it| format!("Loop {}:\n  {}\n\n", it.id, place(&it.location)));
    let properties = outline.properties.iter();
    let properties =
        properties.map(|it| format!("Property {}:\n  {}\n  {}\n\n", it.id, place(&it.location), it.description));
    crate::output::without_controls(&if of_loops { String::from_iter(loops) } else { properties.collect() })
}

pub fn results(results: &Results, options: &Options) -> String {
    if let Some(coverage) = &results.report.coverage {
        return covered(coverage, options.trace);
    }
    let mut properties = Vec::from_iter(&results.properties);
    properties.sort_by_key(|it| (file(&it.location), &it.location.function, it.location.line));
    let failed = Vec::from_iter(properties.iter().filter(|it| it.status == Status::Failure));
    let mut text = String::new();
    if options.keep_going {
        text += "** Results:\n";
        for group in properties.chunk_by(|it, next| {
            (file(&it.location), &it.location.function) == (file(&next.location), &next.location.function)
        }) {
            text += &format!("{} function {}\n", file(&group[0].location), group[0].location.function);
            text.extend(
                group
                    .iter()
                    .map(|it| format!("[{}] line {} {}: {}\n", it.id, it.location.line, it.description, it.status)),
            );
            text += "\n";
        }
        text.extend(failed.iter().filter(|_| options.trace).map(|it| format!("Trace for {}:\n\n{}", it.id, trace(it))));
        text += &format!("** {} of {} failed\n", failed.len(), properties.len());
    } else {
        text.extend(failed.first().map(|it| format!("Counterexample:\n\n{}", trace(it))));
    }
    text.extend(results.notes.iter().map(|note| format!("note: {note}\n")));
    text + &match &results.conclusion {
        Conclusion::Successful => "VERIFICATION SUCCESSFUL\n".into(),
        Conclusion::Failed => "VERIFICATION FAILED\n".into(),
        Conclusion::Inconclusive(reason) => format!("reason: {reason}\nVERIFICATION INCONCLUSIVE\n"),
    }
}

fn trace(property: &PropertyResult) -> String {
    let (mut text, violation) = (String::new(), property.violation.as_ref());
    for (step, number) in violation.iter().flat_map(|it| &it.trace).zip(1..).filter(|it| !it.0.changes.is_empty()) {
        let Location { function, line, .. } = &step.location;
        text += &format!(
            "State {number} file {} function {function} line {line} thread {}\n{:-<52}\n",
            file(&step.location),
            step.thread,
            ""
        );
        text.extend(step.changes.iter().map(|(name, value)| format!("  {name}={value}\n")));
        text += "\n";
    }
    let Location { function, line, .. } = &property.location;
    let thread = violation.and_then(|it| it.trace.last()).map_or(0, |step| step.thread);
    text += &format!(
        "Violated property:\n  file {} function {function} line {line} thread {thread}\n",
        file(&property.location)
    );
    text += &format!("  {}\n", property.description);
    text.extend(
        violation.iter().flat_map(|it| [&it.detail].into_iter().chain(&it.described)).map(|it| format!("  {it}\n")),
    );
    text + "\n"
}

pub fn status(status: GoalStatus) -> &'static str {
    match status {
        GoalStatus::Covered => "SATISFIED",
        GoalStatus::Unreached => "FAILED",
        GoalStatus::Undecided => "UNKNOWN",
    }
}

fn covered(coverage: &Coverage, with_tests: bool) -> String {
    let goals = coverage.goals.iter().zip(goal_ids(coverage));
    let lines =
        goals.map(|(it, id)| format!("[{id}] {} {}: {}\n", place(&it.location), it.description, status(it.status)));
    let (covered, all) = (coverage.covered(), coverage.goals.len());
    let share = if all == 0 { 100.0 } else { 100.0 * covered as f64 / all as f64 };
    let mut text =
        format!("** coverage results:\n{}\n** {covered} of {all} covered ({share:.1}%)\n", String::from_iter(lines));
    text.extend(coverage.reason.iter().map(|reason| format!("reason: {reason}\n")));
    if with_tests {
        text += "\nTest suite:\n";
        text.extend(coverage.tests.iter().map(|it| it.in_words() + "\n"));
    }
    text
}
