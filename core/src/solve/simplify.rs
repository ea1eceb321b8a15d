//! The tactic `simplify` does what varisat does not: subsumption, strengthening and bounded variable elimination, after
//! Eén and Biere's SatELite.

use super::clauses::Clauses;
use super::gates::Signal;
use crate::host::{Host, Interrupt, Stage};
use smallvec::SmallVec;

const MAX_RESOLVENT: usize = 20;
/// A variable with more pairs of clauses than this stays, and a longer list is not searched for subsumed clauses.
const MAX_EFFORT: usize = 400;
const ROUNDS: usize = 5;
const STEPS_BETWEEN_POLLS: usize = 1 << 12;

/// Clauses that can be satisfied exactly when the given ones can.
pub(super) struct Simplified {
    pub clauses: Clauses,
    /// Clauses that were taken out, each led by the literal that can be made true to satisfy it.
    removed: Clauses,
}

impl Simplified {
    pub fn new<'a>(
        clauses: impl Iterator<Item = &'a [Signal]>,
        variables: usize,
        host: &dyn Host,
    ) -> Result<Self, Interrupt> {
        let mut simplifier = Simplifier {
            occurrences: vec![SmallVec::new(); 2 * variables],
            marked: vec![false; 2 * variables],
            touched: vec![true; variables],
            ..Simplifier::default()
        };
        for clause in clauses {
            simplifier.tick(host)?;
            simplifier.add(clause);
        }
        for _ in 0..ROUNDS {
            simplifier.subsume(host)?;
            let mut candidates: Vec<Signal> =
                (0..variables).filter(|&variable| simplifier.touched[variable]).map(Signal::new).collect();
            candidates.sort_by_cached_key(|&variable| simplifier.pairs(variable));
            for variable in candidates {
                simplifier.tick(host)?;
                simplifier.eliminate(variable);
                simplifier.subsume(host)?;
            }
        }
        let mut clauses = Clauses::default();
        for header in simplifier.headers.iter().filter(|header| !header.gone) {
            clauses.push(simplifier.literals[header.places()].iter().copied());
        }
        Ok(Self { clauses, removed: simplifier.removed })
    }

    /// Turns a model of the simplified clauses into one of the given clauses.
    pub fn extend(&self, model: &mut [bool]) {
        for clause in self.removed.iter().rev() {
            if clause.iter().all(|literal| model[literal.index()] == literal.is_negated()) {
                model[clause[0].index()] = !clause[0].is_negated();
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Header {
    start: u32,
    length: u32,
    /// A bit for each variable, modulo 32.
    signature: u32,
    gone: bool,
}

impl Header {
    fn places(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }
}

fn signature(clause: &[Signal]) -> u32 {
    clause.iter().fold(0, |signature, literal| signature | 1 << (literal.index() % 32))
}

#[derive(Default)]
struct Simplifier {
    literals: Vec<Signal>,
    headers: Vec<Header>,
    /// By literal, the clauses that hold it. Those that are gone are dropped late.
    occurrences: Vec<SmallVec<[u32; 4]>>,
    /// By literal; all false between steps.
    marked: Vec<bool>,
    /// By variable, whether its clauses changed since it was last tried.
    touched: Vec<bool>,
    /// Clauses that are new or shorter, and so may subsume others.
    fresh: Vec<u32>,
    resolvents: Clauses,
    removed: Clauses,
    steps: usize,
}

impl Simplifier {
    fn tick(&mut self, host: &dyn Host) -> Result<(), Interrupt> {
        self.steps += 1;
        let stops = self.steps.is_multiple_of(STEPS_BETWEEN_POLLS) && host.should_stop();
        if stops { Err(Interrupt::Stopped(Stage::Solve)) } else { Ok(()) }
    }

    fn clause(&self, clause: u32) -> &[Signal] {
        &self.literals[self.headers[clause as usize].places()]
    }

    fn mark(&mut self, clause: u32, value: bool) {
        for literal in &self.literals[self.headers[clause as usize].places()] {
            self.marked[literal.code()] = value;
        }
    }

    fn add(&mut self, clause: &[Signal]) {
        let mut clause = SmallVec::<[Signal; MAX_RESOLVENT]>::from_slice(clause);
        clause.sort_unstable();
        clause.dedup();
        if clause.windows(2).any(|pair| pair[0] == !pair[1]) {
            return;
        }
        let number = self.headers.len() as u32;
        let (start, length) = (self.literals.len() as u32, clause.len() as u32);
        self.headers.push(Header { start, length, signature: signature(&clause), gone: false });
        clause.iter().for_each(|literal| self.occurrences[literal.code()].push(number));
        self.literals.extend(clause);
        self.fresh.push(number);
    }

    fn remove(&mut self, clause: u32) {
        let header = &mut self.headers[clause as usize];
        header.gone = true;
        self.literals[header.places()].iter().for_each(|literal| self.touched[literal.index()] = true);
    }

    /// Takes a literal out of a clause, but leaves the clause in the literal's list.
    fn strengthen(&mut self, clause: u32, literal: Signal) {
        let header = &mut self.headers[clause as usize];
        let literals = &mut self.literals[header.places()];
        literals.iter().for_each(|literal| self.touched[literal.index()] = true);
        let (place, last) = (literals.iter().position(|&other| other == literal), literals.len() - 1);
        literals.swap(place.expect("the clause holds it"), last);
        (header.length, header.signature) = (last as u32, signature(&literals[..last]));
        self.fresh.push(clause);
    }

    fn pairs(&mut self, variable: Signal) -> usize {
        let [positive, negative] = [variable, !variable].map(|literal| {
            let list = &mut self.occurrences[literal.code()];
            list.retain(|&mut clause| !self.headers[clause as usize].gone);
            list.len()
        });
        positive.saturating_mul(negative)
    }

    /// For a unit clause, this is propagation.
    fn subsume(&mut self, host: &dyn Host) -> Result<(), Interrupt> {
        while let Some(clause) = self.fresh.pop() {
            self.tick(host)?;
            let header = self.headers[clause as usize];
            let count =
                |literal: &Signal| self.occurrences[literal.code()].len() + self.occurrences[(!*literal).code()].len();
            let rarest = self.clause(clause).iter().copied().min_by_key(count);
            let Some(rarest) =
                rarest.filter(|rarest| !header.gone && (header.length == 1 || count(rarest) <= MAX_EFFORT))
            else {
                continue;
            };
            self.mark(clause, true);
            for literal in [rarest, !rarest] {
                let mut list = std::mem::take(&mut self.occurrences[literal.code()]);
                list.retain(|&mut other| other == clause || self.subsume_one(header, other, literal));
                self.occurrences[literal.code()] = list;
            }
            self.mark(clause, false);
        }
        Ok(())
    }

    /// Removes or strengthens a clause with the marked one if it can, and says whether it still holds `listed`.
    fn subsume_one(&mut self, marked: Header, clause: u32, listed: Signal) -> bool {
        let header = self.headers[clause as usize];
        if header.gone || marked.signature & !header.signature != 0 {
            return !header.gone;
        }
        let shared = self.clause(clause).iter().filter(|literal| self.marked[literal.code()]).count() as u32;
        if shared == marked.length {
            self.remove(clause);
            return false;
        }
        let opposed = self.clause(clause).iter().copied().find(|&literal| self.marked[(!literal).code()]);
        let Some(opposed) = opposed.filter(|_| shared + 1 == marked.length) else { return true };
        self.strengthen(clause, opposed);
        self.occurrences[opposed.code()].retain(|&mut other| other != clause);
        opposed != listed
    }

    /// Replaces a variable's clauses by their resolvents, unless those are more.
    fn eliminate(&mut self, variable: Signal) {
        self.touched[variable.index()] = false;
        if self.pairs(variable) > MAX_EFFORT || !self.resolve(variable) {
            return;
        }
        for literal in [variable, !variable] {
            for clause in std::mem::take(&mut self.occurrences[literal.code()]) {
                let rest =
                    self.literals[self.headers[clause as usize].places()].iter().filter(|&&other| other != literal);
                self.removed.push([literal].into_iter().chain(rest.copied()));
                self.remove(clause);
            }
        }
        self.touched[variable.index()] = false;
        let resolvents = std::mem::take(&mut self.resolvents);
        resolvents.iter().for_each(|resolvent| self.add(resolvent));
        self.resolvents = resolvents;
    }

    /// Lists the resolvents, and says whether they are few and short enough.
    fn resolve(&mut self, variable: Signal) -> bool {
        self.resolvents.clear();
        let Self { literals, headers, occurrences, marked, resolvents, .. } = self;
        let rest = |clause: u32| {
            literals[headers[clause as usize].places()].iter().copied().filter(|other| other.positive() != variable)
        };
        let (positive, negative) = (&occurrences[variable.code()], &occurrences[(!variable).code()]);
        positive.iter().all(|&first| {
            rest(first).for_each(|literal| marked[literal.code()] = true);
            let fits = negative.iter().all(|&second| {
                if rest(second).any(|literal| marked[(!literal).code()]) {
                    return true;
                }
                resolvents.push(rest(first).chain(rest(second).filter(|literal| !marked[literal.code()])));
                let count = resolvents.count();
                count <= positive.len() + negative.len() && resolvents.get(count - 1).len() <= MAX_RESOLVENT
            });
            rest(first).for_each(|literal| marked[literal.code()] = false);
            fits
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn simplified_clauses_have_a_model_when_the_given_ones_do_and_each_extends_to_one_of_those() {
        let mut random = fastrand::Rng::with_seed(1);
        let satisfies = |clauses: &Clauses, model: &[bool]| {
            clauses.iter().all(|clause| clause.iter().any(|literal| model[literal.index()] != literal.is_negated()))
        };
        let models = || (0..256).map(|values| std::array::from_fn::<_, 8, _>(|place| values >> place & 1 == 1));
        for _ in 0..1000 {
            let (mut clauses, shortest) = (Clauses::default(), random.usize(1..5));
            for _ in 0..random.usize(..20 * shortest) {
                let length = shortest + random.usize(..3);
                clauses.push((0..length).map(|_| Signal::new(random.usize(..8)).negate_if(random.bool())));
            }
            let simplified = Simplified::new(clauses.iter(), 8, &()).unwrap();
            assert!(simplified.clauses.count() <= clauses.count());
            for mut model in models() {
                let kept = satisfies(&simplified.clauses, &model);
                assert!(kept || !satisfies(&clauses, &model), "{clauses:?}");
                simplified.extend(&mut model);
                assert!(!kept || satisfies(&clauses, &model), "{clauses:?}");
            }
        }
    }
}
