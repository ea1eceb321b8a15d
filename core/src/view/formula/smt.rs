//! Terms in SMT-LIB 2.7 notation, for reading: truth values are `Bool`. Operators on pointers, memory and floats, which
//! rewriting removes, keep their ILR names.

use crate::ilr::{Notation, Occurrence, Op, Printed, Sort, TermId, Terms, Vocabulary};

pub(super) fn symbol(name: &str) -> String {
    let plain = name.strip_prefix('t').is_some_and(|number| number.parse::<u32>().is_ok());
    if plain { name.into() } else { format!("|{}|", name.replace(['|', '\\'], "_")) }
}

pub(super) fn sort(sort: Sort, offset_width: u32) -> String {
    match sort {
        Sort::BOOL => "Bool".into(),
        Sort::Bits(width) => format!("(_ BitVec {width})"),
        Sort::Contents => format!("(Array (_ BitVec {offset_width}) (_ BitVec 8))"),
        other => format!("{other:?}"),
    }
}

/// Operands with no name are written out, so the names must keep a term shallow.
pub(super) fn print<'a>(
    vocabulary: &'a Vocabulary,
    terms: &'a Terms,
    term: TermId,
    name: &'a dyn Fn(TermId) -> Option<&'a str>,
) -> Printed {
    let mut printer = Printer { vocabulary, terms, name, printed: Printed::default() };
    printer.term(term, None);
    printer.printed
}

struct Printer<'a> {
    vocabulary: &'a Vocabulary,
    terms: &'a Terms,
    name: &'a dyn Fn(TermId) -> Option<&'a str>,
    printed: Printed,
}

impl Printer<'_> {
    fn write(&mut self, text: &str) {
        self.printed.text.push_str(text);
    }

    fn term(&mut self, term: TermId, name: Option<&str>) {
        let start = self.printed.text.len();
        match (name, self.terms.value(term)) {
            (Some(name), _) => self.write(&symbol(name)),
            (_, Some(value)) if value.width() == 1 => self.write(if value.is_zero() { "false" } else { "true" }),
            (_, Some(value)) => self.write(&format!("(_ bv{} {})", value.unsigned(), value.width())),
            _ => self.application(term),
        }
        let bytes = start..self.printed.text.len();
        self.printed.occurrences.push(Occurrence { term, bytes, named: name.is_some() });
    }

    fn operand(&mut self, operand: TermId, as_bits: bool) {
        let converted = as_bits && self.terms[operand].sort == Sort::BOOL;
        self.write(if converted { " (ite " } else { " " });
        self.term(operand, (self.name)(operand));
        self.write(if converted { " #b1 #b0)" } else { "" });
    }

    fn application(&mut self, term: TermId) {
        use Op::*;
        let node = self.terms[term];
        let truth = node.sort == Sort::BOOL;
        let added = || node.width() - self.terms.width(node[0]);
        let (operator, on_bits) = match node.op {
            Read => return self.read(node[0], node[1], node.parameter),
            Not | And | Or | Xor if truth => (node.op.name().into(), false),
            Eq => ("=".into(), false),
            Ne => ("distinct".into(), false),
            Select => ("ite".into(), false),
            ZExt => (format!("(_ zero_extend {})", added()), true),
            SExt => (format!("(_ sign_extend {})", added()), true),
            Extract => {
                (format!("(_ extract {} {})", u32::from(node.parameter) + node.width() - 1, node.parameter), true)
            }
            Concat => ("concat".into(), true),
            op if op.is_bit_vector() => (format!("bv{}", op.name()), true),
            op if op.arity() == 0 => return self.write(op.name()),
            op if node.parameter != 0 => (format!("(_ {} {})", op.name(), node.parameter), false),
            _ => (self.vocabulary.operator(self.terms, term, Notation::Ilr).into(), false),
        };
        let gives_a_bit = truth && on_bits && !node.op.is_predicate();
        self.write(&format!("{}({operator}", if gives_a_bit { "(= #b1 " } else { "" }));
        for (position, &operand) in node.operands().iter().enumerate() {
            match self.vocabulary.object(self.terms, term, position) {
                Some(object) => self.write(&format!(" {}", symbol(object))),
                None => self.operand(operand, on_bits),
            }
        }
        self.write(if gives_a_bit { "))" } else { ")" });
    }

    /// Little-endian, a byte at a time.
    fn read(&mut self, contents: TermId, offset: TermId, bytes: u16) {
        for index in (0..bytes).rev() {
            self.write(if index > 0 { "(concat (select" } else { "(select" });
            self.operand(contents, false);
            self.write(if index > 0 { " (bvadd" } else { "" });
            self.operand(offset, true);
            self.write(&if index > 0 { format!(" (_ bv{index} {}))) ", self.terms.width(offset)) } else { ")".into() });
        }
        self.write(&")".repeat(usize::from(bytes).saturating_sub(1)));
    }
}
