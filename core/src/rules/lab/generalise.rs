//! The general rule behind one with numbers in it: any constants on the left, and on the right what follows from them.

use super::bank::{Bank, Goal, OPERATORS, Term};
use super::cases::{Case, Dealer, distances, prove_guess};
use super::offer::{Allowance, Offer};
use super::repair::Sample;
use crate::arrange::Arrange;
use crate::host::Host;
use crate::ilr::Op;
use crate::rewrite::language::{Draft, Literal, MAX_VARIABLES, Part, Pattern, Shape, Site, Slot, Widths};
use itertools::Itertools;

const POLLS: u64 = 30_000;
/// In leaves and operators. With a larger one, the rule is less of a law than a list of cases.
const LARGEST_CONDITION: u32 = 8;
const TRIES: usize = 200;
/// By how many literals the right side has, how many terms are tried for each. Further literals stay.
const CHOICES: [usize; 4] = [0, 400, 30, 9];

/// Which literals of the left side become constants.
#[derive(Clone, Copy, PartialEq)]
enum Freed {
    EachApart,
    /// Equal ones become one constant.
    All,
    /// Not 0, 1, -1, `smin` and `smax`, which are often what the rule is about.
    Unusual,
    None,
}

/// Whether the sides of a rule have a number that could be any other.
pub fn has_numbers(body: &str) -> bool {
    Draft::read(body).is_some_and(|it| literals(&it, Part::Left).next().is_some() || !it.stated_widths.is_empty())
}

/// For the sides and conditions of a proved rule, a proved one that has it as a special case.
pub fn generalise(body: &str, host: &dyn Host) -> Option<Offer> {
    let (draft, host) = (Draft::read(body)?, &Allowance::new(host, POLLS));
    let instances = Dealer::new(&draft).instances;
    // Literals are written for words, and the parts of a word are easiest to tell apart if they differ.
    let usual = instances.iter().rfind(|it| draft.rule.plan.widest(&it[0]) <= 32).or(instances.first())?;
    let widths =
        usual.iter().max_by_key(|it| draft.sites.iter().map(|site| it.of(site.pattern.width)).unique().count())?;

    let mut tried = vec![draft.body().to_owned()];
    for frees_widths in [true, false] {
        let mut conditional = Vec::new();
        for freed in [Freed::EachApart, Freed::All, Freed::Unusual, Freed::None] {
            let Some(left) = Attempt::new(&draft, widths, freed, frees_widths) else { continue };
            if !tried.iter().any(|body| body == left.draft.body()) {
                tried.push(left.draft.body().into());
                conditional.extend(left.with_right_side(host).map(|it| (freed, Sample::draw(&it.draft, true), it)));
            }
        }
        // A rule that needs no condition is best. One that frees only widths is the last resort.
        conditional.arrange_by_key(|(freed, sample, _)| (*freed == Freed::None, !sample.wrong.is_empty()));
        if let Some(offer) = conditional.into_iter().find_map(|(_, sample, it)| it.prove(&draft, sample, host)) {
            return Some(offer);
        }
    }
    None
}

fn literals(draft: &Draft, part: Part) -> impl Iterator<Item = (&Site, Literal)> {
    let is_number = |site: &Site| !["true", "false"].contains(&draft.text_at(&site.span));
    let sites = draft.sites.iter().filter(move |site| site.part == part && is_number(site));
    sites.filter_map(|site| Some((site, site.pattern.literal()?)))
}

struct Attempt {
    draft: Draft,
    /// The case in which it is the given rule.
    given: Case,
    /// The new constants, each with the literal that it stands for.
    constants: Vec<(usize, Literal)>,
}

