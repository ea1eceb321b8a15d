//! Short conditions that hold in many of the cases where a rule is right, and in none where it is wrong.

use super::bank::{Bank, Number, OPERATORS, Term, VALUES_PER_POLL};
use super::cases::Case;
use crate::host::Host;
use crate::ilr::Op::{self, *};
use crate::rewrite::language::{Draft, Literal, mentions};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// In thousandths of the right cases: what a condition must gain for each leaf or operator.
const PRICE: i64 = 15;
const MOST_CONJUNCTS: usize = 3;
/// How many conditions are kept at each step.
const BEAM: usize = 40;

/// One bit for each case.
type Cases = Vec<u64>;

#[derive(Clone)]
pub(super) struct Condition {
    pub text: String,
    pub is_constant: bool,
    pub size: u32,
    holds: Cases,
}

pub(super) struct Question<'q> {
    pub draft: &'q Draft,
    /// Those in which the rule is right come first.
    pub cases: &'q [Case],
    pub right: usize,
    pub only_constants: bool,
    /// Whether the first case must be admitted.
    pub keeps_first: bool,
}

fn bits(truths: &mut dyn Iterator<Item = bool>, count: usize) -> Cases {
    let mut bits = vec![0; count.div_ceil(64)];
    truths.enumerate().for_each(|(case, holds)| bits[case / 64] |= u64::from(holds) << (case % 64));
    bits
}

/// Conditions with no comma. Of those that hold in the same cases, the smallest is kept.
struct Atoms {
    all: Cases,
    list: Vec<Condition>,
    places: FxHashMap<Cases, usize>,
}

impl Atoms {
    fn add(&mut self, holds: Cases, size: u32, is_constant: bool, text: &dyn Fn() -> String) {
        let place = *self.places.entry(holds.clone()).or_insert(self.list.len());
        if self.list.get(place).is_none_or(|old| size < old.size) {
            let atom = Condition { text: text(), is_constant, size, holds };
            if place == self.list.len() { self.list.push(atom) } else { self.list[place] = atom }
        }
    }

    fn opposite(&self, holds: &Cases) -> Cases {
        holds.iter().zip(&self.all).map(|(holds, all)| holds ^ all).collect()
    }

    fn compare_widths(&mut self, numbers: &[Number]) {
        let named = numbers.iter().filter_map(|it| Some((it.varying_name()?.to_owned(), it.values.clone())));
        let named = named.collect_vec();
        let sums = named.iter().array_combinations().chain(named.iter().map(|it| [it, it])).map(|[a, b]| {
            let text = if a == b { format!("2 * {}", a.0) } else { format!("{} + {}", a.0, b.0) };
            (text, a.1.iter().zip(&b.1).map(|(a, b)| a + b).collect_vec())
        });
        for (place, (left, values)) in named.iter().cloned().chain(sums).enumerate() {
            let is_sum = place >= named.len();
            let limits = values.iter().unique().map(|&limit| (limit.to_string(), vec![limit; values.len()]));
            for (right, others) in named.iter().cloned().chain(limits.filter(|_| !is_sum)) {
                // Each relation with whether it holds for less, equal and greater.
                for (relation, truths) in [("==", 2), ("<=", 3), (">", 4), ("<", 1), (">=", 6)] {
                    let mut holds = values.iter().zip(&others).map(|(a, b)| truths >> (a.cmp(b) as i8 + 1) & 1 == 1);
                    let (holds, size) = (bits(&mut holds, values.len()), if is_sum { 4 } else { 2 });
                    self.add(holds, size, true, &|| format!("{left} {relation} {right}"));
                }
            }
        }
    }

