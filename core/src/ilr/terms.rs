//! The hash-consed graph of terms. Constructors never fold or reorder: that is the rewriter's job.

use super::evaluate::apply;
use super::word::mask;
use super::{Node, Op, Range, Sort, TermId, Word};
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;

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
        self.ranges.push(Range::of(&node, |operand| self.range(operand)));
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

/// The value of a term whose leaves (its variables, and anything else that `apply` cannot compute) have these values.
pub(crate) fn evaluate(terms: &Terms, root: TermId, mut leaf: impl FnMut(TermId) -> Word) -> Word {
    let mut values: FxHashMap<TermId, Word> = FxHashMap::default();
    let mut stack = vec![root];
    while let Some(&term) = stack.last() {
        let node = &terms[term];
        let value = if !node.op.is_computable() {
            terms.value(term).unwrap_or_else(|| leaf(term))
        } else if let Some(&missing) = node.operands().iter().find(|operand| !values.contains_key(operand)) {
            stack.push(missing);
            continue;
        } else {
            apply(node, &node.operands().iter().map(|operand| values[operand].clone()).collect::<Vec<_>>())
        };
        values.insert(term, value);
        stack.pop();
    }
    values.remove(&root).expect("the root is evaluated last")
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
