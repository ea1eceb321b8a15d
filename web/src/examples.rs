//! The programs under `static/examples`. The build ships the IR of each C file.

use crate::state::{Job, State};
use crate::tabs::Tab;
use unspool_core::Unwind;

pub struct Example {
    pub file: &'static str,
    pub title: &'static str,
    source: &'static str,
    bound: u32,
    tab: Tab,
}

macro_rules! example {
    ($file:literal, $title:literal, $bound:literal, $tab:ident) => {
        Example {
            file: $file,
            title: $title,
            source: include_str!(concat!("../../static/examples/", $file)),
            bound: $bound,
            tab: Tab::$tab,
        }
    };
}

/// A first visit opens on the first.
pub const EXAMPLES: &[Example] = &[
    example!("binary-search.c", "Overflow in a binary search", 3, Trace),
    example!("maximum.c", "From branches to a formula", 10, Formula),
    example!("sum.c", "A loop and its bound", 3, Graphs),
    example!("fibonacci.c", "Recursion and the call graph", 2, Graphs),
    example!("buffer.c", "A buffer overrun", 10, Trace),
    example!("list.c", "Use after free", 10, Trace),
    example!("bit-count.c", "Two bit counters agree", 16, Sat),
    example!("optimiser.c", "The optimiser erases a bug", 10, Ir),
    example!("squares.c", "100,000 squares with a witness index", 10, Arrays),
    example!("read-over-write.smt2", "A formula with an array", 10, Arrays),
    example!("absolute.ll", "Hand-written IR", 10, Trace),
];

impl Example {
    pub fn state(&self) -> State {
        let mut job = Job::of_file(self.file, self.source);
        job.options.unwind = Unwind::Times(self.bound);
        job.options.abstract_arrays = self.file == "squares.c";
        State { job, tab: self.tab, ..State::default() }
    }

    pub fn holding(source: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.source == source)
    }
}

/// The asset that holds what clang makes of this source with the default options, if the site ships that.
pub fn shipped_ir(job: &Job) -> Option<String> {
    let example = Example::holding(&job.source).filter(|example| example.file == job.file_name())?;
    Some(format!("examples/{}.ll", example.file.strip_suffix(".c")?))
}
