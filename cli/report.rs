//! A report, laid out for reading.

use crate::input::Input;
use crate::listings;
use crate::output::{self, Level};
use crate::sources::Sources;
use unspool_core::{
    BoundResult, CheckResult, Explanation, Location, Obligation, Proof, ProofMeans, Repair, Report, Verdict, Violation,
};

/// `--json` has them all.
const INPUTS_SHOWN: usize = 40;

pub fn level(verdict: Verdict) -> Level<'static> {
    match verdict {
        Verdict::Safe => Level::NOTE.with_name("safe"),
        Verdict::Unsafe => Level::ERROR.with_name("unsafe"),
        Verdict::Bounded => Level::WARNING.with_name("bounded"),
        Verdict::Unknown => Level::WARNING.with_name("unknown"),
    }
}

pub fn render(report: &Report, repairs: &[Repair], input: &Input) -> String {
    let (mut sections, sources) = (Vec::new(), &Sources::new(input));
    for violation in &report.violations {
        let heading = match report.violations.len() {
            1 => report.summary.clone(),
            _ => violation.sentence(),
        };
        let places = [(sources.place(&violation.location), violation.detail.as_str())];
        sections.push(output::render(level(report.verdict), &heading, &places, &inputs(violation)));
        sections.extend((!violation.trace.is_empty()).then(|| match violation.preemptions {
            Some(_) => listings::schedule(&violation.trace, |location| sources.place(location).text().into()),
            None => listings::trace(&violation.trace),
        }));
    }
    if report.violations.iter().any(|it| it.lists_only_changes) {
        let common = Vec::from_iter(report.common_inputs.iter().map(|it| format!("{} = {}", it.name, it.value)));
        sections.push(output::render(Level::NOTE, "The common inputs", &[], &[("inputs", first_few(&common))]));
    }
    if report.violations.is_empty() {
        let places: Vec<_> = report.location.iter().map(|location| (sources.place(location), "")).collect();
        sections.push(output::render(level(report.verdict), &report.summary, &places, &[]));
    }
    let remedies = report.remedies.iter().map(|remedy| {
        let flags = shlex::try_join(remedy.flags().iter().map(String::as_str)).unwrap_or_default();
        output::render(Level::HELP, &format!("{}: {flags}", remedy.label()), &[], &[])
    });
    let repairs = repairs.iter().map(|it| output::render(Level::HELP.with_name("repair"), &it.description, &[], &[]));
    sections.extend(Some(remedies.chain(repairs).collect::<String>()).filter(|text| !text.is_empty()));
    for warning in &report.warnings {
        let places: Vec<_> = warning.locations.iter().map(|location| (sources.place(location), "")).collect();
        sections.push(output::render(Level::WARNING, &warning.message, &places, &[]));
    }
    let checks = report.checks.iter().map(|CheckResult { kind, location, status, .. }| {
        let Location { function, line, column, .. } = location;
        format!("{status:<12} {kind:<18} {:<9} {}", format!("{line}:{column}"), function.escape_debug())
    });
    sections.extend(table(format!("{:<12} {:<18} {:<9} function", "status", "check", "line"), checks));
    let bounds = (report.bounds.iter()).map(|BoundResult { unwind, verdict, terms, clauses, .. }| {
        format!("{unwind:>6}  {verdict:<8} {terms:>9} {clauses:>9}")
    });
    sections.extend(table(format!("{:>6}  {:<8} {:>9} {:>9}", "bound", "verdict", "terms", "clauses"), bounds));
    sections.extend(report.proof.iter().chain(&report.failed_proof).map(|it| proof(it, sources)));
    sections.extend(report.explanation.iter().map(|it| explanation(it, sources)));
    sections.extend(report.coverage.as_ref().map(listings::coverage));
    sections.push(terms(report));
    sections.join("\n")
}

fn explanation(explanation: &Explanation, sources: &Sources) -> String {
    let row = |location: &Location| {
        let remark = match () {
            () if explanation.undecided.contains(location) => "perhaps",
            () if explanation.needed_assumptions.contains(location) => "assumed",
            () => "",
        };
        format!("{:>9}  {remark:<7}  {}\n", location.in_words(), sources.place(location).text().trim())
    };
    let spare = explanation.unneeded_assumptions.iter().map(|location| {
        output::render(Level::HELP, "This assumption is not needed.", &[(sources.place(location), "")], &[])
    });
    let heading = output::render(Level::INFO.with_name("why"), &explanation.summary(), &[], &[]);
    let rows = output::without_controls(&String::from_iter(explanation.needed.iter().map(row)).replace('\t', " "));
    [heading, rows].into_iter().chain(spare).collect()
}