impl Attempt {
    /// With the right side as it was.
    fn new(old: &Draft, widths: &Widths, freed: Freed, frees_widths: bool) -> Option<Self> {
        let (mut edits, mut named) = (Vec::new(), Vec::new());
        let names = old.unused_names(&["#c", "#d", "#e", "#f"]);
        for (site, literal) in literals(old, Part::Left) {
            let is_usual = !matches!(literal, Literal::Integer(..-1 | 2..));
            if freed != Freed::None && !(freed == Freed::Unusual && is_usual) {
                let key = (literal, site.pattern.width);
                let place = named.iter().position(|it| *it == key && freed != Freed::EachApart).unwrap_or(named.len());
                named.extend((place == named.len()).then_some(key));
                edits.push((site.span.clone(), names.get(place)?.clone()));
            }
        }
        let stated = old.stated_widths.iter().filter(|stated| frees_widths && stated.1 > 1);
        let mut numbers = stated.clone().map(|stated| stated.1).unique().collect_vec();
        numbers.arrange_by_key(|&number| u32::MAX - number);
        let width_names = old.unused_names(&["w", "u", "v"]);
        for (span, width) in stated {
            edits.push((span.clone(), width_names.get(numbers.iter().position(|it| it == width)?)?.clone()));
        }
        for (site, literal) in literals(old, Part::Left).chain(literals(old, Part::Right)) {
            // A shift that leaves only the sign bit does so at any width.
            let width = widths.of(site.pattern.width);
            let is_free =
                edits.iter().all(|edit| edit.0 != site.span) && distances(old).contains(&old.text_at(&site.span));
            if let Some(place) =
                numbers.iter().position(|&it| it == width && literal == Literal::Integer((width - 1).into()))
            {
                edits.extend(is_free.then(|| (site.span.clone(), format!("{} - 1", width_names[place]))));
            }
        }

        let draft = old.replaced(edits)?;
        let mut given = Case { widths: draft.widths_from(old, widths)?, values: [0; _] };
        let mut constants = Vec::new();
        for (name, (literal, _)) in names.iter().zip(named) {
            let (index, variable) = draft.rule.variables.iter().find_position(|variable| variable.name == *name)?;
            given.values[index] = literal.small_value(given.widths.of(variable.width));
            constants.push((index, literal));
        }
        // The rule's own constants must meet its conditions.
        let dealt = Dealer::new(old).deal(20 * TRIES).concat();
        if let Some(case) = dealt.iter().find(|case| case.widths == *widths) {
            for (variable, value) in old.rule.variables.iter().zip(case.values) {
                given.values[draft.rule.variables.iter().position(|it| it.name == variable.name)?] = value;
            }
        }
        Some(Self { draft, given, constants })
    }

    /// Puts terms over the constants for the literals of the right side: of those that give the literals back in the given
    /// case, the small ones with which the rule is right for the most constants.
    fn with_right_side(self, host: &dyn Host) -> Option<Self> {
        let Self { draft, given, .. } = &self;
        let first = draft.rule.variables.len();
        let mut holes: Vec<(Literal, Slot)> = Vec::new();
        for hole in literals(draft, Part::Right).map(|(site, literal)| (literal, site.pattern.width)) {
            holes.extend((!holes.contains(&hole)).then_some(hole));
        }
        holes.truncate((CHOICES.len() - 1).min(MAX_VARIABLES - first));
        if holes.is_empty() {
            return Some(self);
        }
        let mut dealer = Dealer::new(draft);
        // Below four bits, too much is true by chance.
        let dealt = dealer.deal(TRIES).concat().into_iter().filter(|it| draft.rule.plan.widest(&it.widths) > 3);
        let cases = [given.clone()].into_iter().chain(dealt).collect_vec();
        let mut trials = cases.iter().map(|case| dealer.trials(case)).collect_vec();

        let mut bank = Bank::new(draft, &cases, true);
        let wanted = holes.iter().map(|&(literal, slot)| {
            let width = bank.number(slot);
            // The literal may stay, but it is no part of a larger term.
            let known = bank.terms.len();
            bank.literal(width, literal);
            bank.terms[known..].iter_mut().for_each(|term| term.is_seed = false);
            (width, [literal.small_value(given.widths.of(slot))])
        });
        let wanted = wanted.collect_vec();
        let goals: Vec<Goal> = wanted.iter().map(|(width, value)| (*width, &value[..])).collect();
        add_idioms(&mut bank);
        bank.grow(&OPERATORS, &[], host)?;
        bank.grow(&OPERATORS, &goals, host)?;
        let choices = goals.iter().map(|&goal| {
            let mut terms = bank.meeting(goal).collect_vec();
            terms.arrange_by_key(|term| term.size);
            terms.into_iter().take(CHOICES[holes.len()])
        });

        let mut right = draft.rule.right.clone();
        open(&mut right, &holes, first);
        // A literal that stays is most likely right for its own case alone.
        let size = |term: &&Term| if term.is_seed || term.size > 1 { term.size } else { LARGEST_CONDITION };
        let mut best: (f64, Vec<&Term>) = (-1.0, Vec::new());
        for terms in choices.multi_cartesian_product() {
            (!host.should_stop()).then_some(())?;
            let is_right = |place: usize, trial: &mut Case| {
                terms.iter().enumerate().for_each(|(hole, term)| trial.values[first + hole] = term.values[place]);
                trial.value(&right) == trial.value(&draft.rule.left)
            };
            let count =
                |(place, trials): (usize, &mut Vec<Case>)| u32::from(trials.iter_mut().all(|it| is_right(place, it)));
            let right_cases: u32 = trials.iter_mut().enumerate().map(count).sum();
            let score = f64::from(right_cases) / f64::from(6 + terms.iter().map(size).sum::<u32>());
            if score > best.0 {
                best = (score, terms);
            }
        }
        let edits = literals(draft, Part::Right).filter_map(|(site, literal)| {
            let hole = holes.iter().position(|hole| *hole == (literal, site.pattern.width))?;
            let term = best.1.get(hole).filter(|term| term.text.parse::<i128>().is_err())?;
            Some((site.span.clone(), term.text.clone()))
        });
        let general = draft.edited(edits.collect(), "")?;
        let given = Case { widths: general.widths_from(draft, &given.widths)?, values: given.values };
        Some(Self { draft: general, given, constants: self.constants })
    }

