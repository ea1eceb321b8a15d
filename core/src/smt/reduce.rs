//! Written assertions with no quantifier become terms that the rewriter takes: flat arrays, and no equation between them.
//!
//! After Bradley, Manna and Sipma. Arrays that differ do so at a new index. Arrays are equal if they agree at each index
//! that their family uses, and at one more that stands for all the rest.

use super::families::Families;
use super::reads::{Cell, Index, Reader};
use super::sorts::{ELEMENT_WIDTH, Sort};
use super::written::{Pace, Polarity, Written, implication, is_equation};
use super::{Problem, Unsupported};
use crate::arrange::Arrange;
use crate::ilr::{self, Op, TermId, Terms};
use rustc_hash::FxHashMap;

/// Arrays with a `set` or a `copy` are compared cell by cell, if their index is no wider.
const WIDEST_LISTED: u32 = 8;

pub(super) struct Reduced {
    pub assertions: Vec<TermId>,
    /// By written term.
    pub copies: FxHashMap<TermId, TermId>,
    /// Each array that is the argument of a function, its number and its sort.
    pub arguments: Vec<(TermId, TermId, Sort)>,
    pub cells: Vec<Cell>,
    /// What the assertions say too little about.
    pub left_out: Option<Unsupported>,
}

/// If `holds` is true, the sides must agree everywhere.
struct Equation {
    holds: TermId,
    sides: [TermId; 2],
    sort: Sort,
    line: u32,
}

struct Reducer<'a> {
    written: &'a Written,
    reader: Reader<'a>,
    families: Families,
    /// By the head of a family, by how many more indices follow, and by width.
    indices: FxHashMap<(TermId, u16, u32), Vec<TermId>>,
    equations: Vec<Equation>,
    /// The arrays that are arguments of functions.
    arguments: Vec<(TermId, Sort)>,
    axioms: Vec<TermId>,
    left_out: Option<Unsupported>,
}

pub(super) fn reduce(
    written: &Written,
    assertions: &[TermId],
    terms: &mut Terms,
    pace: Pace,
) -> Result<Reduced, Problem> {
    let cone = written.terms.cone(assertions.iter().copied());
    let (reader, families) = (Reader::new(&written.terms, terms, pace), Families::of(written, assertions, &cone));
    let (indices, equations, arguments, axioms, left_out) = Default::default();
    let mut this = Reducer { written, reader, families, indices, equations, arguments, axioms, left_out };
    for term in cone {
        this.reader.pace.step(this.reader.terms.count())?;
        if let Some(copy) = this.translate(term)? {
            this.reader.copies.insert(term, copy);
        }
    }
    for indices in this.indices.values_mut() {
        indices.arrange();
        indices.dedup();
    }
    for Equation { holds, sides, sort, line } in std::mem::take(&mut this.equations) {
        for place in this.places(sides[0], sort, line)? {
            let agree = this.agree(sides, &place, sort)?;
            this.axioms.push(implication(this.reader.terms, holds, agree));
        }
    }
    let mut arguments = Vec::new();
    for (owner, sort) in std::mem::take(&mut this.arguments) {
        for indices in this.places(owner, sort, this.line(owner))? {
            let value = this.reader.read(owner, &indices, written.sorts.levels(sort).1.width())?;
            this.reader.cells.push(Cell { owner, indices, value });
        }
        arguments.push((owner, this.reader.numbers[&owner], sort));
    }
    let Reader { copies, cells, .. } = this.reader;
    let assertions = assertions.iter().map(|it| copies[it]).chain(this.axioms).collect();
    Ok(Reduced { assertions, copies, arguments, cells, left_out: this.left_out })
}

