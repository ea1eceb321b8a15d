//! Computes operators on constants, and terms whose range leaves one value.

use super::{Coded, Context};
use crate::ilr::{Family, Node, Op, TermId, Terms, Word, apply, apply_small};

const FOLD: Coded = Coded {
    name: "",
    group: "constants",
    shape: "",
    why: "",
    covers: "",
    corrects: "",
    examples: &[],
    roots: |_| false,
    apply: |context, term| {
        let node = context.terms[term];
        fold(context.terms, &node)
    },
};

pub(crate) const FOLDS: &[Coded] = &[
    Coded {
        name: "fold-logic",
        shape: "and(#a, #b) => its value; also not, or, xor",
        why: "Logic on constants is done now, bit by bit.",
        covers: "A.1a-h A.1m-n A.4a-d",
        examples: &["not(5)", "and(12, 10)", "or(12, 10)", "xor(12, -3)"],
        roots: |op| op.family() == Family::Logic,
        ..FOLD
    },
    Coded {
        name: "fold-arithmetic",
        shape: "add(#a, #b) => its value; also sub, mul, division and remainder",
        why: "Arithmetic on constants is done now; this is what lets a counting loop end.",
        covers: "A.2a-f",
        corrects: "A.2g",
        examples: &[
            "add(smax, 1)",
            "sub(2, 5)",
            "mul(-3, 7)",
            "udiv(7, 0)",
            "sdiv(-7, 2)",
            "urem(-7, 2)",
            "srem(-7, 2)",
        ],
        roots: |op| op.family() == Family::Arithmetic,
        ..FOLD
    },
    Coded {
        name: "fold-shift",
        shape: "shl(#a, #b) => its value; also lshr, ashr",
        why: "A constant shifted by a constant is a constant.",
        covers: "A.4f-g",
        corrects: "A.4e",
        examples: &["shl(3, 2)", "lshr(-1, 1)", "ashr(-1, 1)", "shl(1, -1)"],
        roots: |op| op.family() == Family::Shift,
        ..FOLD
    },
    Coded {
        name: "fold-comparison",
        shape: "eq(#a, #b) => true or false; also the other comparisons",
        why: "Comparing two constants decides a branch, so the other side is never encoded.",
        covers: "A.1i-l A.3o-v A.3w-z A.6a-t",
        examples: &["eq(2, 2)", "ne(2, 3)", "ult(-1, 1)", "slt(-1, 1)", "uge(0, 1)", "sge(smin, smax)"],
        roots: |op| op.family() == Family::Comparison,
        ..FOLD
    },
    Coded {
        name: "fold-overflow",
        shape: "saddo(#a, #b) => true or false; also the other overflow tests",
        why: "Whether constants overflow needs no solver.",
        covers: "A.3a-b A.3e-f A.3i-j A.3m-n",
        corrects: "A.3c-d A.3g-h A.3k-l",
        examples: &[
            "saddo(smin, 0)",
            "uaddo(-1, 1)",
            "ssubo(0, smin)",
            "smulo(smin, -1)",
            "umulo(16, 16)",
            "sdivo(smin, -1)",
        ],
        roots: |op| op.family() == Family::Overflow,
        ..FOLD
    },
    Coded {
        name: "fold-cast",
        shape: "zext(#a) => its value; also sext, extract, concat",
        why: "A constant at another width is a constant.",
        covers: "A.7a-c A.7l",
        corrects: "A.7m",
        examples: &["zext(-3)", "sext(-3)", "extract<l, v>(0xa5)", "concat(1, -2)"],
        roots: |op| op.family() == Family::Resize,
        ..FOLD
    },
    Coded {
        name: "fold-float",
        shape: "fadd(#a, #b) => its value; also the other operators on floats",
        why: "Computing with constant floats spares a circuit of thousands of gates.",
        roots: Op::is_float,
        ..FOLD
    },
];

pub(super) const RANGE_DECIDES: Coded = Coded {
    name: "range-decides",
    group: "ranges",
    shape: "t => #c, if the ranges of its operands leave t one value",
    why: "A byte widened to an int is below 256 and cannot overflow when 1 is added, whatever the byte is.",
    examples: &["ule(lshr(x, 1), smax)", "uaddo(and(x, 1), 2)", "eq(shl(x, 1), 1)", "slt(srem(x, 3), 3)"],
    roots: |op| op.is_computable() && op.is_bit_vector(),
    apply: range_decides,
    ..FOLD
};

/// The constant that a computable node comes to, if its operands are constants.
pub(crate) fn fold(terms: &mut Terms, node: &Node) -> Option<TermId> {
    let (mut small, mut width, mut widest) = ([0; 3], 0, node.width());
    for (value, &operand) in small.iter_mut().zip(node.operands()) {
        if terms[operand].op != Op::Constant {
            return None;
        }
        (*value, width) = (terms.small_value(operand).unwrap_or(0), terms.width(operand));
        widest = widest.max(width);
    }
    if widest <= 64 && node.op.is_bit_vector() {
        return Some(terms.number(node.width(), apply_small(node, width, small)));
    }
    let values: Vec<Word> = node.operands().iter().filter_map(|&operand| terms.value(operand)).collect();
    Some(terms.constant(&apply(node, &values)))
}

fn range_decides(Context { terms, .. }: &mut Context, term: TermId) -> Option<TermId> {
    let value = terms.known(term)?;
    let varies = terms[term].operands().iter().any(|&operand| terms[operand].op != Op::Constant);
    varies.then(|| terms.number(terms.width(term), value))
}