    fn prove(&self, old: &Draft, mut sample: Sample, host: &dyn Host) -> Option<Offer> {
        let draft = &self.draft;
        if sample.wrong.is_empty() {
            match prove_guess(draft, draft, host) {
                Ok(proof) => return Some(Offer::new(draft, proof)),
                Err(case) => sample.wrong.push(*case?),
            }
        }
        // A condition that only gives the numbers back makes no new rule.
        let cases = sample.right.clone();
        let is_general = |guess: &Draft, size: u32| {
            let admitted = || cases.iter().filter(|case| case.carried(draft, guess).is_some());
            let is_other = |case: &Case, &(index, literal): &(usize, Literal)| {
                case.values[index] != literal.small_value(case.widths.of(draft.rule.variables[index].width))
            };
            size <= LARGEST_CONDITION
                && self.constants.iter().all(|constant| admitted().any(|case| is_other(case, constant)))
                && (!self.constants.is_empty() || admitted().any(|it| old.widths_from(draft, &it.widths).is_none()))
        };
        Some(sample.condition(draft, Some(&self.given), &is_general, host)?.1)
    }
}

/// What growing does not make: logarithms, and `w - 1` and the like, which hold no variable.
fn add_idioms(bank: &mut Bank) {
    bank.variables().into_iter().for_each(|constant| _ = bank.log2(constant));
    let names = bank.numbers.iter().filter_map(|number| number.varying_name().map(String::from)).collect_vec();
    for term in bank.terms.iter().positions(|term| names.contains(&term.text)).collect_vec() {
        let one = bank.literal(bank.terms[term].width, Literal::Integer(1));
        let (_, power) = (bank.apply(Op::Sub, &[term, one]), bank.apply(Op::Shl, &[one, term]));
        bank.apply(Op::Sub, &[power, one]);
    }
}

/// Makes variables, numbered from `first`, of these literals.
fn open(pattern: &mut Pattern, holes: &[(Literal, Slot)], first: usize) {
    let hole = holes.iter().position(|hole| pattern.literal() == Some(hole.0) && pattern.width == hole.1);
    match (&mut pattern.shape, hole) {
        (shape, Some(hole)) => *shape = Shape::Variable(first + hole),
        (Shape::Apply { operands, .. }, _) => operands.iter_mut().for_each(|operand| open(operand, holes, first)),
        (Shape::Log2(operand), _) => open(operand, holes, first),
        _ => {}
    }
}