impl Reducer<'_> {
    /// `None` for an array that is not plain: only its reads are translated.
    fn translate(&mut self, term: TermId) -> Result<Option<TermId>, Problem> {
        let (written, node) = (&self.written.terms, self.written.terms[term]);
        if matches!(node.op, Op::Get | Op::Put) {
            if written.width(node[1]) == 0 {
                self.number(node[1], Sort::Array(node.parameter))?;
            } else {
                self.note_index(node[0], node.parameter, self.reader.index(node[1]));
            }
        }
        Ok(Some(match node.op {
            _ if node.width() == 0 && !self.families.traits(term).is_plain() => return Ok(None),
            Op::Constant => self.reader.terms.constant(&written.value(term).expect("it is a constant")),
            Op::Variable => {
                let value = self.reader.terms.variable(node.sort, written.variable_name(term));
                self.reader.cells.push(Cell { owner: term, indices: Vec::new(), value });
                value
            }
            Op::Get => self.reader.read(node[0], &[Some(self.reader.index(node[1]))], node.width())?,
            _ if is_equation(written, &node) => {
                let polarity = self.families.polarities[&term];
                self.equate([node[0], node[1]], Sort::Array(node.parameter), polarity, self.line(term))?
            }
            _ => self.reader.terms.intern(node.map_operands(|it| self.reader.copies[&it])),
        }))
    }

    fn line(&self, term: TermId) -> u32 {
        self.written.lines.get(&term).copied().unwrap_or(self.reader.pace.line)
    }

    /// Each index of an array, with how many follow it.
    fn levels(&self, sort: Sort) -> Vec<(Sort, u16)> {
        let indices = self.written.sorts.levels(sort).0;
        indices.iter().copied().zip((0..indices.len() as u16).rev()).collect()
    }

    fn note_index(&mut self, array: TermId, below: u16, index: TermId) {
        self.indices.entry((self.families.head(array), below, self.reader.terms.width(index))).or_default().push(index);
    }

    /// Gives an argument the number of an earlier one that equals it, or else a new one.
    fn number(&mut self, argument: TermId, sort: Sort) -> Result<(), Problem> {
        if self.reader.numbers.contains_key(&argument) {
            return Ok(());
        }
        let mut number = self.reader.terms.number(ELEMENT_WIDTH, self.arguments.len() as u64);
        for (earlier, _) in self.arguments.clone().into_iter().filter(|it| it.1 == sort) {
            let same = self.equate([argument, earlier], sort, Polarity::Both, self.line(argument))?;
            number = self.reader.terms.make(Op::Select, &[same, self.reader.numbers[&earlier], number]);
        }
        self.reader.numbers.insert(argument, number);
        self.arguments.push((argument, sort));
        Ok(())
    }

    fn equate(&mut self, sides: [TermId; 2], sort: Sort, polarity: Polarity, line: u32) -> Result<TermId, Problem> {
        let mut agree_there = None;
        if polarity != Polarity::Positive {
            let mut place = Vec::new();
            for (index, below) in self.levels(sort) {
                let index = self.reader.terms.variable(index.in_ilr(), format!("differ#{}", self.reader.terms.count()));
                self.note_index(sides[0], below, index);
                place.push(Some(index));
            }
            agree_there = Some(self.agree(sides, &place, sort)?);
        }
        if let (Polarity::Negative, Some(agree)) = (polarity, agree_there) {
            return Ok(agree);
        }
        let holds = self.reader.terms.variable(ilr::Sort::BOOL, format!("equal#{}", self.equations.len()));
        self.axioms.extend(agree_there.map(|agree| implication(self.reader.terms, agree, holds)));
        self.equations.push(Equation { holds, sides, sort, line });
        Ok(holds)
    }

    fn agree(&mut self, sides: [TermId; 2], place: &[Index], sort: Sort) -> Result<TermId, Problem> {
        let width = self.written.sorts.levels(sort).1.width();
        let elements = [self.reader.read(sides[0], place, width)?, self.reader.read(sides[1], place, width)?];
        Ok(self.reader.terms.make(Op::Eq, &elements))
    }

    /// Where the arrays of a family must be compared.
    fn places(&mut self, array: TermId, sort: Sort, line: u32) -> Result<Vec<Vec<Index>>, Problem> {
        let (head, traits, mut places) = (self.families.head(array), self.families.traits(array), vec![Vec::new()]);
        for (level, below) in self.levels(sort) {
            let (width, used) =
                (level.width(), self.indices.get(&(head, below, level.width())).map_or(&[][..], |it| it));
            let mut indices = Vec::from_iter(used.iter().copied().map(Some));
            let mut leave_out = |construct: &str| {
                self.left_out.get_or_insert(Unsupported { line, construct: construct.into() });
            };
            if used.len() >> width.min(31) > 0 || traits.has_ranges && width <= WIDEST_LISTED {
                indices = (0..1 << width).map(|index| Some(self.reader.terms.number(width, index))).collect();
            } else if traits.has_ranges {
                leave_out("equality between large arrays that `set` or `copy` has made");
            } else if traits.has_constants && matches!(level, Sort::Declared(_)) {
                leave_out("equality with a constant array over a declared sort, whose size is open");
            } else if traits.has_constants {
                indices.push(None);
            }
            self.reader.pace.step(places.len().saturating_mul(indices.len()))?;
            places = places.iter().flat_map(|place| indices.iter().map(|&it| [&place[..], &[it]].concat())).collect();
        }
        Ok(places)
    }
}
