//! The options that are not needed at every turn.

use super::array_options::arrays;
use super::controls::{ParsedField, checkbox, select};
use crate::pipeline::{Failure, Status, use_pipeline};
use crate::state::{Language, Store, configure, use_store};
use std::str::FromStr;
use unspool_core::{Addresses, CheckKind, Checks, Error, PoisonMode, StackSize, Tactic, Target, UnwindSet};
use yew::prelude::*;

#[component]
pub fn OptionsPanel() -> Html {
    let (store, pipeline) = (use_store(), use_pipeline());
    let functions = match (&pipeline.status, &pipeline.run) {
        (Status::Failed(Failure::Rejected(Error::NoEntry { candidates, .. })), _) => &candidates[..],
        (_, Some(run)) => &run.summary.functions,
        _ => &[],
    };
    html! {
        <div class="options">
            if store.job.language != Language::Smt {
                {checks(&store)}
                <div class="stacked">{surroundings(&store)}{checker(&store, functions)}</div>
            }
            <div class="stacked">
                if store.job.language == Language::C { {compiler(&store)} }
                {limits(&store)}
                {tactics(&store)}
                {arrays(&store)}
            </div>
        </div>
    }
}

fn checks(store: &Store) -> Html {
    let check = |kind: CheckKind| {
        let switch = configure(store, move |job, on| job.options.checks = job.options.checks.with(kind, on));
        checkbox(kind.title(), store.job.options.checks.contains(kind), switch)
    };
    let kinds = |usual| CheckKind::all().filter(move |&kind| Checks::default().contains(kind) == usual);
    html! { <fieldset><legend>{"Look for"}</legend>{for kinds(true).chain(kinds(false)).map(check)}</fieldset> }
}

fn surroundings(store: &Store) -> Html {
    let options = &store.job.options;
    let targets = Target::all().map(|target| (target, target.title()));
    let addresses = [
        (None, "Automatic"),
        (Some(Addresses::Fixed), "Fixed: one layout"),
        (Some(Addresses::Symbolic), "Symbolic: any layout"),
    ];
    let names = |text: String| Ok(text.split([',', ' ']).filter(|name| !name.is_empty()).map(String::from).collect());
    html! {
        <fieldset>
            <legend>{"Where it runs"}</legend>
            {select("Target", targets, &store.job.compile.target, configure(store, |job, it| job.compile.target = it))}
            if store.job.language == Language::Ir { <p>{"IR that has a data layout keeps its own."}</p> }
            {select("Addresses", addresses, &options.addresses, configure(store, |job, it| job.options.addresses = it))}
            <ParsedField<StackSize>
                label="Stack size" placeholder={StackSize::default().to_string()} value={options.stack_size}
                show={|size: StackSize| size.to_string()}
                parse={|text: String| if text.trim().is_empty() { Ok(StackSize::default()) } else { text.parse() }}
                on_change={configure(store, |job, size| job.options.stack_size = size)}
            />
            {checkbox("Allocation succeeds", options.malloc_succeeds, configure(store, |job, on| job.options.malloc_succeeds = on))}
            <ParsedField<Vec<String>>
                label="Stubs" placeholder="read_sensor, log" value={options.stub.clone()}
                show={|names: Vec<String>| names.join(", ")} parse={names}
                on_change={configure(store, |job, names| job.options.stub = names)}
            />
            <p>{"A stub returns anything and changes nothing. "}<code>{"all"}</code>{" is each function with no body."}</p>
        </fieldset>
    }
}

