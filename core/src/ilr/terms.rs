//! The hash-consed graph of terms. Constructors never fold or reorder: that is the rewriter's job.

use super::word::mask;
use super::{Op, Range, Sort, Word};
use crate::id::id_type;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::{BuildHasher, Hash, Hasher};

id_type!(
    /// Equal terms have equal ids, and a term's id is greater than its operands'.
    TermId
);

impl TermId {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub op: Op,
    pub parameter: u16,
    pub sort: Sort,
    /// The operands; in a leaf, its number or the halves of its value.
    slots: [TermId; 4],
}

impl Node {
    pub fn new(op: Op, sort: Sort, parameter: u16, operands: &[TermId]) -> Self {
        debug_assert_eq!(operands.len(), op.arity());
        let mut slots = [TermId(0); 4];
        slots[..operands.len()].copy_from_slice(operands);
        Self { op, parameter, sort, slots }
    }

    fn leaf(op: Op, sort: Sort, payload: u64) -> Self {
        Self { op, parameter: 0, sort, slots: [payload as u32, (payload >> 32) as u32, 0, 0].map(TermId) }
    }

    pub(super) fn payload(&self) -> u64 {
        u64::from(self.slots[0].0) | u64::from(self.slots[1].0) << 32
    }

    pub fn operands(&self) -> &[TermId] {
        &self.slots[..self.op.arity()]
    }

    pub fn map_operands(mut self, mut replace: impl FnMut(TermId) -> TermId) -> Self {
        for slot in &mut self.slots[..self.op.arity()] {
            *slot = replace(*slot);
        }
        self
    }

    /// 0 unless the sort is `Bits`.
    pub fn width(&self) -> u32 {
        if let Sort::Bits(width) = self.sort { width.into() } else { 0 }
    }
}

/// `node[i]` is its operand `i`.
impl std::ops::Index<usize> for Node {
    type Output = TermId;

    fn index(&self, position: usize) -> &TermId {
        debug_assert!(position < self.op.arity());
        &self.slots[position]
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.op as u64 | u64::from(self.parameter) << 8 | u64::from(self.width()) << 24);
        state.write_u64(self.payload());
        state.write_u64(u64::from(self.slots[2].0) | u64::from(self.slots[3].0) << 32);
    }
}

pub(crate) struct Terms {
    nodes: Vec<Node>,
    ranges: Vec<Range>,
    table: HashTable<TermId>,
    /// Constants wider than 64 bits.
    wide: Vec<Word>,
    wide_numbers: FxHashMap<Word, u64>,
    variable_names: Vec<String>,
    /// Set when the rule that orders operands is off, so that no later stage quietly does its work.
    pub keeps_factor_order: bool,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self {
            nodes: Vec::new(),
            ranges: Vec::new(),
            table: HashTable::new(),
            wide: Vec::new(),
            wide_numbers: FxHashMap::default(),
            variable_names: Vec::new(),
            keeps_factor_order: false,
        };
        terms.number(1, 0);
        terms.number(1, 1);
        terms
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Node;

    fn index(&self, term: TermId) -> &Node {
        &self.nodes[term.index()]
    }
}

impl Terms {
    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// The term, if it has been made.
    pub fn find(&self, node: Node) -> Option<TermId> {
        self.table.find(FxBuildHasher.hash_one(node), |&term| self[term] == node).copied()
    }

    pub fn intern(&mut self, node: Node) -> TermId {
        let hash = FxBuildHasher.hash_one(node);
        if let Some(&known) = self.table.find(hash, |&term| self[term] == node) {
            return known;
        }
        let term = TermId::new(self.nodes.len());
        self.ranges.push(Range::of(self, &node));
        self.nodes.push(node);
        self.table.insert_unique(hash, term, |term| FxBuildHasher.hash_one(self.nodes[term.index()]));
        term
    }

    pub fn constant(&mut self, word: &Word) -> TermId {
        let payload = match word.width() {
            ..=64 => word.to_u64().expect("a word fits its width"),
            _ => *self.wide_numbers.entry(word.clone()).or_insert_with(|| {
                self.wide.push(word.clone());
                self.wide.len() as u64 - 1
            }),
        };
        self.intern(Node::leaf(Op::Constant, Sort::bits(word.width()), payload))
    }

    /// Keeps the low bits of `value`.
    pub fn number(&mut self, width: u32, value: u64) -> TermId {
        match width {
            ..=64 => self.intern(Node::leaf(Op::Constant, Sort::bits(width), value & mask(width))),
            _ => self.constant(&Word::from_u64(width, value)),
        }
    }

