//! Runs each strategy on the current program, and charts what it leaves and costs.

use crate::checker::Checker;
use crate::components::with_code;
use crate::pipeline::{Run, use_pipeline};
use crate::state::Language;
use crate::tabs::experiment::use_kept;
use crate::words::{duration, grouped};
use unspool_core::view::{StrategyResult, TryStrategy};
use unspool_core::{Memory, Options, Verdict};
use yew::prelude::*;

const SECONDS_EACH: f64 = 10.0;

/// Of the contenders that have finished, in order.
pub type Results = Vec<Result<StrategyResult, String>>;

struct Contender {
    name: &'static str,
    memory: Memory,
    witness: bool,
}

/// The witness index comes last, because a formula has no use for it.
const CONTENDERS: [Contender; 4] = [
    Contender { name: "List", memory: Memory::List, witness: false },
    Contender { name: "FAS", memory: Memory::Fas, witness: false },
    Contender { name: "SEAM", memory: Memory::Seam, witness: false },
    Contender { name: "SEAM with a witness index", memory: Memory::Seam, witness: true },
];

struct Measure {
    title: &'static str,
    of: fn(&StrategyResult) -> f64,
    write: fn(f64) -> String,
}

const MEASURES: [Measure; 4] = [
    Measure { title: "Reads left over", of: |it| it.reads_left as f64, write: count },
    Measure { title: "Terms", of: |it| it.report.stats.terms as f64, write: count },
    Measure { title: "Clauses", of: |it| it.report.stats.clauses as f64, write: count },
    Measure { title: "Time", of: milliseconds, write: duration },
];

fn count(value: f64) -> String {
    grouped(value as usize)
}

fn milliseconds(result: &StrategyResult) -> f64 {
    let ms = &result.report.stats.ms;
    ms.encode + ms.blast + ms.solve + ms.replay
}

fn contenders(run: &Run) -> &'static [Contender] {
    &CONTENDERS[..CONTENDERS.len() - usize::from(run.job.language == Language::Smt)]
}

/// In a worker of its own, so that the tabs go on answering and no trial warms up the next.
async fn try_out(run: &Run, contender: &Contender) -> Result<StrategyResult, String> {
    let mut options: Options = run.job.options.clone();
    (options.memory, options.abstract_arrays, options.timeout) =
        (contender.memory, contender.witness, Some(SECONDS_EACH));
    (options.no_store_maps, options.no_base_normalisation, options.no_intervals) = (false, false, false);
    (options.all, options.keep_going, options.certify) = (false, false, false);
    let text = run.compiled.as_ref().map_or(&*run.job.source, |compiled| &compiled.ir).to_owned();
    let checker = Checker::in_workshop(Callback::noop()).await.map_err(|died| died.0)?;
    let (is_formula, target) = (run.job.language == Language::Smt, run.job.compile.target);
    let answer = checker.ask(&TryStrategy { text, is_formula, options, target }).await;
    answer.map_err(|died| died.0)?.expect("a trial always has an answer").map_err(|error| error.to_string())
}

#[component]
pub fn Comparison() -> Html {
    let (run, experiment) = (use_pipeline().run, use_kept().strategies);
    let kept = experiment.kept.clone();
    use_effect_with(run.clone().filter(|_| kept.is_none()), move |run| {
        let Some(run) = run.clone() else { return };
        experiment.start(run.job.clone(), Results::new(), |publish| async move {
            let mut so_far = Results::new();
            for contender in contenders(&run) {
                so_far.push(try_out(&run, contender).await);
                publish.emit(so_far.clone());
            }
            so_far
        });
    });
    let Some(run) = run else { return html! {} };
    let results = kept.as_ref().map_or(&[][..], |kept| &kept.findings);

    let cell = |measure: &Measure, result: &StrategyResult| {
        let (value, most) = ((measure.of)(result), results.iter().flatten().map(measure.of).fold(1.0, f64::max));
        let meter = html! { <meter aria-hidden="true" value={value.to_string()} max={most.to_string()} /> };
        html! { <td>{(measure.write)(value)}{meter}</td> }
    };
    let row = |(position, contender): (usize, &Contender)| {
        let cells = match results.get(position) {
            None => {
                html! { <td colspan="5" class="faint">{if position == results.len() { "Running…" } else { "Waiting" }}</td> }
            }
            Some(Err(problem)) => html! { <td colspan="5">{with_code(problem)}</td> },
            Some(Ok(result)) => html! {
                <><td title={result.report.summary.replace('`', "")}>{answer(result)}</td>{for MEASURES.iter().map(|it| cell(it, result))}</>
            },
        };
        html! { <tr><th scope="row">{contender.name}</th>{cells}</tr> }
    };
    html! {
        <div class="comparison">
            <table class="facts" aria-label="Strategies" aria-busy={(results.len() < contenders(&run).len()).to_string()}>
                <thead>
                    <tr>
                        <th scope="col">{"Strategy"}</th><th scope="col">{"Verdict"}</th>
                        for measure in &MEASURES { <th scope="col">{measure.title}</th> }
                    </tr>
                </thead>
                <tbody>{for contenders(&run).iter().enumerate().map(row)}</tbody>
            </table>
            <p class="faint">
                {format!("Each has all its parts switched on, and {SECONDS_EACH} seconds. A read is left over each time \
                          that it can neither skip nor take a store, or a whole map of them, and becomes a choice.")}
            </p>
        </div>
    }
}

fn answer(result: &StrategyResult) -> String {
    match (result.report.verdict, &result.report.model) {
        (Verdict::Safe, Some(_)) => "unsat".into(),
        (Verdict::Unsafe, Some(_)) => "sat".into(),
        (verdict, _) => verdict.to_string(),
    }
}
