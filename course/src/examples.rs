//! The programs under `static/examples`.

use unspool_core::link::{Link, Settings};

pub struct Example {
    pub file: &'static str,
    pub title: &'static str,
    source: &'static str,
    bound: u32,
    tab: &'static str,
}

macro_rules! example {
    ($file:literal, $title:literal, $bound:literal, $tab:literal) => {
        Example {
            file: $file,
            title: $title,
            source: include_str!(concat!("../../static/examples/", $file)),
            bound: $bound,
            tab: $tab,
        }
    };
}

/// A first visit opens on the first.
pub const EXAMPLES: &[Example] = &[
    example!("binary-search.c", "Overflow in a binary search", 3, "trace"),
    example!("maximum.c", "From branches to a formula", 10, "formula"),
    example!("sum.c", "A loop and its bound", 3, "graphs"),
    example!("fibonacci.c", "Recursion and the call graph", 2, "graphs"),
    example!("buffer.c", "A buffer overrun", 10, "trace"),
    example!("list.c", "Use after free", 10, "trace"),
    example!("lost-update.c", "Two threads lose an update", 10, "trace"),
    example!("bit-count.c", "Two bit counters agree", 16, "sat"),
    example!("optimiser.c", "The optimiser erases a bug", 10, "ir"),
    example!("squares.c", "100,000 squares with a witness index", 10, "arrays"),
    example!("read-over-write.smt2", "A formula with an array", 10, "arrays"),
    example!("absolute.ll", "Hand-written IR", 10, "trace"),
    example!("rewrite.ll", "A wrong rewrite, and its repair", 10, "pair"),
];

impl Example {
    pub fn link(&self) -> Link {
        let mut link = Link::new(self.file, self.source);
        link.options = Settings::default().with("unwind", self.bound).with("abstract-arrays", self.file == "squares.c");
        link.view = Settings::default().with("tab", self.tab);
        link
    }

    /// Whether a good part of its longer lines are in the text.
    pub fn is_akin_to(&self, source: &str) -> bool {
        let telling = || self.source.lines().map(str::trim).filter(|line| line.len() > 20);
        3 * telling().filter(|line| source.contains(line)).count() >= telling().count()
    }

    pub fn holding(source: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.source == source)
    }
}
