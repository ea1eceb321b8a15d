//! Takes the quantifiers out of assertions. One that asks for a witness becomes a new constant, and one over a few values
//! is spelt out. Any other is left out, which weakens the formula.

use super::written::{EXISTS, Pace, Polarity, Written, implication};
use super::{Problem, Unsupported};
use crate::ilr::{Op, Sort, TermId};
use rustc_hash::FxHashMap;

/// Quantifiers are spelt out if their variables have this many bits together.
const MOST_BITS: u32 = 10;
/// And only until so many terms have been made.
const MOST_NEW_TERMS: usize = 1 << 18;

/// The new assertions, and what was left out of them.
pub(super) fn eliminate(
    written: &mut Written,
    assertions: &[TermId],
    pace: &mut Pace,
) -> Result<(Vec<TermId>, Option<Unsupported>), Problem> {
    let (most_terms, pending) = (written.terms.count() + MOST_NEW_TERMS, assertions.to_vec());
    let mut this = Eliminator { written, pending, most_terms, left_out: None };
    let (mut done, mut meanings) = (FxHashMap::<_, TermId>::default(), FxHashMap::default());
    let mut results = Vec::new();
    while let Some(&root) = this.pending.get(results.len()) {
        let mut stack = vec![(root, Polarity::Positive)];
        while let Some(&(term, polarity)) = stack.last() {
            pace.step(this.written.terms.count())?;
            let node = this.written.terms[term];
            let mut parts = Vec::new();
            if node.op == EXISTS {
                let meaning = match meanings.get(&(term, polarity)) {
                    Some(&meaning) => meaning,
                    None => this.meaning(term, polarity, pace)?,
                };
                meanings.insert((term, polarity), meaning);
                parts.push((meaning, polarity));
            } else {
                parts.extend(node.operands().iter().zip(0..).map(|(&it, at)| (it, polarity.of_operand(node.op, at))));
            }
            if let Some(&missing) = parts.iter().find(|&part| !done.contains_key(part)) {
                stack.push(missing);
                continue;
            }
            let mut parts = parts.iter().map(|part| done[part]);
            let mut next = |_| parts.next().expect("there is a part for each operand");
            let new = if node.op == EXISTS { next(term) } else { this.written.remake(term, node.map_operands(next)) };
            done.insert((term, polarity), new);
            stack.pop();
        }
        results.push(done[&(root, Polarity::Positive)]);
    }
    Ok((results, this.left_out))
}

struct Eliminator<'a> {
    written: &'a mut Written,
    /// The assertions, and those that are added.
    pending: Vec<TermId>,
    most_terms: usize,
    left_out: Option<Unsupported>,
}

impl Eliminator<'_> {
    /// What stands for an `exists` that is inside no other. It may hold quantifiers itself.
    fn meaning(&mut self, exists: TermId, polarity: Polarity, pace: &mut Pace) -> Result<TermId, Problem> {
        let (variable, body) = (self.written.terms[exists][0], self.written.terms[exists][1]);
        let line = self.written.lines[&variable];
        if polarity == Polarity::Positive {
            return self.witnessed(variable, body, pace);
        }
        if self.is_small(exists) {
            let (width, mut any) = (self.written.terms.width(variable), TermId::FALSE);
            for value in 0..1 << width {
                let value = self.written.terms.number(width, value);
                let instance = self.written.replace(body, &[(variable, value)], pace)?;
                any = self.written.terms.make(Op::Or, &[any, instance]);
            }
            return Ok(any);
        }
        let name = self.written.terms.variable_name(variable);
        let construct = format!("a claim about every value of `{name}`, without which the formula is satisfiable");
        self.left_out.get_or_insert(Unsupported { line, construct });
        if polarity == Polarity::Negative {
            return Ok(TermId::FALSE);
        }
        let holds = self.written.terms.variable(Sort::BOOL, "exists");
        let witnessed = self.witnessed(variable, body, pace)?;
        self.pending.push(implication(&mut self.written.terms, holds, witnessed));
        Ok(holds)
    }

    fn witnessed(&mut self, variable: TermId, body: TermId, pace: &mut Pace) -> Result<TermId, Problem> {
        let terms = &mut self.written.terms;
        let witness = terms.variable(terms[variable].sort, terms.variable_name(variable).to_owned());
        self.written.lines.insert(witness, self.written.lines[&variable]);
        self.written.replace(body, &[(variable, witness)], pace)
    }

    fn is_small(&self, exists: TermId) -> bool {
        let terms = &self.written.terms;
        let nested = std::iter::successors(Some(terms[exists]), |it| Some(terms[it[1]]).filter(|it| it.op == EXISTS));
        let bits = |width| if width == 0 { MOST_BITS + 1 } else { width };
        terms.count() < self.most_terms
            && nested.take(MOST_BITS as usize + 1).map(|it| bits(terms.width(it[0]))).sum::<u32>() <= MOST_BITS
    }
}
