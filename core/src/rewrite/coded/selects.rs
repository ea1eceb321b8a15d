//! Pushes operators into selects whose leaves are constants, such as the object of a pointer or a machine's state.
//!
//! Each firing goes one level down, and the engine's memo keeps the whole linear in the shared graph.

use super::facts::{Leaves, value_bit};
use super::{Coded, Context, decided, fold, is_equation};
use crate::ilr::{Node, Op, TermId, Terms};

/// Each value may be asked for in turn, and each question copies the nest.
const MAX_VALUES: u32 = 40;
/// Arithmetic makes new values, so repeating it on a nest of any size could double the formula each time.
const MAX_LEAVES: u8 = 16;

pub(super) const TEST_INTO_SELECT: Coded = Coded {
    name: "test-into-select",
    group: "select",
    shape: "eq(select(c, #a, #b), #k) => select(c, eq(#a, #k), eq(#b, #k)); also deeper nests and the other tests",
    why: "Asking which constant was chosen is asking about the conditions that chose it.",
    covers: "",
    corrects: "",
    examples: &[
        "eq(select(c, 1, select(d, 2, 3)), 2)",
        "slt(0, select(c, -1, select(d, 2, 0)))",
        "ne(select(c, 1, x), 1)",
        "eq(select(c, 1, 2), select(d, 2, 3))",
    ],
    roots: Op::is_predicate,
    apply: test_into_select,
};

pub(super) const OPERATOR_INTO_SELECT: Coded = Coded {
    name: "operator-into-select",
    shape: "add(select(c, #a, #b), #k) => select(c, add(#a, #k), add(#b, #k)); also small nests and other operators",
    why: "An operator on a choice of constants is a choice of constants, and needs no circuit.",
    examples: &["mul(select(c, 1, select(d, 2, 3)), 3)", "udiv(7, select(c, 0, 2))", "sext(select(c, -1, 2))"],
    roots: |op| op.is_computable() && !op.is_predicate() && op != Op::Select,
    apply: operator_into_select,
    ..TEST_INTO_SELECT
};

pub(super) const EXTRACT_INTO_SELECT: Coded = Coded {
    name: "extract-into-select",
    shape: "extract(select(c, x, y)) => select(c, extract(x), extract(y)), if that simplifies x or y",
    why: "Taking the bits before choosing lets them be read off a constant, an extension or a concatenation.",
    examples: &["extract<l, v>(select(c, 5, x))", "trunc<v>(select(c, y, zext(x:v)))"],
    roots: |op| op == Op::Extract,
    apply: extract_into_select,
    ..TEST_INTO_SELECT
};

impl Leaves {
    fn has_few_values(self) -> bool {
        self.values.count_ones() <= MAX_VALUES
    }

    fn is_small(self) -> bool {
        self.constant && self.count <= MAX_LEAVES
    }
}

/// The position of an operand that is a select, and the other operand if there is one.
fn find_select(terms: &Terms, node: &Node) -> Option<(usize, Option<TermId>)> {
    let is_select = |&operand: &TermId| terms[operand].op == Op::Select && terms.width(operand) > 1;
    let position = node.operands().iter().position(is_select)?;
    Some((position, node.operands().get(1 - position).copied()))
}

fn push(terms: &mut Terms, node: Node, position: usize) -> TermId {
    let select = terms[node[position]];
    let [taken, other] = [select[1], select[2]].map(|arm| {
        let pushed = node.map_operands(|operand| if operand == node[position] { arm } else { operand });
        // Folding here, whatever is switched off, keeps the rules that pull operators out from undoing this one.
        fold(terms, &pushed).unwrap_or_else(|| terms.intern(pushed))
    });
    terms.make(Op::Select, &[select[0], taken, other])
}

fn test_into_select(Context { terms, facts, .. }: &mut Context, term: TermId) -> Option<TermId> {
    let node = terms[term];
    let (position, other) = find_select(terms, &node)?;
    let (select, leaves, other) = (terms[node[position]], facts.leaves(terms, node[position]), other?);
    let equation = is_equation(node.op);
    if equation && terms.small_value(other).is_some_and(|value| leaves.values & value_bit(value) == 0) {
        return Some(decided(node.op, false));
    }
    let pays = if terms[other].op == Op::Constant {
        let has_constant_arm = terms[select[1]].op == Op::Constant || terms[select[2]].op == Op::Constant;
        leaves.has_few_values() || leaves.is_small() || equation && has_constant_arm && leaves.count <= MAX_LEAVES
    } else {
        equation && leaves.is_small() && facts.leaves(terms, other).is_small()
    };
    pays.then(|| push(terms, node, position))
}

fn operator_into_select(Context { terms, facts, .. }: &mut Context, term: TermId) -> Option<TermId> {
    let node = terms[term];
    let (position, other) = find_select(terms, &node)?;
    let leaves = facts.leaves(terms, node[position]);
    let is_cast = matches!(node.op, Op::ZExt | Op::SExt | Op::Extract);
    let pays = leaves.is_small() || is_cast && leaves.constant && leaves.has_few_values();
    (pays && other.is_none_or(|other| terms[other].op == Op::Constant)).then(|| push(terms, node, position))
}

fn extract_into_select(Context { terms, .. }: &mut Context, term: TermId) -> Option<TermId> {
    let node = terms[term];
    let (low, end) = (u32::from(node.parameter), u32::from(node.parameter) + node.width());
    let simplifies = |arm: &Node| match arm.op {
        Op::ZExt | Op::SExt => end <= terms.width(arm[0]),
        Op::Concat => end <= terms.width(arm[1]) || low >= terms.width(arm[1]),
        op => op == Op::Constant,
    };
    find_select(terms, &node)?;
    terms[node[0]].operands()[1..].iter().any(|&arm| simplifies(&terms[arm])).then(|| push(terms, node, 0))
}
