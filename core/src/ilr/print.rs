//! Terms as text: in ILR notation, which is the rule language's, or in a notation like C's.

use super::word::mask;
use super::{Node, Notation, Op, Reading, TermId, Terms, Vocabulary};

/// An operand this far below the printed term shows as `…` unless it is a leaf or has a name.
pub(crate) const MAX_DEPTH: usize = 40;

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

/// Like `print`, with objects and constants as the program's source has them.
pub(crate) fn print_with(
    vocabulary: &Vocabulary,
    terms: &Terms,
    term: TermId,
    notation: Notation,
    name: &mut dyn FnMut(TermId, usize) -> Option<String>,
) -> Printed {
    let vocabulary = Some(vocabulary);
    Printer { terms, notation, vocabulary, shown: &|term| term, name, printed: Printed::default() }.finish(term)
}

/// Prints a term with each part replaced by what `shown` makes of it. Occurrences keep the parts as they were.
pub(crate) fn print_replaced(
    terms: &Terms,
    term: TermId,
    notation: Notation,
    shown: impl Fn(TermId) -> TermId,
    mut name: impl FnMut(TermId, usize) -> Option<String>,
) -> Printed {
    Printer { terms, notation, vocabulary: None, shown: &shown, name: &mut name, printed: Printed::default() }
        .finish(term)
}

/// How the C-like notation writes a term's operator, unless as a call.
pub(crate) fn c_symbol(terms: &Terms, term: TermId) -> Option<&'static str> {
    Some(c_operator(terms, &terms[term])?.0)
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
    vocabulary: Option<&'p Vocabulary>,
    shown: &'p dyn Fn(TermId) -> TermId,
    name: &'p mut dyn FnMut(TermId, usize) -> Option<String>,
    printed: Printed,
}

impl Printer<'_> {
    fn finish(mut self, term: TermId) -> Printed {
        self.term(term, 0, Precedence::Choice, true);
        self.printed
    }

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
            // `--1` would be another operator.
            (_, Some(value)) if signed && value.is_negative() && least == Precedence::Atom => {
                self.write(&format!("({})", value.signed()));
            }
            (_, Some(value)) if signed => self.write(&value.signed().to_string()),
            (_, Some(value)) => self.write(&value.unsigned().to_string()),
            _ if node.op == Op::Variable => self.write(self.terms.variable_name(term)),
            _ if depth >= MAX_DEPTH => self.write("…"),
            _ => match c_operator(self.terms, &node).filter(|_| self.notation == Notation::C) {
                Some((symbol, precedence)) => self.operator(term, symbol, precedence, depth + 1, least),
                None => self.call(term, depth + 1),
            },
        }
        let bytes = start..self.printed.text.len();
        self.printed.occurrences.push(Occurrence { term: part, bytes, named: name.is_some() });
    }

    /// Writes a constant in a way of its own.
    fn literal(&mut self, term: TermId, text: &str) {
        let start = self.printed.text.len();
        self.write(text);
        self.printed.occurrences.push(Occurrence { term, bytes: start..self.printed.text.len(), named: false });
    }

    fn reading(&self, parent: TermId, position: usize) -> Reading {
        match self.terms[parent].op {
            op if takes_floats(op) => Reading::Float,
            op if op.reads_unsigned() => Reading::Unsigned,
            _ => self.vocabulary.and_then(|it| it.reading(self.terms, parent, position)).unwrap_or(Reading::Signed),
        }
    }

    fn operand(&mut self, parent: TermId, position: usize, depth: usize, least: Precedence) {
        let (part, reading) = (self.terms[parent][position], self.reading(parent, position));
        if let Some(object) = self.vocabulary.and_then(|it| it.object(self.terms, parent, position)) {
            return self.literal(part, object);
        }
        let operand = (self.shown)(part);
        let float =
            self.terms.small_value(operand).filter(|_| reading == Reading::Float && self.notation == Notation::C);
        match (float, self.terms.width(operand)) {
            (Some(bits), 32) => self.literal(part, &format!("{:?}f", f32::from_bits(bits as u32))),
            (Some(bits), 64) => self.literal(part, &format!("{:?}", f64::from_bits(bits))),
            _ => self.term(part, depth, least, reading != Reading::Unsigned),
        }
    }

    fn call(&mut self, term: TermId, depth: usize) {
        use Op::*;
        let (node, is_c) = (self.terms[term], self.notation == Notation::C);
        if let Some(address) = self.vocabulary.filter(|_| is_c).and_then(|it| it.address(self.terms, term)) {
            return self.write(&address);
        }
        let name = self.vocabulary.map_or(node.op.name(), |it| it.operator(self.terms, term, self.notation));
        let (width, parameter) = (node.width(), node.parameter);
        self.write(&match node.op {
            Extract if parameter == 0 => format!("trunc<{width}>"),
            Extract => format!("{name}<{parameter}, {width}>"),
            FConvert | UToF | SToF if parameter == 1 => format!("{name}<bfloat>"),
            ZExt | SExt | FConvert | UToF | SToF | FToU | FToS => format!("{name}<{width}>"),
            _ if parameter != 0 => format!("{name}<{parameter}>"),
            _ => name.into(),
        });
        let first = usize::from(name == Vocabulary::NEGATION_OVERFLOWS);
        for position in first..node.op.arity() {
            self.write(if position == first { "(" } else { ", " });
            self.operand(term, position, depth, Precedence::Choice);
        }
        self.write(if node.op.arity() == 0 { "" } else { ")" });
    }

    /// What a sum takes away, if it adds a constant that the source would sooner subtract.
    fn subtracted(&self, sum: TermId) -> Option<u64> {
        let node = Some(&self.terms[sum]).filter(|node| node.op == Op::Add && self.vocabulary.is_some())?;
        let amount = self.terms.small_value(node[1])?.wrapping_neg() & mask(node.width());
        let bits = if self.reading(sum, 1) == Reading::Unsigned { node.width() / 2 } else { node.width() - 1 };
        (amount > 0 && amount >> bits == 0).then_some(amount)
    }

    fn operator(&mut self, term: TermId, symbol: &str, precedence: Precedence, depth: usize, least: Precedence) {
        let node = self.terms[term];
        let parenthesised = precedence < least;
        self.write(if parenthesised { "(" } else { "" });
        match precedence {
            Precedence::Prefix => {
                self.write(symbol);
                self.operand(term, node.op.arity() - 1, depth, Precedence::Atom);
            }
            Precedence::Choice => {
                for (position, before, least) in
                    [(0, "", Precedence::Or), (1, " ? ", Precedence::Or), (2, " : ", precedence)]
                {
                    self.write(before);
                    self.operand(term, position, depth, least);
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
                self.operand(term, 0, depth, if chains { precedence } else { tighter });
                let subtracted = self.subtracted(term);
                self.write(&format!(" {} ", if subtracted.is_some() { "-" } else { symbol }));
                match subtracted {
                    Some(amount) => self.literal(node[1], &amount.to_string()),
                    None => self.operand(term, 1, depth, tighter),
                }
            }
        }
        self.write(if parenthesised { ")" } else { "" });
    }
}

fn c_operator(terms: &Terms, node: &Node) -> Option<(&'static str, Precedence)> {
    use Precedence::*;
    let truth = node.width() == 1;
    Some(match node.op {
        Op::Select => ("?", Choice),
        Op::Not => (if truth { "!" } else { "~" }, Prefix),
        Op::Sub if terms.small_value(node[0]) == Some(0) => ("-", Prefix),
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

fn takes_floats(op: Op) -> bool {
    op.is_float() && !matches!(op, Op::UToF | Op::SToF)
}
