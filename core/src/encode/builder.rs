//! Makes terms for the encoder, and has each rewritten at once.
//!
//! When recording it hands back the raw term, otherwise the normal form. Either can stand wherever the other can.

use super::record::Record;
use crate::host::{Host, Interrupt, Stage, poll};
use crate::ilr::{Node, Op, Sort, TermId, Terms, Word};
use crate::memory::{MemoryTheory, ObjectId, Objects, Targets};
use crate::rewrite::Rewriter;

pub(super) struct Builder<'a> {
    pub rewriter: Rewriter<MemoryTheory>,
    pub record: Option<Record>,
    /// Once set, terms stay raw, and the encoder stops at the next instruction.
    interrupt: Option<Interrupt>,
    host: &'a dyn Host,
    pointer_width: u32,
}

impl<'a> Builder<'a> {
    pub fn new(
        rewriter: Rewriter<MemoryTheory>,
        pointer_width: u32,
        record: Option<Record>,
        host: &'a dyn Host,
    ) -> Self {
        Self { rewriter, record, interrupt: None, host, pointer_width }
    }

    pub fn finish(self) -> (Rewriter<MemoryTheory>, Option<Record>, Option<Interrupt>) {
        (self.rewriter, self.record, self.interrupt)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.is_some()
    }

    pub fn interrupt(&mut self, interrupt: Interrupt) {
        self.interrupt = Some(interrupt);
    }

    /// Tells the host how far encoding has got, and takes its word to stop.
    pub fn poll(&mut self) {
        if let Err(interrupt) = poll(self.host, Stage::Encode, self.rewriter.terms.count()) {
            self.interrupt(interrupt);
        }
    }

    pub fn pointer_width(&self) -> u32 {
        self.pointer_width
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.rewriter.terms
    }

    pub fn objects(&mut self) -> &mut Objects {
        &mut self.rewriter.theory.objects
    }

    pub fn width(&self, term: TermId) -> u32 {
        self.rewriter.terms.width(term)
    }

    pub fn normal(&mut self, term: TermId) -> TermId {
        if self.interrupt.is_some() {
            return term;
        }
        self.rewriter.normalise(term, self.host).unwrap_or_else(|interrupt| {
            self.interrupt = Some(interrupt);
            term
        })
    }

    /// The term's value, if it has only one.
    pub fn known(&mut self, term: TermId) -> Option<u64> {
        let normal = self.normal(term);
        self.rewriter.terms.known(normal)
    }

    pub fn decided(&mut self, condition: TermId) -> Option<bool> {
        self.known(condition).map(|value| value == 1)
    }

    /// The least and greatest unsigned value of an offset or a size.
    pub fn bounds(&mut self, term: TermId) -> (u64, u64) {
        let normal = self.normal(term);
        let (least, most) = self.rewriter.terms.range(normal).expect("it has at most 64 bits").unsigned();
        (least as u64, most as u64)
    }

    pub fn targets(&mut self, pointer: TermId) -> Targets {
        let normal = self.normal(pointer);
        self.rewriter.theory.targets(&self.rewriter.terms, normal)
    }

    pub fn node(&mut self, node: Node) -> TermId {
        if self.record.is_none() && self.interrupt.is_none() {
            match self.rewriter.normalise_node(node, self.host) {
                Ok(normal) => return normal,
                Err(interrupt) => self.interrupt = Some(interrupt),
            }
        }
        let raw = self.deferred_node(node);
        self.normal(raw);
        raw
    }

    /// A raw term that is rewritten only if something comes to need it.
    pub fn deferred_node(&mut self, node: Node) -> TermId {
        let raw = self.rewriter.terms.intern(node);
        if let Some(record) = &mut self.record {
            record.made(raw);
        }
        raw
    }

    pub fn deferred(&mut self, op: Op, operands: &[TermId]) -> TermId {
        self.shortcut(op, operands).unwrap_or_else(|| self.deferred_node(self.rewriter.terms.node(op, operands)))
    }

    pub fn op(&mut self, op: Op, operands: &[TermId]) -> TermId {
        self.shortcut(op, operands).unwrap_or_else(|| self.node(self.rewriter.terms.node(op, operands)))
    }

    /// The encoder starts every conjunction from true, and so on; no reader wants to see that.
    fn shortcut(&self, op: Op, operands: &[TermId]) -> Option<TermId> {
        const FALSE: TermId = TermId::FALSE;
        const TRUE: TermId = TermId::TRUE;
        match (op, operands) {
            (Op::And, &[TRUE, other] | &[other, TRUE]) | (Op::Or, &[FALSE, other] | &[other, FALSE]) => Some(other),
            (Op::And, &[FALSE, _] | &[_, FALSE]) | (Op::Not, &[TRUE]) => Some(FALSE),
            (Op::Or, &[TRUE, _] | &[_, TRUE]) | (Op::Not, &[FALSE]) => Some(TRUE),
            (Op::Select, &[TRUE, taken, _] | &[FALSE, _, taken]) => Some(taken),
            (Op::Select, &[_, then, otherwise]) if then == otherwise => Some(then),
            _ => None,
        }
    }

