//! Reads of the arrays of a formula, whose cells are whole elements and whose indices may wrap.

use super::{Lowered, Lowerer, Lowering};
use crate::ilr::{Node, Op, Sort, TermId, Terms};

/// How an array that is a variable is handed to the solver, which knows only bytes at offsets of at most 64 bits.
#[derive(Clone, Debug)]
pub(crate) struct Bytes {
    /// The lowest part of each element first. There is only one, the array itself, if the offsets fit.
    pub planes: Vec<TermId>,
    /// Of one element in one plane: a power of two.
    pub size: u16,
    pub index_width: u32,
    pub element_width: u32,
}

impl Bytes {
    fn of(terms: &mut Terms, array: TermId, index_width: u32, element_width: u32) -> Self {
        let bytes = element_width.div_ceil(8);
        let size = u64::from(bytes.next_power_of_two()).min(1 << (64 - index_width)) as u32;
        let name = terms.variable_name(array).to_owned();
        let higher = (1..bytes.div_ceil(size)).map(|plane| terms.variable(Sort::Contents, format!("{name}.{plane}")));
        Self { planes: std::iter::once(array).chain(higher).collect(), size: size as u16, index_width, element_width }
    }
}

impl Lowerer<'_> {
    fn get(&mut self, like: Node, array: TermId, index: TermId) -> TermId {
        self.terms.intern(Node::new(Op::Get, like.sort, 0, &[array, index]))
    }

    pub fn lower_get(&mut self, get: Node) -> Lowered {
        let (array, index, top) = (get[0], get[1], self.terms[get[0]]);
        self.facts = self.theory.asserted;
        match top.op {
            Op::Put => self.get_over_put(get),
            Op::Select => (Lowering::ReadSelect, self.through_select(array, |step, arm| step.get(get, arm, index))),
            Op::Repeat => (Lowering::ReadRepeat, top[0]),
            Op::Shift => {
                let moved = self.make(Op::Add, &[index, top[1]]);
                (Lowering::ReadShift, self.get(get, top[0], moved))
            }
            Op::Overlay if self.theory.strategy.quantify => {
                let array = self.quantify(array, |step, array, at| step.get(get, array, at));
                (Lowering::Quantify, self.get(get, array, index))
            }
            Op::Overlay => {
                let distance = self.make(Op::Sub, &[index, top[1]]);
                let inside = self.make(Op::Ult, &[distance, top[2]]);
                let (new, old) = (self.get(get, top[3], index), self.get(get, top[0], index));
                self.read_over_range(inside, new, old)
            }
            _ => (Lowering::ElementBytes, self.element_of_variable(get)),
        }
    }

    fn get_over_put(&mut self, get: Node) -> Lowered {
        let (read, put) = (self.place(None, get[1], 1), self.terms[get[0]]);
        if let Some((reason, rest)) = self.walk(get[0], &read) {
            return (reason, self.get(get, rest, read.index));
        }
        if self.place(None, put[1], 1).base == read.base {
            return (Lowering::ReadHit, put[2]);
        }
        let (same, older) = (self.make(Op::Eq, &[read.index, put[1]]), self.get(get, put[0], read.index));
        (Lowering::Undecided, self.select(same, put[2], older))
    }

    fn element_of_variable(&mut self, get: Node) -> TermId {
        let (terms, array, index) = (&mut *self.terms, get[0], get[1]);
        let width = terms.width(index);
        let bytes = self.theory.arrays.entry(array).or_insert_with(|| Bytes::of(terms, array, width, get.width()));
        let mut offset = index;
        if bytes.size > 1 {
            let zeroes = terms.number(bytes.size.ilog2(), 0);
            offset = terms.make(Op::Concat, &[index, zeroes]);
        }
        let read = |plane| Node::new(Op::Read, Sort::Bits(bytes.size * 8), bytes.size, &[plane, offset]);
        let parts: Vec<TermId> = bytes.planes.iter().map(|&plane| terms.intern(read(plane))).collect();
        let whole =
            parts.into_iter().reduce(|low, high| terms.make(Op::Concat, &[high, low])).expect("there is a plane");
        if terms.width(whole) == get.width() { whole } else { terms.extract(whole, 0, get.width()) }
    }

    /// A read that may lie inside a set or copy (Falke et al.): a select, or a fresh variable with that as its axiom.
    pub fn read_over_range(&mut self, inside: TermId, new: TermId, old: TermId) -> Lowered {
        let value = self.select(inside, new, old);
        let sort @ Sort::Bits(2..) = self.terms[value].sort else { return (Lowering::ReadRange, value) };
        if !self.theory.strategy.instantiate || self.terms.known(inside).is_some() {
            return (Lowering::ReadRange, value);
        }
        let instance = self.terms.variable(sort, format!("range#{}", self.theory.instances.len()));
        self.theory.instances.insert(instance, value);
        (Lowering::Instantiate, instance)
    }
}
