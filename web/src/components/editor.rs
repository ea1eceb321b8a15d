//! The source editor, and what the stages mark in it.

use crate::compiler::Compiled;
use crate::focus::{Focused, use_focus};
use crate::glue::{self, Editor};
use crate::pipeline::{Failure, Pipeline, Status, use_answer, use_pipeline};
use crate::share::use_navigation;
use crate::state::{Action, Job, Language, Store, use_store};
use crate::tabs::Tab;
use crate::words::{compact, counted};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use unspool_core::view::{ClausesByLine, Focus, Selection};
use unspool_core::{Diagnostic, Error, FileId, Location, ParseError, Position, Severity};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

/// The one that the editor shows.
const EDITED: FileId = FileId::FIRST;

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
    fn selection(self, language: Language) -> Selection {
        match language {
            Language::C => Selection::Source { from: self.from, to: self.to },
            _ => Selection::Ir((self.from.line..=self.to.line).collect()),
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

/// Where in the editor's text the report's location lies, if it does.
pub fn position_of(location: &Location, job: &Job) -> Option<Position> {
    match (job.language, &location.file) {
        (Language::C, Some(file)) if *file == job.file_name() => {
            Some(Position { file: location.unit, line: location.line, column: location.column })
        }
        (Language::C, _) => None,
        _ => Some(Position { file: location.unit, line: location.ir_line, column: 0 }),
    }
}

pub fn go_to(position: Position, focus: &Focused) -> Html {
    let focus = focus.clone();
    html! { <button onclick={move |_| focus.edit_at(position)}>{format!("Go to line {}", position.line)}</button> }
}

/// Where the editor's text does not compile or parse.
pub fn errors(job: &Job, pipeline: &Pipeline) -> Vec<Position> {
    let errors = problems(job, pipeline).into_iter().filter(|problem| problem.severity == "error" && problem.line > 0);
    errors.map(|Problem { line, column, .. }| Position { file: EDITED, line, column }).collect()
}

fn positions(focus: &Focus, language: Language) -> Vec<Position> {
    match language {
        Language::C => focus.source.clone(),
        _ => focus.ir_lines.iter().map(|&line| Position { file: EDITED, line, column: 0 }).collect(),
    }
}

fn marks(job: &Job, pipeline: &Pipeline, focus: &Focused) -> Vec<Mark> {
    let mark = |kind, Position { line, column, .. }| Mark { kind, line, column };
    let run = pipeline.run.as_ref().filter(|run| run.job.source == job.source);
    let errors = errors(job, pipeline);
    let Some(run) = run.filter(|_| errors.is_empty()) else {
        return errors.into_iter().map(|at| mark("failure", at)).collect();
    };
    let report = Some(&run.summary.report).filter(|_| pipeline.status == Status::Done);
    let failures = report
        .iter()
        .filter(|report| report.model.is_none())
        .flat_map(|report| &report.violations)
        .map(|violation| &violation.location);
    let cause = report.and_then(|report| report.location.as_ref());
    let kinds: [(&str, Vec<Position>); 5] = [
        ("failure", failures.filter_map(|location| position_of(location, job)).collect()),
        ("cause", cause.and_then(|location| position_of(location, job)).into_iter().collect()),
        ("hovered", positions(&focus.hovered, job.language)),
        ("selected", positions(&focus.selected, job.language)),
        ("current", positions(&focus.current, job.language)),
    ];
    let all = kinds.into_iter().flat_map(|(kind, positions)| positions.into_iter().map(move |at| (kind, at)));
    all.filter(|(_, at)| at.file == EDITED).map(|(kind, at)| mark(kind, at)).collect()
}

fn diagnosed(job: &Job, compiled: &Compiled) -> Vec<Problem> {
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
    compiled.diagnostics.iter().filter(|diagnostic| diagnostic.file == job.file_name()).map(problem).collect()
}

fn problems(job: &Job, pipeline: &Pipeline) -> Vec<Problem> {
    match (&pipeline.status, &pipeline.run) {
        (Status::Failed(Failure::Compile(compiled)), _) => diagnosed(job, compiled),
        (Status::Failed(Failure::Rejected(Error::Parse(error))), _) if job.language != Language::C => {
            vec![Problem::in_text(&job.source, error)]
        }
        (Status::Done, Some(run)) => run.compiled.iter().flat_map(|compiled| diagnosed(job, compiled)).collect(),
        _ => Vec::new(),
    }
}

/// `Heat` in `web/glue/marks.ts`.
#[derive(PartialEq, Serialize)]
struct Heat {
    line: u32,
    share: f64,
    label: String,
    title: String,
}

fn heat(clauses_by_line: &[(u32, usize)]) -> Vec<Heat> {
    let most = clauses_by_line.iter().map(|&(_, clauses)| clauses).max().unwrap_or(1) as f64;
    let bar = |&(line, clauses): &(u32, usize)| Heat {
        line,
        share: clauses as f64 / most,
        label: compact(clauses),
        title: counted(clauses, "clause"),
    };
    clauses_by_line.iter().map(bar).collect()
}

fn handle(event: EditorEvent, store: &Store, pipeline: &Pipeline, focus: &Focused) {
    let language = store.job.language;
    match event {
        EditorEvent::Edit(text) => store.dispatch(Action::Edit(text)),
        EditorEvent::Pick(stretch) => focus.select(Some(stretch.selection(language))),
        EditorEvent::Hover(stretch) => focus.hover(stretch.map(|stretch| stretch.selection(language))),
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

    let job = &store.job;
    let navigation = use_navigation();
    use_told(
        &editor,
        (navigation.opening(), navigation.address(), job.source.clone()),
        |editor, (opening, address, text)| {
            editor.set_document(*opening, &address.to_string(), text);
        },
    );
    use_told(&editor, job.language, |editor, language| editor.set_language(language.extension()));
    use_told(&editor, store.exercise.is_some(), |editor, &locked| editor.set_locked(locked));
    use_told(&editor, problems(job, &pipeline), |editor, problems| editor.set_problems(&glue::json(problems)));
    let clauses = use_answer((store.tab == Tab::Sat).then_some(ClausesByLine(EDITED)));
    let bars = clauses.map(|clauses| heat(&clauses)).unwrap_or_default();
    use_told(&editor, bars, |editor, bars| editor.set_heat(&glue::json(bars)));
    let marks = marks(job, &pipeline, &focus);
    let first = |kind| marks.iter().find(|mark| mark.kind == kind).map(|mark| mark.line);
    let reveal = |editor: &Editor, line: &Option<u32>| line.iter().for_each(|&line| editor.reveal(line));
    use_told(&editor, first("failure").or(first("cause")), reveal);
    use_told(&editor, first("selected"), reveal);
    use_told(&editor, first("current"), reveal);
    let caret = focus.caret.setter();
    use_told(&editor, *focus.caret, move |editor, position| {
        position.iter().for_each(|position| editor.put_caret(position.line, position.column));
        caret.set(None);
    });
    use_told(&editor, marks, |editor, marks| editor.set_marks(&glue::json(marks)));
    html! { <div class="editor" ref={element} /> }
}