    pub fn with_parameter(&mut self, op: Op, parameter: u16, operands: &[TermId]) -> TermId {
        let mut node = self.rewriter.terms.node(op, operands);
        node.parameter = parameter;
        self.node(node)
    }

    pub fn not(&mut self, condition: TermId) -> TermId {
        self.op(Op::Not, &[condition])
    }

    pub fn and(&mut self, left: TermId, right: TermId) -> TermId {
        self.op(Op::And, &[left, right])
    }

    pub fn or(&mut self, left: TermId, right: TermId) -> TermId {
        self.op(Op::Or, &[left, right])
    }

    pub fn select(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        self.op(Op::Select, &[condition, then, otherwise])
    }

    pub fn number(&mut self, width: u32, value: u64) -> TermId {
        self.rewriter.terms.number(width, value)
    }

    pub fn constant(&mut self, word: Word) -> TermId {
        self.rewriter.terms.constant(&word)
    }

    /// Applies an operator to a term and a number of its width.
    pub fn against(&mut self, op: Op, term: TermId, number: u64) -> TermId {
        let number = self.number(self.width(term), number);
        self.op(op, &[term, number])
    }

    pub fn convert(&mut self, op: Op, width: u32, term: TermId) -> TermId {
        self.node(Node::new(op, Sort::bits(width), 0, &[term]))
    }

    pub fn extract(&mut self, term: TermId, low: u32, width: u32) -> TermId {
        if width == self.width(term) {
            term
        } else {
            self.node(Node::new(Op::Extract, Sort::bits(width), low as u16, &[term]))
        }
    }

    pub fn sign(&mut self, term: TermId) -> TermId {
        self.extract(term, self.width(term) - 1, 1)
    }

    pub fn resize(&mut self, term: TermId, width: u32, signed: bool) -> TermId {
        match width > self.width(term) {
            true => self.convert(if signed { Op::SExt } else { Op::ZExt }, width, term),
            false => self.extract(term, 0, width),
        }
    }

    /// The parts, highest first, as one term.
    pub fn join(&mut self, parts: &[TermId]) -> TermId {
        match parts {
            [only] => *only,
            _ => {
                let (high, low) = parts.split_at(parts.len() / 2);
                let halves = [self.join(high), self.join(low)];
                self.op(Op::Concat, &halves)
            }
        }
    }

    /// Gives a term the next number of a name, as in `x#2`.
    pub fn name(&mut self, term: TermId, stem: impl FnOnce() -> String) {
        if let Some(record) = self.record.as_mut().filter(|_| self.rewriter.terms[term].op != Op::Constant) {
            record.name(term, stem);
        }
    }
}

/// Pointers, and offsets at their width.
impl Builder<'_> {
    pub fn pointer(&mut self, object: ObjectId, offset: TermId) -> TermId {
        object.pointer(self.terms(), offset)
    }

    pub fn points_to(&mut self, pointer: TermId, object: ObjectId) -> TermId {
        let object = object.term(self.terms());
        self.op(Op::PointsTo, &[pointer, object])
    }

    pub fn offset(&mut self, bytes: u64) -> TermId {
        self.number(self.pointer_width, bytes)
    }

    pub fn start_of(&mut self, object: ObjectId) -> TermId {
        let zero = self.offset(0);
        self.pointer(object, zero)
    }

    pub fn null(&mut self) -> TermId {
        self.start_of(ObjectId::NOWHERE)
    }

    pub fn is_null(&mut self, pointer: TermId) -> TermId {
        let null = self.null();
        self.op(Op::SamePlace, &[pointer, null])
    }

    pub fn advance(&mut self, pointer: TermId, bytes: u64) -> TermId {
        let distance = self.offset(bytes);
        if bytes == 0 { pointer } else { self.op(Op::Advance, &[pointer, distance]) }
    }

    pub fn address_of(&mut self, pointer: TermId) -> TermId {
        self.convert(Op::AddressOf, self.pointer_width, pointer)
    }

    pub fn offset_of(&mut self, pointer: TermId) -> TermId {
        self.convert(Op::OffsetOf, self.pointer_width, pointer)
    }

    /// Given that the pointer points into the object.
    pub fn offset_in(&mut self, pointer: TermId, object: ObjectId) -> TermId {
        let object = object.term(self.terms());
        self.node(Node::new(Op::OffsetIn, Sort::bits(self.pointer_width), 0, &[pointer, object]))
    }

    pub fn is_at(&mut self, pointer: TermId, object: ObjectId, offset: u64) -> TermId {
        let (inside, actual) = (self.points_to(pointer, object), self.offset_in(pointer, object));
        let there = self.against(Op::Eq, actual, offset);
        self.and(inside, there)
    }

    pub fn points_to_any(&mut self, pointer: TermId, is_wanted: impl Fn(&Objects, ObjectId) -> bool) -> TermId {
        self.targets(pointer).objects().fold(TermId::FALSE, |any, object| {
            let is_it = if is_wanted(self.objects(), object) { self.points_to(pointer, object) } else { TermId::FALSE };
            self.or(any, is_it)
        })
    }
}
