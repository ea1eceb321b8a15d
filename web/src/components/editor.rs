//! The source editor, and what the stages mark in it.

use super::gutter;
use crate::compiler::Compiled;
use crate::focus::{Focused, use_focus};
use crate::glue::{self, Editor};
use crate::pipeline::{Failure, Pipeline, Status, use_answer, use_pipeline};
use crate::project::language_of;
use crate::share::use_navigation;
use crate::state::{Action, Job, Language, Store, use_store};
use crate::tabs::Tab;
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::view::{ClausesByLine, Focus, Selection};
use unspool_core::{Diagnostic, Error, Explanation, FileId, Location, ParseError, Position, Severity};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

/// As `web/glue/editor.ts` sends it.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum EditorEvent {
    Edit(String),
    Pick(Stretch),
    Hover(Option<Stretch>),
    Check,
}

#[derive(Deserialize)]
struct Stretch {
    from: Position,
    to: Position,
}

impl Stretch {
    fn selection(self, store: &Store) -> Selection {
        let file = FileId::nth(store.shown_file);
        match store.job.is_compiled() {
            true => Selection::Source { from: Position { file, ..self.from }, to: Position { file, ..self.to } },
            false => Selection::Ir((self.from.line..=self.to.line).collect()),
        }
    }
}

#[derive(Clone, PartialEq, Serialize)]
struct Mark {
    kind: &'static str,
    line: u32,
    column: u32,
}

#[derive(Clone, PartialEq, Serialize)]
pub struct Problem {
    line: u32,
    /// In bytes from 1.
    column: u32,
    /// In bytes; 0 marks one token.
    length: usize,
    severity: &'static str,
    message: String,
}

impl Problem {
    pub fn in_text(text: &str, error: &ParseError) -> Self {
        let (before, rest) = text.split_at_checked(error.span.start).unwrap_or_default();
        let column = before.len() - before.rfind('\n').map_or(0, |newline| newline + 1) + 1;
        let length = error.span.len().min(rest.find('\n').unwrap_or(rest.len()));
        Self { line: error.line, column: column as u32, length, severity: "error", message: error.message.clone() }
    }
}

/// Where in the job's files the report's location lies, if it does.
pub fn position_of(location: &Location, job: &Job) -> Option<Position> {
    if !job.is_compiled() {
        return Some(Position { file: FileId::FIRST, line: location.ir_line, column: 0 });
    }
    let file = FileId::nth(job.place_of(location.file.as_ref()?)?);
    Some(Position { file, line: location.line, column: location.column })
}

pub fn go_to(position: Position, job: &Job, focus: &Focused) -> Html {
    let (focus, line) = (focus.clone(), position.line);
    let file =
        if job.files.is_empty() { String::new() } else { format!(" of {}", job.file(position.file.index()).name) };
    html! { <button onclick={move |_| focus.edit_at(position)}>{format!("Go to line {line}{file}")}</button> }
}

/// Where the job's files do not compile or parse.
fn errors(job: &Job, pipeline: &Pipeline) -> Vec<Position> {
    let errors = problems(job, pipeline).into_iter().filter(|(_, it)| it.severity == "error" && it.line > 0);
    errors.map(|(file, Problem { line, column, .. })| Position { file, line, column }).collect()
}

/// The errors, or else where checks fail.
pub fn faults(job: &Job, pipeline: &Pipeline) -> Vec<Position> {
    let run = pipeline.run.as_ref().filter(|_| pipeline.status == Status::Done);
    let violations =
        run.iter().map(|run| &run.summary.report).filter(|it| it.model.is_none()).flat_map(|it| &it.violations);
    errors(job, pipeline).into_iter().chain(violations.filter_map(|it| position_of(&it.location, job))).collect()
}

fn positions(focus: &Focus, job: &Job) -> Vec<Position> {
    match job.is_compiled() {
        true => focus.source.clone(),
        false => focus.ir_lines.iter().map(|&line| Position { file: FileId::FIRST, line, column: 0 }).collect(),
    }
}

