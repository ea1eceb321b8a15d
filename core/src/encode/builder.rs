//! Makes terms for the encoder, and has each rewritten at once.
//!
//! When recording it hands back the raw term, otherwise the normal form. Either can stand wherever the other can.

use super::Record;
use crate::host::{Host, Interrupt};
use crate::ilr::{Node, Op, Sort, TermId, Terms, Word};
use crate::memory::{MemoryTheory, ObjectId, Objects, Targets};
use crate::rewrite::Rewriter;

pub(crate) struct Builder<'a> {
    pub rewriter: Rewriter<MemoryTheory>,
    pub record: Option<Record>,
    /// Once set, terms stay raw, and the encoder stops at the next instruction.
    pub interrupt: Option<Interrupt>,
    pub host: &'a dyn Host,
}

impl<'a> Builder<'a> {
    pub fn new(rewriter: Rewriter<MemoryTheory>, record: Option<Record>, host: &'a dyn Host) -> Self {
        Self { rewriter, record, interrupt: None, host }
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

    pub fn pointer(&mut self, object: ObjectId, offset: TermId) -> TermId {
        object.pointer(self.terms(), offset)
    }

    pub fn points_to(&mut self, pointer: TermId, object: ObjectId) -> TermId {
        let object = object.term(self.terms());
        self.op(Op::PointsTo, &[pointer, object])
    }

    /// Gives a term the next number of a name, as in `x#2`.
    pub fn name(&mut self, term: TermId, stem: impl FnOnce() -> String) {
        if let Some(record) = self.record.as_mut().filter(|_| self.rewriter.terms[term].op != Op::Constant) {
            record.name(term, stem);
        }
    }
}
