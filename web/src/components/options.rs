//! The options that are not needed at every turn.

use super::cbmc::CbmcCommand;
use super::controls::{ParsedField, checkbox, select};
use crate::pipeline::{Failure, Status, use_pipeline};
use crate::state::{Language, Store, configure, use_store};
use unspool_core::{CheckKind, Checks, Control, Error, Options, Section, Standard, Tactic, Target, Widget};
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
        <>
        if store.job.is_compiled() { <CbmcCommand /> }
        <div class="options">
            if store.job.language != Language::Smt {
                <div class="stacked">{checks(&store)}{tactics(&store)}</div>
                <div class="stacked">{surroundings(&store)}{checker(&store, functions)}</div>
            } else {
                {tactics(&store)}
            }
            <div class="stacked">
                if store.job.is_compiled() { {compiler(&store)} }
                <fieldset><legend>{"Limits"}</legend>{controls(&store, Section::Limits)}</fieldset>
                <fieldset><legend>{"Arrays"}</legend>{controls(&store, Section::Arrays)}</fieldset>
            </div>
        </div>
        </>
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

/// The options of a section that the core's table describes.
fn controls(store: &Store, section: Section) -> Html {
    let (options, is_program) = (&store.job.options, store.job.language != Language::Smt);
    let control = |&Control { label, ref widget, show, set, fits, .. }: &Control<Options>| {
        let value = show(options);
        let choose = move |options: &mut Options, text: &str| set(options, text).expect("it has been read");
        let change = configure(store, move |job, text: String| job.options.adjust(|options| choose(options, &text)));
        match *widget {
            // One that is set stays in sight, so that it can be undone.
            _ if !fits(options, is_program) && value == show(&Options::default()) => html! {},
            Widget::Switch => checkbox(label, value == "true", change.reform(|on: bool| on.to_string())),
            Widget::InvertedSwitch => checkbox(label, value == "false", change.reform(|on: bool| (!on).to_string())),
            Widget::Choice(choices) => {
                let offered = choices.iter().filter(|(text, _)| {
                    let mut chosen = options.clone();
                    choose(&mut chosen, text);
                    *text == value || fits(&chosen, is_program)
                });
                select(label, offered.map(|&(text, title)| (text.to_owned(), title)), &value, change)
            }
            Widget::Text(placeholder) => {
                let read = move |text: String| {
                    let mut options = Options::default();
                    set(&mut options, &text).map(|()| show(&options))
                };
                html! { <ParsedField {label} {placeholder} {value} {read} on_change={change} /> }
            }
        }
    };
    Options::CONTROLS.iter().filter(|control| control.section == section).map(control).collect()
}

fn surroundings(store: &Store) -> Html {
    let targets = Target::all().map(|target| (target, target.title()));
    html! {
        <fieldset>
            <legend>{"Where it runs"}</legend>
            {select("Target", targets, &store.job.compile.target, configure(store, |job, it| job.compile.target = it))}
            if store.job.language == Language::Ir { <p>{"IR that has a data layout keeps its own."}</p> }
            {controls(store, Section::Surroundings)}
            <p>{"A stub returns anything and changes nothing. "}<code>{"all"}</code>{" is each function with no body."}</p>
        </fieldset>
    }
}

fn checker(store: &Store, functions: &[String]) -> Html {
    let options = &store.job.options;
    let missing = options.entry.iter().filter(|entry| !functions.contains(entry));
    let entries = missing.chain(functions).map(|name| (Some(name.clone()), name.clone()));
    let entries = [(None, "Automatic".to_owned())].into_iter().chain(entries);
    html! {
        <fieldset>
            <legend>{"Checker"}</legend>
            {select("Entry", entries, &options.entry, configure(store, |job, it| job.options.entry = it))}
            {controls(store, Section::Checker)}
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

fn compiler(store: &Store) -> Html {
    let compile = &store.job.compile;
    let optimise = configure(store, |job, level| (job.compile.optimise, job.compile.instrument) = (level, None));
    let standards = [(Standard::C89, "C89"), (Standard::C99, "C99"), (Standard::C11, "C11"), (Standard::C23, "C23")];
    let dialects = [(None, "C17")].into_iter().chain(standards.map(|(it, title)| (Some(it), title)));
    let dialects = dialects
        .map(|(it, title)| ((it, false), title))
        .chain(store.job.files.is_empty().then_some(((None, true), "C++17")));
    let is_cxx = store.job.files.is_empty() && unspool_core::is_cxx(&store.job.file_name());
    let dialect = (compile.std.filter(|&it| it != Standard::C17 && !is_cxx), is_cxx);
    let choose_dialect = configure(store, move |job, (standard, as_cxx): (Option<Standard>, bool)| {
        job.compile.std = standard;
        if as_cxx != is_cxx {
            job.c_extension = as_cxx.then(|| "cpp".into());
        }
    });
    let instrument = configure(store, |job, on| job.compile.instrument = Some(on));
    html! {
        <fieldset>
            <legend>{"Compiler"}</legend>
            <ParsedField
                label="Macros" placeholder="N=8 DEBUG" value={compile.defines.join(" ")}
                read={|text: String| defines(&text).map(|defines| defines.join(" "))}
                on_change={configure(store, |job, text: String| job.compile.defines = text.split_whitespace().map(String::from).collect())}
            />
            {select("Dialect", dialects, &dialect, choose_dialect)}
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