    /// A new variable, whatever its name.
    pub fn variable(&mut self, sort: Sort, name: impl Into<String>) -> TermId {
        self.variable_names.push(name.into());
        self.intern(Node::leaf(Op::Variable, sort, self.variable_names.len() as u64 - 1))
    }

    /// As given, so two variables may share one.
    pub fn variable_name(&self, variable: TermId) -> &str {
        &self.variable_names[self[variable].payload() as usize]
    }

    /// The node for an operator whose sort follows from its operands.
    pub fn node(&self, op: Op, operands: &[TermId]) -> Node {
        use Op::*;
        let sort = match op {
            Concat => Sort::bits(self.width(operands[0]) + self.width(operands[1])),
            Select => self[operands[1]].sort,
            Pointer => Sort::Pointer,
            Tagged | Poisoned => Sort::Cell,
            InitialMemory => Sort::Memory,
            EmptyHeap => Sort::Heap,
            ContentsOf | Repeat => Sort::Contents,
            PointsTo | SameObject | SamePlace | Below | Alive | ValidAccess | ValidFree => Sort::BOOL,
            _ if op.is_predicate() => Sort::BOOL,
            _ => self[operands[0]].sort,
        };
        if cfg!(debug_assertions) && op.is_computable() && !matches!(op, Concat) && operands.len() > 1 {
            let [.., left, right] = *operands else { unreachable!() };
            assert_eq!(self[left].sort, self[right].sort, "the operands of {} differ in sort", op.name());
        }
        Node::new(op, sort, 0, operands)
    }

    /// Applies an operator whose sort follows from its operands.
    pub fn make(&mut self, op: Op, operands: &[TermId]) -> TermId {
        self.intern(self.node(op, operands))
    }

    /// Applies an operator that is told its result's width: an extension or a conversion.
    pub fn convert(&mut self, op: Op, width: u32, operand: TermId) -> TermId {
        self.intern(Node::new(op, Sort::bits(width), 0, &[operand]))
    }

    pub fn extract(&mut self, operand: TermId, low: u32, width: u32) -> TermId {
        debug_assert!(width > 0 && low + width <= self.width(operand));
        self.intern(Node::new(Op::Extract, Sort::bits(width), low as u16, &[operand]))
    }

    pub fn width(&self, term: TermId) -> u32 {
        self[term].width()
    }

    /// The value of a constant.
    pub fn value(&self, term: TermId) -> Option<Word> {
        let node = &self[term];
        (node.op == Op::Constant).then(|| match node.width() {
            width @ ..=64 => Word::from_u64(width, node.payload()),
            _ => self.wide[node.payload() as usize].clone(),
        })
    }

    /// The value of a constant of at most 64 bits.
    pub fn small_value(&self, term: TermId) -> Option<u64> {
        let node = &self[term];
        (node.op == Op::Constant && node.width() <= 64).then(|| node.payload())
    }

    /// What a bit-vector of at most 64 bits can be, judged from the term alone.
    pub fn range(&self, term: TermId) -> Option<Range> {
        Some(self.ranges[term.index()]).filter(|_| (1..=64).contains(&self.width(term)))
    }

    /// The only value in the term's range: what is known even if no rule has fired.
    pub fn known(&self, term: TermId) -> Option<u64> {
        self.range(term)?.single()
    }

    /// The terms that `roots` are made of, operands first.
    pub fn cone(&self, roots: impl IntoIterator<Item = TermId>) -> Vec<TermId> {
        let mut seen = FxHashSet::default();
        let mut cone: Vec<TermId> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&term) = cone.get(next) {
            cone.extend(self[term].operands().iter().filter(|&&operand| seen.insert(operand)));
            next += 1;
        }
        cone.sort_unstable();
        cone
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_takes_24_bytes() {
        assert_eq!(size_of::<Node>(), 24);
    }

    #[test]
    fn constructors_share_but_never_fold_or_reorder() {
        let mut terms = Terms::default();
        let (one, two) = (terms.number(200, 1), terms.number(200, 2));
        let sum = terms.make(Op::Add, &[one, two]);
        assert_eq!(terms.make(Op::Add, &[one, two]), sum);
        assert_ne!(terms.make(Op::Add, &[two, one]), sum);
        assert_eq!(terms.cone([sum]), [one, two, sum]);
    }
}