fn checker(store: &Store, functions: &[String]) -> Html {
    let options = &store.job.options;
    let missing = options.entry.iter().filter(|entry| !functions.contains(entry));
    let entries = missing.chain(functions).map(|name| (Some(name.clone()), name.clone()));
    let entries = [(None, "Automatic".to_owned())].into_iter().chain(entries);
    let poison = [
        (None, "Automatic"),
        (Some(PoisonMode::Eager), "Eager: where it is made"),
        (Some(PoisonMode::Deferred), "Deferred: where it is used"),
    ];
    html! {
        <fieldset>
            <legend>{"Checker"}</legend>
            {select("Entry", entries, &options.entry, configure(store, |job, it| job.options.entry = it))}
            {select("Poison", poison, &options.poison, configure(store, |job, it| job.options.poison = it))}
            {checkbox("Keep every local in memory", options.no_promote, configure(store, |job, on| job.options.no_promote = on))}
            {checkbox("Decide every check", options.all, configure(store, |job, on| job.options.all = on))}
            {checkbox("Go on after a failed check", options.keep_going, configure(store, |job, on| job.options.keep_going = on))}
            {checkbox("Certify: check the solver's proof", options.certify, configure(store, |job, on| job.options.certify = on))}
        </fieldset>
    }
}

fn limits(store: &Store) -> Html {
    let options = &store.job.options;
    html! {
        <fieldset>
            <legend>{"Limits"}</legend>
            <ParsedField<UnwindSet>
                label="Per loop" placeholder="main.0:5, fib:3" value={options.unwindset.clone()}
                show={|set: UnwindSet| set.to_string()} parse={|text: String| text.parse()}
                on_change={configure(store, |job, set| job.options.unwindset = set)}
            />
            <ParsedField<Option<u32>>
                label="Call depth" placeholder="any" value={options.depth}
                show={shown::<u32>} parse={|text: String| optional(&text, "a whole number", |_| true)}
                on_change={configure(store, |job, depth| job.options.depth = depth)}
            />
            <ParsedField<Option<f64>>
                label="Seconds" placeholder="no limit" value={options.timeout} show={shown::<f64>}
                parse={|text: String| optional(&text, "a number above zero", |&it: &f64| it > 0.0 && it.is_finite())}
                on_change={configure(store, |job, seconds| job.options.timeout = seconds)}
            />
        </fieldset>
    }
}

fn tactics(store: &Store) -> Html {
    let tactic = |tactic: Tactic| {
        let switch = configure(store, move |job, on| job.options.tactics = job.options.tactics.with(tactic, on));
        checkbox(tactic.title(), store.job.options.tactics.contains(tactic), switch)
    };
    html! { <fieldset><legend>{"The solver's tactics"}</legend>{for Tactic::all().map(tactic)}</fieldset> }
}

fn shown<T: ToString>(value: Option<T>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn optional<T: FromStr>(text: &str, kind: &str, valid: impl Fn(&T) -> bool) -> Result<Option<T>, String> {
    match text.trim() {
        "" => Ok(None),
        text => text.parse().ok().filter(valid).map(Some).ok_or_else(|| format!("`{text}` is not {kind}")),
    }
}

fn compiler(store: &Store) -> Html {
    let compile = &store.job.compile;
    let optimise = configure(store, |job, level| (job.compile.optimise, job.compile.instrument) = (level, None));
    let instrument = configure(store, |job, on| job.compile.instrument = Some(on));
    html! {
        <fieldset>
            <legend>{"Compiler"}</legend>
            <ParsedField<Vec<String>>
                label="Macros" placeholder="N=8 DEBUG" value={compile.defines.clone()}
                show={|defines: Vec<String>| defines.join(" ")} parse={|text: String| defines(&text)}
                on_change={configure(store, |job, defines| job.compile.defines = defines)}
            />
            {select("Optimise", [(0, "-O0"), (1, "-O1"), (2, "-O2")], &compile.optimise, optimise)}
            {checkbox("Instrument before optimising", compile.is_instrumented(), instrument)}
            <p>{"An optimiser may erase undefined behaviour. Instrumentation puts a check before it, which stays."}</p>
        </fieldset>
    }
}

fn defines(text: &str) -> Result<Vec<String>, String> {
    let define = |word: &str| {
        let word = word.strip_prefix("-D").unwrap_or(word);
        let named = word.starts_with(|first: char| first.is_alphabetic() || first == '_');
        if named { Ok(word.to_owned()) } else { Err(format!("`{word}` is not of the form NAME or NAME=VALUE")) }
    };
    text.split_whitespace().filter(|&word| word != "-D").map(define).collect()
}
