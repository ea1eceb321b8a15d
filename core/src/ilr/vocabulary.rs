//! What a program's source says about its terms, which are only bits: how constants read, and what objects are called.

use super::{Node, Op, TermId, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Notation {
    #[default]
    Ilr,
    /// Where signs matter, the unsigned operator is marked, as in `<u`.
    C,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Signed,
    Unsigned,
    Float,
}

#[derive(Default)]
pub(crate) struct Vocabulary {
    /// Of a term's value; for an equation or a store, of the values that it compares or stores.
    readings: FxHashMap<TermId, Reading>,
    /// By the constant that is an object's number.
    objects: FxHashMap<TermId, String>,
    locals: FxHashSet<TermId>,
}

impl Vocabulary {
    /// In place of `ssubo(0, x)`.
    pub const NEGATION_OVERFLOWS: &str = "snego";

    /// The first word on a term stands.
    pub fn read_as(&mut self, term: TermId, reading: Reading) {
        self.readings.entry(term).or_insert(reading);
    }

    pub fn name_object(&mut self, number: TermId, name: String, is_local: bool) {
        self.objects.insert(number, name);
        self.locals.extend(is_local.then_some(number));
    }

    /// Gives readings to the terms that have none, from their operands as C does, and from their users.
    pub fn spread(&mut self, terms: &Terms, shown: &[TermId]) {
        // A term may be all that rewriting has left of one that had a reading.
        let cone = terms.cone(shown.iter().chain(self.readings.keys()).copied());
        self.spread_up(terms, &cone);
        self.spread_down(terms, &cone);
        self.spread_up(terms, &cone);
    }

    fn spread_up(&mut self, terms: &Terms, cone: &[TermId]) {
        for &term in cone {
            let node = &terms[term];
            let theirs = || alike(terms, node).filter_map(|position| self.readings.get(&node[position]).copied());
            let inherited = || theirs().find(|&it| it == Reading::Unsigned).or(theirs().next());
            if let Some(reading) = of_result(node.op).or_else(inherited).filter(|&it| passes_on(node.op, it)) {
                self.read_as(term, reading);
            }
        }
    }

    fn spread_down(&mut self, terms: &Terms, cone: &[TermId]) {
        for &term in cone.iter().rev() {
            let node = &terms[term];
            for (position, &operand) in node.operands().iter().enumerate() {
                // A constant is shared by all who write those bits.
                if terms[operand].op != Op::Constant
                    && let Some(reading) = self.reading(terms, term, position)
                {
                    self.read_as(operand, reading);
                }
            }
        }
    }

    /// Of an operand, if anything is known.
    pub fn reading(&self, terms: &Terms, term: TermId, position: usize) -> Option<Reading> {
        let node = &terms[term];
        match (node.op, position) {
            (op, _) if op.reads_unsigned() => Some(Reading::Unsigned),
            (Op::Malloc | Op::ValidAccess | Op::Set, 2) | (Op::Set | Op::Copy | Op::Paste, 3) => {
                Some(Reading::Unsigned)
            }
            _ if alike(terms, node).contains(&position) => {
                self.readings.get(&term).copied().filter(|&it| passes_on(node.op, it))
            }
            _ => None,
        }
    }

    /// The name of the object that an operand stands for.
    pub fn object(&self, terms: &Terms, term: TermId, position: usize) -> Option<&str> {
        let node = &terms[term];
        (node.op.object_position() == Some(position)).then(|| self.objects.get(&node[position]))?.map(String::as_str)
    }

    /// As in `&total`, for a pointer to the start of an object.
    pub fn address(&self, terms: &Terms, term: TermId) -> Option<String> {
        let node = Some(&terms[term]).filter(|it| it.op == Op::Pointer && terms.small_value(it[1]) == Some(0))?;
        let name = self.objects.get(&node[0])?;
        Some(match terms.small_value(node[0]) {
            Some(0) => "NULL".into(),
            _ if name.starts_with('"') => name.clone(),
            _ => format!("&{name}"),
        })
    }

    /// ILR has one pair of operators for the lives of all objects, and none for a negation.
    pub fn operator(&self, terms: &Terms, term: TermId, notation: Notation) -> &'static str {
        let node = &terms[term];
        match node.op {
            Op::Malloc if self.locals.contains(&node[1]) => "declare",
            Op::Free if terms[node[1]].op == Op::Pointer && self.locals.contains(&terms[node[1]][0]) => "expire",
            Op::SSubO if notation == Notation::C && terms.value(node[0]).is_some_and(|it| it.is_zero()) => {
                Self::NEGATION_OVERFLOWS
            }
            Op::Extract if node.parameter == 0 => "trunc",
            op => op.name(),
        }
    }
}

/// The positions of the operands that read as the term does.
fn alike(terms: &Terms, node: &Node) -> Range<usize> {
    use Op::*;
    let positions = match node.op {
        And | Or | Xor | Add | Sub | Mul | Eq | Ne => 0..2,
        Not | Shl => 0..1,
        Select => 1..3,
        Store | Write | Put => 2..3,
        _ => return 0..0,
    };
    if terms.width(node[positions.start]) > 1 { positions } else { 0..0 }
}

fn of_result(op: Op) -> Option<Reading> {
    use Op::*;
    match op {
        UDiv | URem | LShr | FToU | AddressOf => Some(Reading::Unsigned),
        SDiv | SRem | AShr | FToS => Some(Reading::Signed),
        FAdd | FSub | FMul | FDiv | FRem | FFma | FSqrt | FConvert | UToF | SToF => Some(Reading::Float),
        _ => None,
    }
}

/// Integer operators on the bits of a float work on no float.
fn passes_on(op: Op, reading: Reading) -> bool {
    reading != Reading::Float || op == Op::Select || !op.is_bit_vector()
}