    /// A comparison or an overflow test, and its opposite.
    fn compare(&mut self, bank: &Bank, op: Op, operands: [usize; 2]) {
        let [a, b] = operands.map(|operand| &bank.terms[operand]);
        let holds = bits(&mut bank.values(op, &operands).map(|value| value == 1), a.values.len());
        let (size, is_constant) = (
            1 + a.size + b.size + u32::from(b.shows_width && mentions(&a.text, &b.text)),
            a.is_constant && b.is_constant,
        );
        let (a, b, opposite) = (&a.text, &b.text, self.opposite(&holds));
        self.add(holds, size, is_constant, &|| format!("{}({a}, {b})", op.name()));
        self.add(opposite, size, is_constant, &|| match op {
            Eq => format!("ne({a}, {b})"),
            Ult => format!("ule({b}, {a})"),
            Slt => format!("sle({b}, {a})"),
            _ => format!("not({}({a}, {b}))", op.name()),
        });
    }
}

/// Whether a reader would see the sense of this test. Among all others, many fit the cases by some trick.
fn is_plain(bank: &Bank, op: Op, operands: [usize; 2]) -> bool {
    let [a, b] = operands.map(|operand| &bank.terms[operand]);
    let is_written = |term: &Term| term.shows_width && (term.size == 1 || term.is_adopted);
    match op {
        _ if !op.is_comparison() => is_written(a) && (is_written(b) || a.size == 1 && b.is_adopted),
        _ if bank.numbers.iter().any(|it| it.varying_name() == Some(&b.text)) => a.is_distance,
        _ if a.is_seed => true,
        _ if a.text.contains('<') => false,
        // Ranges know nothing of how a term relates to itself.
        _ if b.shows_width && mentions(&a.text, &b.text) => op == Eq && a.is_constant,
        _ => op == Eq || b.shows_width || b.text == "0",
    }
}