fn proof(proof: &Proof, sources: &Sources) -> String {
    let note = proof.obstacle.as_deref().or((proof.means != ProofMeans::Induction).then(|| proof.means.account()));
    let mut parts = Vec::from_iter(note.map(|it| output::render(Level::NOTE, it, &[], &[])));
    for it in &proof.contracts {
        let heading = format!("`{}` at {}: {}", it.location.function, it.location.in_words(), it.status);
        let notes = Vec::from_iter(it.obstacle.clone().map(|why| ("note", why)));
        parts.push(output::render(Level::INFO.with_name("contract"), &heading, &[], &notes));
    }
    for it in &proof.loops {
        let invariants = it.invariants.iter().enumerate();
        let invariants =
            invariants.map(|(place, text)| (if place < it.stated { "stated" } else { "inferred" }, text.clone()));
        let obligations = Obligation::ALL.map(|obligation| (obligation.title(), it.status(obligation).to_string()));
        let ends = it.terminates.then(|| ("decreases", "proved, so it goes round finitely often".into()));
        let heading = format!("`{}` at {}, with k = {}", it.name, it.location.in_words(), it.k);
        parts.push(output::render(
            Level::INFO.with_name("loop"),
            &heading,
            &[],
            &Vec::from_iter(invariants.chain(obligations).chain(ends)),
        ));
    }
    parts.extend(proof.counterexample.iter().map(|it| {
        output::render(
            Level::WARNING.with_name("counterexample to induction"),
            &it.sentence(),
            &[(sources.place(&it.location), "")],
            &[],
        )
    }));
    parts.concat()
}

/// Nothing if there are no rows.
fn table(heading: String, rows: impl ExactSizeIterator<Item = String>) -> Option<String> {
    (rows.len() > 0).then(|| [heading].into_iter().chain(rows).map(|row| row + "\n").collect())
}

fn first_few(inputs: &[String]) -> String {
    let more = inputs.len().checked_sub(INPUTS_SHOWN).filter(|&more| more > 0);
    let lines = inputs.iter().take(INPUTS_SHOWN).cloned();
    Vec::from_iter(lines.chain(more.map(|more| format!("and {more} more, which --json lists")))).join("\n")
}

fn inputs(violation: &Violation) -> Vec<(&'static str, String)> {
    let described = &violation.described;
    let is_news = |typed: &String| !described.iter().any(|input| input.ends_with(&format!(" = {typed}")));
    let inputs = (!described.is_empty()).then(|| ("inputs", first_few(described)));
    inputs.into_iter().chain(violation.stdin.clone().filter(is_news).map(|typed| ("stdin", typed))).collect()
}

/// What the verdict covers, and what it took.
fn terms(report: &Report) -> String {
    let (stats, ms) = (&report.stats, &report.stats.ms);
    let checked: Vec<String> = report.checked.iter().map(ToString::to_string).collect();
    let total = ms.compile + ms.parse + ms.encode + ms.blast + ms.solve + ms.replay + ms.prove;
    let mut rows = vec![("checked", if checked.is_empty() { "nothing".into() } else { checked.join(", ") })];
    let (heading, names) =
        report.compared.as_ref().map_or(("from", report.entry.clone()), |it| ("compared", it.join("` and `")));
    rows.push((heading, format!("`{names}`, with bound {} and {} poison", report.unwind, report.poison)));
    rows.extend(report.assumed.iter().map(|assumption| ("assumed", assumption.clone())));
    rows.extend(report.certificate.clone().map(|certificate| ("proof", certificate)));
    rows.extend(report.decided_by.as_ref().map(|decider| ("decided", format!("by {decider}"))));
    let sizes = [(stats.instructions, "instruction"), (stats.terms, "term"), (stats.clauses, "clause")];
    let sizes = sizes.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" })).join(", ");
    rows.push(("took", format!("{total:.0} ms for {sizes}")));
    rows.iter().map(|(name, text)| output::render(Level::INFO.with_name(*name), text, &[], &[])).collect()
}