/// Whole lines of one file.
fn reasons(explanation: &Explanation, job: &Job, file: FileId) -> [(&'static str, Vec<Position>); 3] {
    let lines = |locations: &[Location]| {
        Vec::from_iter(locations.iter().filter_map(|it| Some(Position { column: 0, ..position_of(it, job)? })))
    };
    let [needed, kept, spare] =
        [&explanation.needed, &explanation.kept, &explanation.unneeded_assumptions].map(|it| lines(it));
    let all = (1..=job.file(file.index()).source.lines().count() as u32).map(|line| Position { file, line, column: 0 });
    let dimmed = all.filter(|at| ![&needed, &kept, &spare].iter().any(|list| list.contains(at))).collect();
    [("needed", needed), ("spare", spare), ("dimmed", dimmed)]
}

fn marks(job: &Job, shown: FileId, pipeline: &Pipeline, focus: &Focused) -> Vec<Mark> {
    let mut kinds = vec![("failure", faults(job, pipeline))];
    let run = pipeline.run.as_ref().filter(|run| run.job.source == job.source && run.job.files == job.files);
    if let Some(run) = run.filter(|_| errors(job, pipeline).is_empty()) {
        let cause = run.summary.report.location.as_ref().filter(|_| pipeline.status == Status::Done);
        if let Some(explanation) = run.summary.report.explanation.as_ref().filter(|_| pipeline.status == Status::Done) {
            kinds.extend(reasons(explanation, job, shown));
        }
        kinds.extend([
            ("cause", Vec::from_iter(cause.and_then(|location| position_of(location, job)))),
            ("hovered", positions(&focus.hovered, job)),
            ("selected", positions(&focus.selected, job)),
            ("current", positions(&focus.current, job)),
        ]);
    }
    let all = kinds.into_iter().flat_map(|(kind, positions)| positions.into_iter().map(move |at| (kind, at)));
    all.filter(|(_, at)| at.file == shown)
        .map(|(kind, Position { line, column, .. })| Mark { kind, line, column })
        .collect()
}

fn diagnosed(job: &Job, compiled: &Compiled) -> Vec<(FileId, Problem)> {
    let problem = |diagnostic: &Diagnostic| Problem {
        line: diagnostic.line,
        column: diagnostic.columns.start,
        length: diagnostic.columns.len(),
        severity: match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "info",
        },
        message: diagnostic.message.clone(),
    };
    compiled.diagnostics.iter().filter_map(|it| Some((FileId::nth(job.place_of(&it.file)?), problem(it)))).collect()
}

fn problems(job: &Job, pipeline: &Pipeline) -> Vec<(FileId, Problem)> {
    match (&pipeline.status, &pipeline.run) {
        (Status::Failed(Failure::Compile(compiled)), _) => diagnosed(job, compiled),
        (Status::Failed(Failure::Rejected(Error::Parse(error))), _) if language(job, error.file) != Language::C => {
            vec![(error.file, Problem::in_text(&job.file(error.file.index()).source, error))]
        }
        (Status::Done, Some(run)) => run.compiled.iter().flat_map(|compiled| diagnosed(job, compiled)).collect(),
        _ => Vec::new(),
    }
}

fn language(job: &Job, file: FileId) -> Language {
    if file == FileId::FIRST { job.language } else { language_of(&job.file(file.index()).name).unwrap_or_default() }
}

fn handle(event: EditorEvent, store: &Store, pipeline: &Pipeline, focus: &Focused) {
    match event {
        EditorEvent::Edit(text) => store.dispatch(Action::Edit(text)),
        EditorEvent::Pick(stretch) => focus.select(Some(stretch.selection(store))),
        EditorEvent::Hover(stretch) => focus.hover(stretch.map(|stretch| stretch.selection(store))),
        EditorEvent::Check => pipeline.check.emit(()),
    }
}

/// Tells the editor, once there is one, whenever `value` changes.
#[hook]
fn use_told<T, F>(editor: &Option<Rc<Editor>>, value: T, tell: F)
where
    T: PartialEq + 'static,
    F: FnOnce(&Editor, &T) + 'static,
{
    let editor = editor.clone();
    use_effect_with((editor.is_some(), value), move |(_, value)| {
        if let Some(editor) = editor {
            tell(&editor, value);
        }
    });
}