impl Question<'_> {
    /// The terms that conditions are about.
    fn bank(&self, host: &dyn Host) -> Option<Bank<'_>> {
        let mut bank = Bank::new(self.draft, self.cases, self.only_constants);
        let parts = self.draft.sites.iter().map(|site| &site.pattern).filter(|it| it.constant || !self.only_constants);
        // Only leaves are combined, since every term that is made here is compared with every leaf.
        parts.clone().filter(|part| part.operands().is_empty()).for_each(|leaf| _ = bank.adopt(leaf));
        bank.grow(&OPERATORS, &[], host)?;
        parts.for_each(|part| _ = bank.adopt(part));
        for variable in bank.variables() {
            let literals = [Literal::Integer(1), Literal::Integer(-1), Literal::SignedMin, Literal::SignedMax];
            let [one, ones, ..] = literals.map(|literal| bank.literal(bank.terms[variable].width, literal));
            // Two idioms, which count as small: what is 0 for a power of two, and the bits that a shift drops.
            let below = bank.apply(Sub, &[variable, one]);
            let mut idioms = vec![bank.apply(And, &[variable, below])];
            if bank.terms[variable].is_distance {
                let high = bank.apply(Shl, &[ones, variable]);
                let low = bank.apply(Not, &[high]);
                for other in bank.variables().into_iter().filter(|&other| other != variable) {
                    idioms.extend(
                        (bank.terms[other].width == bank.terms[low].width).then(|| bank.apply(And, &[other, low])),
                    );
                }
            }
            idioms.into_iter().for_each(|idiom| bank.terms[idiom].size = bank.terms[idiom].size.min(3));
        }
        Some(bank)
    }

    fn atoms(&self, host: &dyn Host) -> Option<Atoms> {
        let (mut bank, count) = (self.bank(host)?, self.cases.len());
        let all = bits(&mut self.cases.iter().map(|_| true), count);
        let mut atoms = Atoms { all, list: Vec::new(), places: FxHashMap::default() };
        atoms.compare_widths(&bank.numbers);
        // A condition that speaks of a whole side would only say that the rule holds where it holds.
        let sides = [&self.draft.rule.left, &self.draft.rule.right].map(|side| bank.adopt(side));
        let sides = sides.into_iter().flatten().filter(|&it| bank.terms[it].size > 1 && !bank.terms[it].is_constant);
        let sides = sides.collect_vec();
        let is_fair = |term: usize| !sides.contains(&term) && (bank.terms[term].is_constant || !self.only_constants);
        for (place, term) in bank.terms.iter().enumerate().filter(|(_, it)| it.width == Bank::TRUTH && it.is_seed) {
            let holds = bits(&mut term.values.iter().map(|&value| value == 1), count);
            let opposite = (atoms.opposite(&holds), format!("not({})", term.text));
            for (holds, text) in [(holds, term.text.clone()), opposite] {
                // With no text it keeps other spellings of the side out.
                atoms.add(holds, term.size, term.is_constant, &|| {
                    if is_fair(place) { text.clone() } else { String::new() }
                });
            }
        }

        let mut pairs = bank.pairs();
        pairs.retain(|&[a, b]| (bank.terms[a].is_seed || bank.terms[b].size == 1) && is_fair(a) && is_fair(b));
        for op in [Eq, Ult, Slt, UAddO, SAddO, SSubO, UMulO, SMulO, SDivO] {
            let pairs = pairs.iter().filter(|pair| is_plain(&bank, op, **pair)).collect_vec();
            for pairs in pairs.chunks(VALUES_PER_POLL.div_ceil(count)) {
                (!host.should_stop()).then_some(())?;
                for &&[a, b] in pairs {
                    atoms.compare(&bank, op, [a, b]);
                    if !op.is_commutative() {
                        atoms.compare(&bank, op, [b, a]);
                    }
                }
            }
        }
        atoms.list.retain(|atom| !atom.text.is_empty() && (!self.keeps_first || atom.holds[0] & 1 == 1));
        Some(atoms)
    }

    /// The best first; `None` if the host stops the search.
    pub fn answers(&self, host: &dyn Host) -> Option<Vec<Condition>> {
        let Atoms { all, list: atoms, .. } = self.atoms(host)?;
        let right = bits(&mut (0..self.right).map(|_| true), self.cases.len());
        let counts = |a: &Cases, b: &Cases| {
            let words = a.iter().zip(b).zip(&right).map(|((a, b), right)| (a & b & right, a & b & !right));
            words.fold([0, 0], |sums, (good, bad)| [sums[0] + good.count_ones(), sums[1] + bad.count_ones()])
        };
        let wrong = (self.cases.len() - self.right).max(1) as i64;
        let score = |[good, bad]: [u32; 2], size: u32| {
            1000 * i64::from(good) / self.right as i64 - 500 * i64::from(bad) / wrong - PRICE * i64::from(size)
        };

        let (mut answers, mut open) = (Best::default(), Best::default());
        open.offer(0, &|| Condition { text: "".into(), is_constant: true, size: 0, holds: all.clone() });
        for _ in 0..MOST_CONJUNCTS {
            for (_, first) in std::mem::take(&mut open).0 {
                (!host.should_stop()).then_some(())?;
                let wrong_before = counts(&first.holds, &all)[1];
                for atom in &atoms {
                    let counts @ [good, bad] = counts(&first.holds, &atom.holds);
                    if good > 0 && bad < wrong_before {
                        let list = if bad == 0 { &mut answers } else { &mut open };
                        list.offer(score(counts, first.size + atom.size), &|| first.and(atom));
                    }
                }
            }
        }
        Some(answers.0.into_iter().map(|answer| answer.1).collect())
    }
}

impl Condition {
    fn and(&self, other: &Self) -> Self {
        Self {
            text: if self.text.is_empty() { other.text.clone() } else { format!("{}, {}", self.text, other.text) },
            is_constant: self.is_constant && other.is_constant,
            size: self.size + other.size,
            holds: self.holds.iter().zip(&other.holds).map(|(a, b)| a & b).collect(),
        }
    }
}

/// The conditions with the highest scores, in that order. No two hold in the same cases.
#[derive(Default)]
struct Best(Vec<(i64, Condition)>);

impl Best {
    fn offer(&mut self, score: i64, make: &dyn Fn() -> Condition) {
        let place = self.0.partition_point(|better| better.0 >= score);
        let Some(new) = (place < BEAM).then(make) else { return };
        if self.0[..place].iter().all(|better| better.1.holds != new.holds) {
            self.0.retain(|worse| worse.1.holds != new.holds);
            self.0.insert(place, (score, new));
            self.0.truncate(BEAM);
        }
    }
}
