//! The examples, and the lessons under `static/lessons`. `docs/course.md` says how one is written.

mod examples;

pub use examples::{EXAMPLES, Example};

use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;
use unspool_core::link::{Claim, Exercise, Link, Settings, Variant};
use unspool_core::view::Selection;
use unspool_core::{FileId, Position, WarningKind};

/// What `build.rs` has made of a lesson's Markdown.
macro_rules! part {
    ($name:literal, $extension:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, $extension))
    };
}

macro_rules! text {
    ($($part:literal),*) => {
        include_str!(concat!("../../static/lessons/", $($part),*))
    };
}

/// `"NAME"."EXTENSION"`, and `+ exercise` if there is a `NAME.exercise.EXTENSION`.
macro_rules! lessons {
    (@starter $name:literal $extension:literal) => { None };
    (@starter $name:literal $extension:literal exercise) => { Some(text!($name, ".exercise.", $extension)) };
    ($($name:literal . $extension:literal $(+ $exercise:ident)?),* $(,)?) => {
        vec![$(Lesson::read(
            $name,
            $extension,
            (part!($name, ".json"), part!($name, ".md")),
            text!($name, ".", $extension),
            lessons!(@starter $name $extension $($exercise)?),
        )),*]
    };
}

pub static COURSE: LazyLock<Vec<Week>> = LazyLock::new(|| {
    let week = |title, lessons| Week { title, lessons };
    vec![
        week(
            "Week 1: Specify",
            lessons![
                "inputs"."c" + exercise,
                "absolute"."c" + exercise,
                "midpoint"."c" + exercise,
                "overrun"."c" + exercise,
                "order"."c",
                "vacuous"."c" + exercise,
            ],
        ),
        week(
            "Week 2: Bounds",
            lessons![
                "unrolling"."c",
                "deep-bug"."c" + exercise,
                "search"."c",
                "leap-year"."c" + exercise,
                "recursion"."c",
            ],
        ),
        week(
            "Week 3: Encode",
            lessons![
                "single-assignment"."c",
                "rewrites"."c",
                "adder"."ll",
                "products"."c",
                "wrong-rule"."c",
                "optimiser"."c" + exercise,
            ],
        ),
        week(
            "Week 4: Memory",
            lessons![
                "read-over-write"."c" + exercise,
                "use-after-free"."c" + exercise,
                "copy"."c", "strategies"."c", "witness"."c",
            ],
        ),
        week("Week 5: Proofs", lessons!["induction"."c", "invariant"."c", "contracts"."c"]),
        week(
            "Apply",
            lessons![
                "bit-count"."c" + exercise,
                "sorting"."c" + exercise,
                "floats"."c",
                "puzzle"."c",
                "papers"."c",
            ],
        ),
    ]
});

/// The step that a lesson opens on.
pub const START: &str = "";
/// The step that sets a lesson's exercise.
pub const EXERCISE: &str = "exercise";

pub struct Week {
    pub title: &'static str,
    pub lessons: Vec<Lesson>,
}

pub struct Lesson {
    pub name: &'static str,
    pub title: String,
    /// In Markdown. A link to `#STEP` opens that step, and a verdict in bold is that of the step last linked.
    pub text: String,
    pub steps: BTreeMap<String, Step>,
    /// Lines that answer the exercise.
    pub solution: Option<String>,
}

pub struct Step {
    pub link: Link,
    /// Parts of the verdict's sentence on which the text relies.
    pub says: Vec<String>,
    /// The kind of the warning that comes with the verdict.
    pub warns: Option<WarningKind>,
}

pub fn lessons() -> impl Iterator<Item = &'static Lesson> {
    COURSE.iter().flat_map(|week| &week.lessons)
}

pub fn lesson(name: &str) -> Option<&'static Lesson> {
    lessons().find(|lesson| lesson.name == name)
}

#[derive(Deserialize)]
struct FrontMatter {
    title: String,
    #[serde(default)]
    steps: BTreeMap<String, Change>,
    exercise: Option<Task>,
    #[serde(flatten)]
    start: Change,
}

/// How a step differs from the start of its lesson.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Change {
    edit: Vec<(String, String)>,
    compile: Settings,
    options: Settings,
    tab: Option<String>,
    says: Vec<String>,
    warns: Option<WarningKind>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Task {
    options: Settings,
    claims: Vec<Claim>,
    variants: Vec<Variant>,
    forbid: Vec<String>,
    solution: String,
}

/// So that the student sees what a step did.
fn first_changed_line(before: &str, after: &str) -> Option<Selection> {
    let line = before.lines().zip(after.lines()).position(|(before, after)| before != after)? as u32 + 1;
    let whole = Position { file: FileId::FIRST, line, column: 0 };
    Some(Selection::Source { from: whole, to: whole })
}

impl Lesson {
    /// Panics on a faulty lesson: they are part of the build, and the tests read every one.
    fn read(
        name: &'static str,
        extension: &str,
        (head, text): (&str, &str),
        source: &str,
        starter: Option<&str>,
    ) -> Self {
        let file = format!("{name}.{extension}");
        let front: FrontMatter = serde_json::from_str(head).unwrap_or_else(|error| panic!("in {name}.md: {error}"));
        let (text, task) = text.split_once("## Exercise\n").unwrap_or((text, ""));
        let view = |tab: &str| Settings::default().with("lesson", name).with("tab", tab);

        let step = |change: &Change| {
            let edited = change.edit.iter().fold(source.to_owned(), |source, (from, to)| {
                assert!(source.contains(from), "{file} has no `{from}`");
                source.replace(from, to)
            });
            let changed = first_changed_line(source, &edited).filter(|_| extension == "c");
            let mut link = Link::new(&file, edited);
            link.compile = front.start.compile.and(&change.compile);
            link.options = front.start.options.and(&change.options);
            link.view = view(change.tab.as_ref().or(front.start.tab.as_ref()).expect("a lesson names its tab"));
            link.view = link.view.with("selection", changed);
            Step { link, says: change.says.clone(), warns: change.warns }
        };
        let mut steps: BTreeMap<_, _> = front.steps.iter().map(|(name, change)| (name.clone(), step(change))).collect();
        steps.insert(START.into(), step(&front.start));

        let solution = front.exercise.map(|Task { options, claims, variants, forbid, solution }| {
            let starter = starter.expect("an exercise has a program").to_owned();
            let mut link = Link::new(&file, &starter);
            (link.options, link.view) = (options.clone(), view("trace"));
            let task = task.trim().to_owned();
            link.exercise = Some(Exercise { task, starter, options, claims, variants, forbid, ..Exercise::default() });
            steps.insert(EXERCISE.into(), Step { link, says: Vec::new(), warns: None });
            solution
        });
        Self { name, title: front.title, text: text.to_owned(), steps, solution }
    }
}
