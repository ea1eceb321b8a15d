//! The rule language: its syntax, the inference of widths, and the matching and building of terms.

mod build;
mod draft;
mod infer;
mod matching;
mod syntax;
mod widths;

pub use draft::body_in;
pub(crate) use draft::{Draft, Part, Site, mentions};
pub(crate) use matching::Bindings;
pub(crate) use syntax::labels;
pub(crate) use widths::{Slot, Widths};

use crate::ilr::Op;
use crate::ir::ParseError;
use widths::Plan;

pub(crate) const MAX_VARIABLES: usize = 16;

/// A rule as it is written down.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub name: String,
    pub name_span: std::ops::Range<usize>,
    pub group: String,
    /// Both sides and the condition, on one line.
    pub text: String,
    pub why: String,
    /// Labels of the thesis's rules that it stands for as they are printed.
    pub covers: Vec<String>,
    /// Labels of those that it stands for in a mended form.
    pub corrects: Vec<String>,
    pub rule: Rule,
}

#[derive(Debug)]
pub(crate) struct Rule {
    pub left: Pattern,
    pub right: Pattern,
    /// Truth values that must be known to hold.
    pub conditions: Vec<Pattern>,
    pub variables: Vec<Variable>,
    pub plan: Plan,
    /// How many operators of the left side may have their operands swapped.
    pub swaps: u32,
}

#[derive(Debug)]
pub(crate) struct Variable {
    /// With its `#`, if it stands for a constant.
    pub name: String,
    pub width: Slot,
    /// The condition `varies` keeps it from matching a constant.
    pub varies: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pattern {
    pub shape: Shape,
    pub width: Slot,
    /// Whether it is made of constants alone.
    pub constant: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Variable(usize),
    Literal(Literal),
    /// A width or a bit position, as a constant.
    Number(Slot),
    /// The position of the highest one; 0 for 0.
    Log2(Box<Pattern>),
    /// `swap` is the bit, in a variant of the rule, that swaps the operands; 0 if none does.
    Apply {
        op: Op,
        low: Option<Slot>,
        swap: u32,
        operands: Vec<Pattern>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Literal {
    /// Wrapped to the width.
    Integer(i128),
    SignedMin,
    SignedMax,
}

/// Reads a file of rules. Those before the first `group` line belong to `group`.
pub(crate) fn parse_rules(text: &str, group: &str) -> Result<Vec<Declaration>, ParseError> {
    let declare = |written: syntax::WrittenRule| {
        Ok(Declaration {
            rule: infer::rule(text, &written)?,
            name: text[written.name.clone()].into(),
            name_span: written.name,
            group: written.group.unwrap_or(group).into(),
            text: syntax::on_one_line(&text[written.body]),
            why: written.why.split_whitespace().collect::<Vec<_>>().join(" "),
            covers: written.covers,
            corrects: written.corrects,
        })
    };
    syntax::rules(text)?.into_iter().map(declare).collect()
}

/// Reads a term, as a rule with that term on both sides. What nothing gives a width takes `default_width`.
pub(crate) fn parse_term(text: &str, default_width: Option<u32>) -> Result<Rule, ParseError> {
    infer::term(text, &syntax::term(text)?, default_width)
}

/// Like `parse_term`, for a term that may also have C's operators.
pub(crate) fn parse_infix_term(text: &str, default_width: u32) -> Result<Rule, ParseError> {
    infer::term(text, &syntax::infix::term(text)?, Some(default_width))
}
