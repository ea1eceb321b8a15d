//! Values in SMT-LIB's notation.

use super::contents::Content;
use super::sorts::{ELEMENT_WIDTH, Sort, Sorts};
use itertools::Itertools;
use num_bigint::BigUint;
use std::ops::Range;

/// Only a `set` makes more equal cells in a row, and so they are written as one.
const LONGEST_RUN_OF_STORES: u32 = 1 << 16;

pub(super) struct Speller<'a> {
    pub sorts: &'a Sorts,
    /// The arrays that functions are applied to, with their numbers.
    pub arguments: &'a [(Content, BigUint, Sort)],
}

impl Speller<'_> {
    pub fn value(&self, value: &Content, sort: Sort) -> String {
        let Some([index, element]) = self.sorts.parts(sort) else { return self.scalar(value.number(), sort) };
        let (usual, others) = split(value, index.width());
        let (mut opening, mut closing) = (Vec::new(), String::new());
        for (run, held) in others {
            let (held, length) = (self.value(held, element), &run.end - &run.start);
            if length > LONGEST_RUN_OF_STORES.into() {
                opening.push("(set ");
                closing += &format!(" {} {held} {})", self.scalar(&run.start, index), self.scalar(&length, index));
                continue;
            }
            for at in cells(run) {
                opening.push("(store ");
                closing += &format!(" {} {held})", self.scalar(&at, index));
            }
        }
        opening.reverse();
        format!("{}((as const {}) {}){closing}", opening.concat(), self.sorts.show(sort), self.value(usual, element))
    }

    pub fn definition(&self, name: &str, parameters: &[Sort], result: Sort, value: &Content) -> String {
        let listed = parameters.iter().zip(0..).map(|(&it, at)| format!("(x!{at} {})", self.sorts.show(it))).join(" ");
        format!(
            "(define-fun {name} ({listed}) {} {})",
            self.sorts.show(result),
            self.body(value, parameters, 0, result)
        )
    }

    /// Of a function whose first `given` arguments are known.
    fn body(&self, value: &Content, parameters: &[Sort], given: usize, result: Sort) -> String {
        let Some(&parameter) = parameters.get(given) else { return self.value(value, result) };
        let is_array = parameter.width() == 0;
        let (usual, others) = split(value, if is_array { ELEMENT_WIDTH } else { parameter.width() });
        let (mut text, mut count) = (String::new(), 0);
        for (run, held) in others {
            let held = self.body(held, parameters, given + 1, result);
            for at in cells(run) {
                let array = self.arguments.iter().find(|it| is_array && it.1 == at);
                let argument = array.map_or_else(|| self.scalar(&at, parameter), |it| self.value(&it.0, parameter));
                text += &format!("(ite (= x!{given} {argument}) {held} ");
                count += 1;
            }
        }
        text + &self.body(usual, parameters, given + 1, result) + &")".repeat(count)
    }

    fn scalar(&self, number: &BigUint, sort: Sort) -> String {
        match (sort, sort.width() as usize) {
            (Sort::Bool, _) => (*number != BigUint::ZERO).to_string(),
            (Sort::Declared(_), _) => format!("(as @{number} {})", self.sorts.show(sort)),
            (_, digits) if digits % 4 == 0 => format!("#x{number:0width$x}", width = digits / 4),
            (_, digits) => format!("#b{number:0digits$b}"),
        }
    }
}

/// What the longest run holds, and the runs that hold something else.
fn split(array: &Content, width: u32) -> (&Content, Vec<(Range<BigUint>, &Content)>) {
    let mut runs = array.runs(width);
    let usual = runs.iter().max_by_key(|(run, _)| &run.end - &run.start).expect("there is a run").1;
    runs.retain(|it| it.1 != usual);
    (usual, runs)
}

fn cells(Range { start, end }: Range<BigUint>) -> impl Iterator<Item = BigUint> {
    std::iter::successors(Some(start), |at| Some(at + 1u8)).take_while(move |at| *at < end)
}
