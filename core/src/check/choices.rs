//! A counterexample to a pair must hold whatever the first function chooses. So each model is challenged: is there a
//! choice that matches? If so, the question is asked again with that way of choosing ruled out.
//!
//! A way of choosing is a term, such as "what the second function returns", and not just a number. One instance can
//! then rule out every input at once. Any instance is sound; a good one only saves rounds.

use super::questions::{Answer, Questions};
use super::{Location, Reason, locate};
use crate::encode::LOOSE_UNDEF;
use crate::host::{Interrupt, Stage, poll};
use crate::ilr::{Node, Op, TermId, Terms, Word};
use crate::limit::Limit;
use crate::solve::Model;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// Enough for every value of a byte.
const MOST_ROUNDS: usize = 300;
/// Of the hints and inputs, how many are combined with each other.
const MOST_ATOMS: usize = 6;
/// Such a choice has fewer values than there are terms that suit one model by chance.
const WIDEST_TO_ENUMERATE: u32 = 4;
/// For one instance, counted in terms that are evaluated.
const WORK_FOR_TRIALS: usize = 200_000;

impl Questions<'_> {
    pub fn has_choices(&self) -> bool {
        !self.encoding.pairing.choices.is_empty()
    }

    /// Most locals are set before they are read.
    pub fn forget_idle_choices(&mut self, failures: &[TermId]) -> Answer<()> {
        if self.has_choices() {
            let failures: Vec<TermId> = failures.iter().map(|&it| self.normal(it)).try_collect()?;
            let used: FxHashSet<TermId> = self.terms().cone(failures).into_iter().collect();
            self.encoding.pairing.choices.retain(|choice| used.contains(choice));
        }
        Ok(())
    }

    /// Why a failure might be matched by a choice that the formula does not have.
    pub fn doubt(&self) -> Option<Reason> {
        let (pairing, objects) = (&self.encoding.pairing, &self.encoding.rewriter.theory.objects);
        let placed = objects.addressed.range(pairing.first_objects.clone()?).next().map(|&id| objects[id].made_by);
        let (instruction, construct) = (pairing.loose_undef.map(|id| (id, LOOSE_UNDEF)))
            .or(placed.map(|id| (id, "a difference that may depend on the address of the object made here")))?;
        let Location { function, line, .. } = locate(&self.program.module, instruction);
        Some(Reason::Unsupported { function, line, construct: construct.into() })
    }

    /// Gives each input that the second function reads the value that the first read in its place.
    pub fn share_draws(&mut self, model: &mut Model) -> Answer<()> {
        for (variable, term) in self.encoding.pairing.copies.clone() {
            let term = self.normal(term)?;
            let value = self.values_in(model, &[term], &FxHashMap::default()).remove(&term);
            model.variables.retain(|(other, _)| *other != variable);
            model.variables.extend(value.map(|value| (variable, value)));
        }
        Ok(())
    }

    /// Like `satisfy`, where the first condition must hold for every choice. The instances are added to the question.
    pub fn satisfy_for_all(&mut self, question: &mut Vec<TermId>) -> Answer<Option<Model>> {
        // The failure at each offset where memory has been compared, and what else must hold.
        let (mut failures, given) = (vec![question[0]], question[1..].to_vec());
        for round in 0..MOST_ROUNDS {
            let Some(model) = self.satisfy(question)? else { return Ok(None) };
            if !self.has_choices() {
                return Ok(Some(model));
            }
            poll(self.host, Stage::Solve, round)?;
            let anywhere = self.any(failures.iter().copied())?;
            let Some(matching) = self.challenge(anywhere, &given, &model)? else {
                let smaller = self.with_smaller_inputs(model.clone(), question.clone());
                return Ok(Some(if self.challenge(anywhere, &given, &smaller)?.is_none() { smaller } else { model }));
            };
            let instance = self.instance(failures[0], anywhere, &matching);
            let [instance, failure] = self.at_fresh_witness([instance, failures[0]]);
            question.push(self.normal(instance)?);
            failures.push(failure);
        }
        Err(Interrupt::Exceeded(Limit::Choices(MOST_ROUNDS)))
    }

    /// Each choice may leave other bytes wrong.
    fn at_fresh_witness(&mut self, conditions: [TermId; 2]) -> [TermId; 2] {
        let Some(witness) = self.encoding.pairing.witness else { return conditions };
        let terms = self.terms();
        let fresh = terms.variable(terms[witness].sort, terms.variable_name(witness).to_owned());
        conditions.map(|it| substitute(terms, it, FxHashMap::from_iter([(witness, fresh)])))
    }

    /// A model that has the same inputs and other choices, in which nothing fails.
    fn challenge(&mut self, failure: TermId, given: &[TermId], model: &Model) -> Answer<Option<Model>> {
        let choices: FxHashSet<TermId> = self.encoding.pairing.choices.iter().copied().collect();
        let mut conditions = [&[self.terms().make(Op::Not, &[failure])], given].concat();
        let (values, terms) = (self.values_in(model, &conditions, &FxHashMap::default()), self.terms());
        for term in terms.cone(conditions.clone()) {
            let (node, Some(value)) = (terms[term], values.get(&term)) else { continue };
            let fixed = match node.op {
                Op::Variable if !choices.contains(&term) => term,
                Op::Read if !choices.contains(&node[0]) => {
                    let offset = terms.constant(&values[&node[1]]);
                    terms.intern(Node::new(Op::Read, node.sort, node.parameter, &[node[0], offset]))
                }
                _ => continue,
            };
            let value = terms.constant(value);
            conditions.push(terms.make(Op::Eq, &[fixed, value]));
        }
        self.inquiry.solver.satisfy_aside(&self.encoding.rewriter.terms, &conditions, self.host)
    }

    /// The failure with a term in place of each choice, such that `anywhere` stays false in the model. Each read of
    /// unwritten memory is a choice of its own.
    fn instance(&mut self, failure: TermId, anywhere: TermId, model: &Model) -> TermId {
        let (pairing, terms) = (&self.encoding.pairing, &self.encoding.rewriter.terms);
        let (cone, variables) = (terms.cone([failure]), FxHashSet::from_iter(pairing.choices.iter().copied()));
        let is_choice = |&it: &TermId| {
            terms.width(it) > 0 && variables.contains(if terms[it].op == Op::Read { &terms[it][0] } else { &it })
        };
        let choices: Vec<TermId> = cone.iter().copied().filter(is_choice).collect();
        let open = dependents(terms, &cone, variables);
        let fixed: Vec<TermId> = cone.iter().rev().copied().filter(|term| !open.contains(term)).collect();
        let widths: Vec<u32> = choices.iter().map(|&it| terms.width(it)).unique().collect();
        let candidates: Vec<TermId> = widths.into_iter().flat_map(|width| self.candidates(width, &fixed)).collect();

        let (roots, terms) = ([&candidates[..], &[failure]].concat(), &self.encoding.rewriter.terms);
        let values = self.values_in(model, &roots, &FxHashMap::default());
        // A function cannot choose by where its memory will be compared, but for the byte that lies there.
        let witnessed = dependents(terms, &terms.cone(roots), self.encoding.pairing.witness.into_iter().collect());
        let mut chosen: FxHashMap<TermId, Word> = choices.iter().map(|it| (*it, values[it].clone())).collect();
        let mut replaced = FxHashMap::default();
        for &choice in &choices {
            let (mut tried, most) = (Vec::<&Word>::new(), WORK_FOR_TRIALS / cone.len() / choices.len());
            let found = chosen[&choice].clone();
            let suits = |candidate: &&TermId| {
                let value = &values[candidate];
                if *value == found || value.width() != found.width() || tried.len() >= most || tried.contains(&value) {
                    return *value == found;
                }
                tried.push(value);
                chosen.insert(choice, value.clone());
                self.values_in(model, &[anywhere], &chosen)[&anywhere].is_zero()
            };
            let allowed = candidates.iter().filter(|it| witnessed.contains(&choice) || !witnessed.contains(it));
            let term = allowed.into_iter().find(suits).copied();
            chosen.insert(choice, term.map_or(found.clone(), |term| values[&term].clone()));
            replaced.insert(choice, term.unwrap_or_else(|| self.terms().constant(&found)));
        }
        substitute(self.terms(), failure, replaced)
    }

    /// What a choice of this width might be, the likeliest first. `fixed` are the terms that depend on no choice.
    fn candidates(&mut self, width: u32, fixed: &[TermId]) -> Vec<TermId> {
        let rewriter = &mut self.encoding.rewriter;
        let known: FxHashSet<TermId> = fixed.iter().copied().collect();
        let hints = self.encoding.pairing.hints.iter().filter_map(|&it| rewriter.cached(it));
        let inputs = fixed.iter().copied().filter(|&it| matches!(rewriter.terms[it].op, Op::Variable | Op::Read));
        let wholes: Vec<TermId> = hints.filter(|it| known.contains(it)).chain(inputs).unique().collect();
        let terms = &mut rewriter.terms;
        let mut atoms = Vec::new();
        for whole in wholes.into_iter().filter(|&it| terms.width(it) == width || width.is_multiple_of(8)).collect_vec()
        {
            let lows = (0..terms.width(whole) / width).map(|index| index * width).take(16);
            atoms.extend(
                lows.map(|low| if terms.width(whole) == width { whole } else { terms.extract(whole, low, width) }),
            );
        }
        let numbers = [Word::from_u64(width, 0), Word::ones(width), Word::from_u64(width, 1)];
        let mut candidates = [&atoms[..], &numbers.map(|it| terms.constant(&it))].concat();
        if width <= WIDEST_TO_ENUMERATE {
            return candidates;
        }
        let others: Vec<TermId> = fixed.iter().copied().filter(|&it| terms.width(it) == width).collect();
        atoms.truncate(MOST_ATOMS);
        let constants = others.iter().copied().filter(|&it| terms[it].op == Op::Constant).take(MOST_ATOMS);
        let operands: Vec<TermId> = atoms.iter().copied().chain(constants).collect();
        for &atom in &atoms {
            candidates.push(terms.make(Op::Not, &[atom]));
            for &other in operands.iter().filter(|&&it| it != atom) {
                let sums = [
                    (Op::Sub, [atom, other]),
                    (Op::Sub, [other, atom]),
                    (Op::Xor, [atom, other]),
                    (Op::Add, [atom, other]),
                ];
                candidates.extend(sums.map(|(op, operands)| terms.make(op, &operands)));
            }
        }
        candidates.extend(others);
        candidates
    }
}

/// Those given, and the terms of a cone that contain one.
fn dependents(terms: &Terms, cone: &[TermId], mut found: FxHashSet<TermId>) -> FxHashSet<TermId> {
    for &term in cone {
        found.extend(terms[term].operands().iter().any(|it| found.contains(it)).then_some(term));
    }
    found
}

fn substitute(terms: &mut Terms, root: TermId, mut replaced: FxHashMap<TermId, TermId>) -> TermId {
    for term in terms.cone([root]) {
        let node = terms[term];
        if node.operands().iter().any(|it| replaced.contains_key(it)) && !replaced.contains_key(&term) {
            let operands: Vec<TermId> = node.operands().iter().map(|it| *replaced.get(it).unwrap_or(it)).collect();
            replaced.insert(term, terms.intern(Node::new(node.op, node.sort, node.parameter, &operands)));
        }
    }
    replaced.get(&root).copied().unwrap_or(root)
}
