//! Terms as text: in ILR notation, which is the rule language's, or in a notation like C's.

use super::{Node, Op, TermId, Terms};
use serde::{Deserialize, Serialize};

/// An operand this far below the printed term shows as `…` unless it is a leaf or has a name.
pub(crate) const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notation {
    #[default]
    Ilr,
    /// Where signs matter, the unsigned operator is marked, as in `<u`.
    C,
}

#[derive(Debug, Default)]
pub(crate) struct Printed {
    pub text: String,
    /// Each occurrence of a term, inner ones first.
    pub occurrences: Vec<Occurrence>,
}

#[derive(Debug)]
pub(crate) struct Occurrence {
    pub term: TermId,
    pub bytes: std::ops::Range<usize>,
    /// Whether it shows as the name that it was given.
    pub named: bool,
}

/// Prints a term. `name` is asked about each operand, with its depth from 1, and returns `None` to have it inlined.
pub(crate) fn print(
    terms: &Terms,
    term: TermId,
    notation: Notation,
    name: impl FnMut(TermId, usize) -> Option<String>,
) -> Printed {
    print_replaced(terms, term, notation, |term| term, name)
}

/// Prints a term with each part replaced by what `shown` makes of it. Occurrences keep the parts as they were.
pub(crate) fn print_replaced(
    terms: &Terms,
    term: TermId,
    notation: Notation,
    shown: impl Fn(TermId) -> TermId,
    mut name: impl FnMut(TermId, usize) -> Option<String>,
) -> Printed {
    let mut printer = Printer { terms, notation, shown: &shown, name: &mut name, printed: Printed::default() };
    printer.term(term, 0, Precedence::Choice, true);
    printer.printed
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Choice,
    Or,
    And,
    Bitwise,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Atom,
}

struct Printer<'p> {
    terms: &'p Terms,
    notation: Notation,
    shown: &'p dyn Fn(TermId) -> TermId,
    name: &'p mut dyn FnMut(TermId, usize) -> Option<String>,
    printed: Printed,
}

