//! Values for a rule's variables. Guesses are tested on them, so that the prover sees only those that are likely right.

use crate::host::Host;
use crate::ilr::{Node, Op, Sort, TermId, apply_small};
use crate::rewrite::language::{Draft, Literal, MAX_VARIABLES, Pattern, Shape, Widths};
use crate::rules::prove::{Proof, instances_to_sample, prove_until_refuted};
use fastrand::Rng;
use rustc_hash::FxHashSet;

/// How many values of the other variables stand for all of them, beside one choice of the constants.
const TRIALS: usize = 16;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Case {
    pub widths: Widths,
    /// By variable.
    pub values: [u64; MAX_VARIABLES],
}

pub(super) fn wrap(width: u32, value: u64) -> u64 {
    value & u64::MAX >> (64 - width)
}

/// `last_width` is that of the last operand.
pub(super) fn compute(op: Op, width: u32, low: u32, last_width: u32, operands: [u64; 3]) -> u64 {
    let node = Node::new(op, Sort::Bits(width as u16), low as u16, &[TermId::FALSE; 3][..op.arity()]);
    apply_small(&node, last_width, operands)
}

impl Case {
    pub fn value(&self, pattern: &Pattern) -> u64 {
        let width = self.widths.of(pattern.width);
        match &pattern.shape {
            Shape::Variable(index) => self.values[*index],
            Shape::Literal(literal) => literal.small_value(width),
            Shape::Number(slot) => wrap(width, self.widths.of(*slot) as i32 as u64),
            Shape::Log2(operand) => self.value(operand).max(1).ilog2().into(),
            Shape::Apply { op, low, operands, .. } => {
                let values = [0, 1, 2].map(|at| operands.get(at).map_or(0, |operand| self.value(operand)));
                let last_width = self.widths.of(operands[operands.len() - 1].width);
                compute(*op, width, low.map_or(0, |low| self.widths.of(low)), last_width, values)
            }
        }
    }

    pub fn meets_conditions(&self, draft: &Draft) -> bool {
        draft.rule.conditions.iter().all(|condition| self.value(condition) == 1)
    }

    pub fn sides_agree(&self, draft: &Draft) -> bool {
        self.value(&draft.rule.left) == self.value(&draft.rule.right)
    }

    /// The same case for a draft with the same left side, if that applies to it.
    pub fn carried(&self, from: &Draft, to: &Draft) -> Option<Self> {
        let case = Self { widths: to.widths_from(from, &self.widths)?, values: self.values };
        (fits_words(to, &case.widths) && case.meets_conditions(to)).then_some(case)
    }
}

/// The text of each term by which the rule shifts, and of its parts.
pub(super) fn distances(draft: &Draft) -> Vec<&str> {
    let mut distances = Vec::new();
    for (site, last_operand) in draft.sites.iter().skip(1).zip(&draft.sites) {
        if let Shape::Apply { op: Op::Shl | Op::LShr | Op::AShr, .. } = site.pattern.shape {
            let within = draft.sites.iter().filter(|it| last_operand.span.contains(&it.span.start));
            distances.extend(within.map(|it| draft.text_at(&it.span)));
        }
    }
    distances
}

fn fits_words(draft: &Draft, widths: &Widths) -> bool {
    draft.sites.iter().all(|site| widths.of(site.pattern.width) <= 64)
}

/// The proof of a guess that was made of `origin`, if it is proved at some width and refuted at none. Otherwise the case
/// of `origin` that refutes it, if there is one.
pub(super) fn prove_guess(origin: &Draft, guess: &Draft, host: &dyn Host) -> Result<Proof, Option<Box<Case>>> {
    let proof = prove_until_refuted(&guess.rule, host);
    match proof.counterexample {
        Some(refuting) => Err(refuting.case.filter(|case| fits_words(guess, &case.0)).and_then(|(widths, given)| {
            let values = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
            Case { widths, values }.carried(guess, origin).map(Box::new)
        })),
        // A proof that was cut short says less than the one that the user would get.
        None if proof.proved.is_empty() || host.should_stop() => Err(None),
        None => Ok(proof),
    }
}

/// Draws cases that favour the values at which rules go wrong. It draws the same ones every time.
pub(super) struct Dealer<'d> {
    draft: &'d Draft,
    random: Rng,
    literals: Vec<Literal>,
    distances: Vec<&'d str>,
    /// By the width of the widest term, ascending.
    pub instances: Vec<Vec<Widths>>,
}

impl<'d> Dealer<'d> {
    pub fn new(draft: &'d Draft) -> Self {
        let mut instances = instances_to_sample(&draft.rule);
        instances.iter_mut().for_each(|choices| choices.retain(|widths| fits_words(draft, widths)));
        instances.retain(|choices| !choices.is_empty());
        let written = draft.sites.iter().filter_map(|site| site.pattern.literal());
        let literals = written.chain([Literal::Integer(0), Literal::SignedMin]).collect();
        Self { draft, random: Rng::with_seed(0), literals, distances: distances(draft), instances }
    }

    /// Different cases that meet the conditions, out of about `tries` in all, by width.
    pub fn deal(&mut self, tries: usize) -> Vec<Vec<Case>> {
        let mut seen = FxHashSet::default();
        let mut hands = vec![Vec::new(); self.instances.len()];
        for place in (0..hands.len()).cycle().take(tries) {
            let choices = &self.instances[place];
            let mut case = Case { widths: choices[self.random.u32(..choices.len() as u32) as usize], values: [0; _] };
            self.redraw(&mut case, true);
            if case.meets_conditions(self.draft) && seen.insert(case.clone()) {
                hands[place].push(case);
            }
        }
        hands
    }

    /// Cases with the constants of this one that meet the conditions.
    pub fn trials(&mut self, case: &Case) -> Vec<Case> {
        let mut trials = vec![case.clone(); TRIALS];
        trials[1..].iter_mut().for_each(|trial| self.redraw(trial, false));
        trials.retain(|trial| trial.meets_conditions(self.draft));
        trials
    }

    fn redraw(&mut self, case: &mut Case, with_constants: bool) {
        let variables = &self.draft.rule.variables;
        for (index, variable) in variables.iter().enumerate() {
            if with_constants || !variable.name.starts_with('#') {
                let (width, random) = (case.widths.of(variable.width), &mut self.random);
                let (bits, position) = (random.u64(..), random.u32(..width));
                let nudge = [0, 0, 1, u64::MAX][random.u32(..4) as usize];
                let mut among = |count: usize| random.u32(..count as u32) as usize;
                let value = match among(10) {
                    // A condition that suits only shifts by more than the width would be of no use.
                    _ if self.distances.contains(&&*variable.name) && among(4) > 0 => {
                        among(position as usize + 2) as u64
                    }
                    0 => u64::from(position).wrapping_add(nudge),
                    1 => !u64::from(position),
                    2 => nudge.wrapping_add(1 << position),
                    3 => self.literals[among(self.literals.len())].small_value(width).wrapping_add(nudge),
                    4 => case.values[among(variables.len())].wrapping_add(nudge),
                    5 => wrap(width, bits) >> position,
                    6 => bits << position,
                    _ => bits,
                };
                case.values[index] = wrap(width, value);
            }
        }
    }
}
