//! Undoes C's promotion of small integers where only the low bits of the result are kept.

use super::{Coded, Context};
use crate::ilr::{Op, TermId};

pub(super) const NARROW_OPERATION: Coded = Coded {
    name: "narrow-operation",
    group: "narrowing",
    shape: "trunc(add(zext(x), y)) => add(trunc(zext(x)), trunc(y)), if an operand is extended or constant; \
            also sub, mul, and, or, xor, and shl by a constant",
    why: "The low bits of these operators depend on the low bits of their operands alone.",
    covers: "",
    corrects: "",
    examples: &[
        "trunc<v>(add(zext(x:v), y))",
        "trunc<v>(sub(y, sext(x:v)))",
        "trunc(mul(x, 3))",
        "trunc(shl(zext(x), 1))",
    ],
    roots: |op| op == Op::Extract,
    apply: narrow_operation,
};

fn narrow_operation(Context { terms, .. }: &mut Context, term: TermId) -> Option<TermId> {
    let (width, operation) = (terms.width(term), terms[terms[term][0]]);
    let shrinks = |operand: TermId| match terms[operand].op {
        Op::ZExt | Op::SExt => terms.width(terms[operand][0]) <= width,
        op => op == Op::Constant,
    };
    let narrows = match operation.op {
        Op::And | Op::Or | Op::Xor | Op::Add | Op::Sub | Op::Mul => shrinks(operation[0]) || shrinks(operation[1]),
        Op::Shl => shrinks(operation[0]) && terms.small_value(operation[1]).is_some_and(|by| by < width.into()),
        _ => false,
    };
    (narrows && terms[term].parameter == 0 && width < operation.width()).then(|| {
        let operands = [0, 1].map(|position| terms.extract(operation[position], 0, width));
        terms.make(operation.op, &operands)
    })
}