impl Printer<'_> {
    fn write(&mut self, text: &str) {
        self.printed.text.push_str(text);
    }

    /// `least` is how tightly it must bind to go without parentheses; `signed` is how to read it if it is a constant.
    fn term(&mut self, part: TermId, depth: usize, least: Precedence, signed: bool) {
        let term = (self.shown)(part);
        let (node, start) = (self.terms[term], self.printed.text.len());
        let name = if depth == 0 { None } else { (self.name)(term, depth) };
        match (&name, self.terms.value(term)) {
            (Some(name), _) => self.write(name),
            (_, Some(value)) if value.width() == 1 => self.write(if value.is_zero() { "false" } else { "true" }),
            (_, Some(value)) if signed => self.write(&value.signed().to_string()),
            (_, Some(value)) => self.write(&value.unsigned().to_string()),
            _ if node.op == Op::Variable => self.write(self.terms.variable_name(term)),
            _ if depth >= MAX_DEPTH => self.write("…"),
            _ => match self.c_operator(&node).filter(|_| self.notation == Notation::C) {
                Some((symbol, precedence)) => self.operator(&node, symbol, precedence, depth + 1, least),
                None => self.call(&node, depth + 1),
            },
        }
        let bytes = start..self.printed.text.len();
        self.printed.occurrences.push(Occurrence { term: part, bytes, named: name.is_some() });
    }

    fn operand(&mut self, node: &Node, position: usize, depth: usize, least: Precedence) {
        let operand = (self.shown)(node[position]);
        match self.terms.small_value(operand).filter(|_| takes_floats(node.op) && self.notation == Notation::C) {
            Some(bits) if self.terms.width(operand) == 32 => self.write(&format!("{:?}f", f32::from_bits(bits as u32))),
            Some(bits) => self.write(&format!("{:?}", f64::from_bits(bits))),
            None => self.term(node[position], depth, least, !reads_unsigned(node.op)),
        }
    }

    fn call(&mut self, node: &Node, depth: usize) {
        use Op::*;
        let (name, width, parameter) = (node.op.name(), node.width(), node.parameter);
        self.write(&match node.op {
            Extract if parameter == 0 => format!("trunc<{width}>"),
            Extract => format!("{name}<{parameter}, {width}>"),
            ZExt | SExt | FConvert | UToF | SToF | FToU | FToS => format!("{name}<{width}>"),
            _ if parameter != 0 => format!("{name}<{parameter}>"),
            _ => name.into(),
        });
        for position in 0..node.op.arity() {
            self.write(if position == 0 { "(" } else { ", " });
            self.operand(node, position, depth, Precedence::Choice);
        }
        self.write(if node.op.arity() == 0 { "" } else { ")" });
    }

    fn operator(&mut self, node: &Node, symbol: &str, precedence: Precedence, depth: usize, least: Precedence) {
        let parenthesised = precedence < least;
        self.write(if parenthesised { "(" } else { "" });
        match precedence {
            Precedence::Prefix => {
                self.write(symbol);
                self.operand(node, node.op.arity() - 1, depth, Precedence::Atom);
            }
            Precedence::Choice => {
                for (position, before, least) in
                    [(0, "", Precedence::Or), (1, " ? ", Precedence::Or), (2, " : ", precedence)]
                {
                    self.write(before);
                    self.operand(node, position, depth, least);
                }
            }
            _ => {
                // Where few readers know C's order, parentheses are kept.
                let tighter = match precedence {
                    Precedence::Or | Precedence::And => Precedence::Comparison,
                    Precedence::Comparison => Precedence::Sum,
                    Precedence::Sum => Precedence::Product,
                    _ => Precedence::Prefix,
                };
                let chains = matches!(precedence, Precedence::Sum | Precedence::Product)
                    || self.terms[(self.shown)(node[0])].op == node.op && precedence != Precedence::Comparison;
                self.operand(node, 0, depth, if chains { precedence } else { tighter });
                self.write(&format!(" {symbol} "));
                self.operand(node, 1, depth, tighter);
            }
        }
        self.write(if parenthesised { ")" } else { "" });
    }

    fn c_operator(&self, node: &Node) -> Option<(&'static str, Precedence)> {
        use Precedence::*;
        let truth = node.width() == 1;
        Some(match node.op {
            Op::Select => ("?", Choice),
            Op::Not => (if truth { "!" } else { "~" }, Prefix),
            Op::Sub if self.terms.small_value(node[0]) == Some(0) => ("-", Prefix),
            Op::Or if truth => ("||", Or),
            Op::And if truth => ("&&", And),
            Op::Or => ("|", Bitwise),
            Op::And => ("&", Bitwise),
            Op::Xor => ("^", Bitwise),
            Op::Eq => ("==", Comparison),
            Op::Ne => ("!=", Comparison),
            Op::Ult => ("<u", Comparison),
            Op::Ule => ("<=u", Comparison),
            Op::Ugt => (">u", Comparison),
            Op::Uge => (">=u", Comparison),
            Op::Slt => ("<", Comparison),
            Op::Sle => ("<=", Comparison),
            Op::Sgt => (">", Comparison),
            Op::Sge => (">=", Comparison),
            Op::Shl => ("<<", Shift),
            Op::LShr => (">>u", Shift),
            Op::AShr => (">>", Shift),
            Op::Add => ("+", Sum),
            Op::Sub => ("-", Sum),
            Op::Mul => ("*", Product),
            Op::UDiv => ("/u", Product),
            Op::SDiv => ("/", Product),
            Op::URem => ("%u", Product),
            Op::SRem => ("%", Product),
            _ => return None,
        })
    }
}

fn reads_unsigned(op: Op) -> bool {
    use Op::*;
    matches!(op, UDiv | URem | LShr | Ult | Ule | Ugt | Uge | UAddO | USubO | UMulO | ZExt | Concat | UToF)
}

fn takes_floats(op: Op) -> bool {
    op.is_float() && !matches!(op, Op::UToF | Op::SToF)
}
