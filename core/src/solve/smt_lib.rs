//! A question as an SMT-LIB 2.6 script. Every term is a bit-vector there too, truth values included.

use crate::ilr::{Op, Sort, TermId, Terms};
use crate::memory::ForAll;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A script that is satisfiable exactly when all of `conditions` and `axioms` can be true.
pub(crate) fn smt_lib(terms: &Terms, conditions: &[TermId], axioms: &[ForAll]) -> String {
    let cone = terms.cone(conditions.iter().copied().chain(axioms.iter().map(|axiom| axiom.holds)));
    let reads = cone.iter().map(|&term| &terms[term]).filter(|node| node.op == Op::Read);
    let offset_widths: FxHashMap<TermId, u32> = reads.map(|node| (node[0], terms.width(node[1]))).collect();
    let logic = match () {
        () if !axioms.is_empty() => "ABV",
        () if offset_widths.is_empty() => "QF_BV",
        () => "QF_ABV",
    };
    let mut script = format!("(set-logic {logic})\n");
    let mut bound: Bound = axioms.iter().map(|axiom| (axiom.index, axiom.index)).collect();
    let parameter = |&index: &TermId| format!("({} (_ BitVec {}))", symbol(terms, index), terms.width(index));
    for &term in &cone {
        if terms[term].op == Op::Constant || bound.contains_key(&term) {
            continue;
        }
        let (name, index) = (symbol(terms, term), terms[term].operands().iter().find_map(|it| bound.get(it)).copied());
        let sort = match terms[term].sort {
            Sort::Contents => format!("(Array (_ BitVec {}) (_ BitVec 8))", offset_widths[&term]),
            _ => format!("(_ BitVec {})", terms.width(term)),
        };
        let parameters = index.iter().map(parameter).join("");
        script += &match terms[term].op {
            Op::Variable => format!("(declare-fun {name} () {sort})\n"),
            _ => format!("(define-fun {name} ({parameters}) {sort} {})\n", definition(terms, term, &bound)),
        };
        bound.extend(index.map(|index| (term, index)));
    }
    for ForAll { index, holds } in axioms {
        script += &format!("(assert (forall ({}) (= {} #b1)))\n", parameter(index), mention(terms, *holds, &bound));
    }
    for &condition in conditions {
        script += &format!("(assert (= {} #b1))\n", symbol(terms, condition));
    }
    script + "(check-sat)\n"
}

/// The terms that depend on a quantified index, each with that index. They are defined as functions of it.
type Bound = FxHashMap<TermId, TermId>;

fn mention(terms: &Terms, term: TermId, bound: &Bound) -> String {
    match bound.get(&term) {
        Some(&index) if index != term => format!("({} {})", symbol(terms, term), symbol(terms, index)),
        _ => symbol(terms, term),
    }
}

/// A variable's number makes it unique, and keeps it apart from the names that SMT-LIB reserves.
pub(super) fn symbol(terms: &Terms, term: TermId) -> String {
    match terms.value(term) {
        Some(value) => format!("(_ bv{} {})", value.unsigned(), value.width()),
        None if terms[term].op == Op::Variable => {
            let awkward = |letter: char| !letter.is_ascii_graphic() || "|\\".contains(letter);
            format!("|{}!{}|", terms.variable_name(term).trim_start_matches(['@', '.']).replace(awkward, "_"), term.0)
        }
        None => format!("t{}", term.0),
    }
}

fn definition(terms: &Terms, term: TermId, bound: &Bound) -> String {
    use Op::*;
    let node = &terms[term];
    let operands: Vec<String> = node.operands().iter().map(|&operand| mention(terms, operand, bound)).collect();
    let (a, b, all) = (&operands[0], &operands[operands.len() - 1], operands.join(" "));
    let width = terms.width(node[operands.len() - 1]);
    let bit = |test: String| format!("(ite {test} #b1 #b0)");
    let overflows = |operator: &str, extension: &str, extra: u32| {
        let extend = format!("(_ {extension}_extend {extra})");
        bit(format!("(distinct ({operator} ({extend} {a}) ({extend} {b})) ({extend} ({operator} {all})))"))
    };
    match node.op {
        Eq => format!("(bvcomp {all})"),
        Ne => bit(format!("(distinct {all})")),
        USubO => bit(format!("(bvult {all})")),
        UAddO => overflows("bvadd", "zero", 1),
        SAddO => overflows("bvadd", "sign", 1),
        SSubO => overflows("bvsub", "sign", 1),
        UMulO => overflows("bvmul", "zero", width),
        SMulO => overflows("bvmul", "sign", width),
        SDivO => bit(format!("(and (= {a} #b1{}) (= (bvnot {b}) (_ bv0 {width})))", "0".repeat(width as usize - 1))),
        ZExt => format!("((_ zero_extend {}) {a})", node.width() - width),
        SExt => format!("((_ sign_extend {}) {a})", node.width() - width),
        Extract => format!("((_ extract {} {}) {a})", u32::from(node.parameter) + node.width() - 1, node.parameter),
        Concat => format!("(concat {all})"),
        Select => format!("(ite (= {a} #b1) {} {b})", operands[1]),
        Read => {
            let byte = |index| match index {
                0 => format!("(select {all})"),
                _ => format!("(select {a} (bvadd {b} (_ bv{index} {width})))"),
            };
            let higher = (1..node.parameter).rev().map(|index| format!("(concat {} ", byte(index))).join("");
            higher + &byte(0) + &")".repeat(usize::from(node.parameter) - 1)
        }
        op if !op.is_bit_vector() => unreachable!("{} is lowered before it reaches the solver", op.name()),
        op if op.is_predicate() => bit(format!("(bv{} {all})", op.name())),
        op => format!("(bv{} {all})", op.name()),
    }
}