/// Whenever the positions change and none is in sight, turns to the file of the first, unless the user is typing.
#[hook]
fn use_following(store: &Store, positions: Vec<Position>) {
    let store = store.clone();
    use_effect_with(positions, move |positions| {
        if gloo::utils::document().query_selector(".editor :focus").is_ok_and(|focused| focused.is_some()) {
            return;
        }
        if let Some(first) =
            positions.first().filter(|_| positions.iter().all(|at| at.file.index() != store.shown_file))
        {
            store.dispatch(Action::ShowFile(first.file.index()));
        }
    });
}

#[component]
pub fn SourceEditor() -> Html {
    let (store, pipeline, focus) = (use_store(), use_pipeline(), use_focus());
    let element = use_node_ref();
    let editor = use_state(|| None::<Rc<Editor>>);
    // The editor keeps its handler for life, so the handler looks here for what is current.
    let current = use_mut_ref(|| None);
    current.replace(Some((store.clone(), pipeline.clone(), focus.clone())));

    use_effect_with((), {
        let (element, editor) = (element.clone(), editor.setter());
        move |()| {
            let on_event = Closure::<dyn Fn(String)>::new(move |event: String| {
                let Some((store, pipeline, focus)) = current.borrow().clone() else { return };
                handle(serde_json::from_str(&event).expect("the editor sends JSON"), &store, &pipeline, &focus);
            });
            let made =
                Rc::new(Editor::new(&element.cast().expect("it is drawn"), &on_event.into_js_value(), "Program"));
            editor.set(Some(made.clone()));
            move || made.destroy()
        }
    });

    let (job, shown) = (&store.job, FileId::nth(store.shown_file));
    let (navigation, file) = (use_navigation(), job.file(store.shown_file));
    // Each file is a document of its own.
    let (opening, address) =
        (navigation.opening() << 8 | shown.index() as u32, format!("{} {}", navigation.address(), shown.index()));
    use_told(&editor, (opening, address, file.source), |editor, (opening, address, text)| {
        editor.set_document(*opening, address, text)
    });
    use_told(&editor, language(job, shown), |editor, language| editor.set_language(language.extension()));
    use_told(&editor, store.exercise.is_some(), |editor, &locked| editor.set_locked(locked));
    let problems = Vec::from_iter(problems(job, &pipeline).into_iter().filter(|it| it.0 == shown).map(|it| it.1));
    use_told(&editor, (shown, problems), |editor, (_, problems)| editor.set_problems(&glue::json(problems)));
    let clauses = use_answer((store.tab == Tab::Sat).then_some(ClausesByLine(shown)));
    let coverage = pipeline.run.iter().filter(|_| !pipeline.stale).flat_map(|run| &run.summary.report.coverage);
    let goals = coverage
        .flat_map(|it| &it.goals)
        .filter_map(|it| Some((position_of(&it.location, job).filter(|at| at.file == shown)?.line, it)));
    let bars = clauses.map_or_else(|| gutter::goals(goals), |clauses| gutter::heat(&clauses));
    use_told(&editor, (shown, bars), |editor, (_, bars)| editor.set_heat(&glue::json(bars)));
    use_following(&store, focus.selected.source.clone());
    use_following(&store, focus.current.source.clone());
    use_following(&store, Vec::from_iter(*focus.caret));
    let marks = marks(job, shown, &pipeline, &focus);
    let first = |kind| marks.iter().find(|mark| mark.kind == kind).map(|mark| mark.line);
    let reveal = |editor: &Editor, line: &Option<u32>| line.iter().for_each(|&line| editor.reveal(line));
    use_told(&editor, first("failure").or(first("cause")), reveal);
    use_told(&editor, first("selected"), reveal);
    use_told(&editor, first("current"), reveal);
    let caret = focus.caret.setter();
    use_told(&editor, focus.caret.filter(|at| at.file == shown), move |editor, position| {
        if let Some(position) = position {
            editor.put_caret(position.line, position.column);
            caret.set(None);
        }
    });
    use_told(&editor, (shown, marks), |editor, (_, marks)| editor.set_marks(&glue::json(marks)));
    html! { <div class="editor" ref={element} /> }
}
