//! Conditions under which a wrong rule holds. They are guessed from cases, and a counterexample to a guess is a new case.

use super::cases::{Case, Dealer, prove_guess};
use super::conditions::Question;
use super::offer::{Allowance, Offer};
use crate::host::Host;
use crate::rewrite::language::Draft;

const POLLS: u64 = 20_000;
const TRIES: usize = 6000;
/// Of the cases in which the rule is right, and of the others, this many are searched with at first.
const WORKING_CASES: usize = 256;
const ROUNDS: usize = 6;
/// In each round.
const MOST_PROOFS: usize = 4;

/// For the sides and conditions of a refuted rule: the weakest short condition that was found and proved, and if that is
/// about more than constants and widths, the weakest that is not.
pub fn repair(body: &str, host: &dyn Host) -> Vec<Offer> {
    let Some(draft) = Draft::read(body) else { return Vec::new() };
    let (sample, mut offers) = (Sample::draw(&draft, false), Vec::<Offer>::new());
    let share = |guess: &Draft| {
        let admitted = sample.right.iter().filter(|case| case.carried(&draft, guess).is_some());
        (100 * admitted.count() / sample.right.len().max(1)) as u32
    };
    for only_constants in [false, true] {
        if offers.iter().all(|offer| offer.needs_ranges) {
            let sample = if only_constants { Sample::draw(&draft, true) } else { sample.clone() };
            let found = sample.condition(&draft, None, &|_, _| true, &Allowance::new(host, POLLS));
            let found = found.map(|(guess, offer)| Offer { share: Some(share(&guess)), ..offer });
            offers.extend(found.filter(|offer| offers.is_empty() || offer.share > Some(0)));
        }
    }
    offers
}

/// Cases of a rule. Each list takes turns among the widths.
#[derive(Clone)]
pub(super) struct Sample {
    pub right: Vec<Case>,
    pub wrong: Vec<Case>,
    /// A case stands for all with its constants and widths, and is right only if no other was found wrong.
    only_constants: bool,
}

impl Sample {
    pub fn draw(draft: &Draft, only_constants: bool) -> Self {
        let (mut dealer, mut classes) = (Dealer::new(draft), [Vec::new(), Vec::new()]);
        for hand in dealer.deal(TRIES) {
            let mut counts = [0, 0];
            for case in hand {
                let trials = if only_constants { dealer.trials(&case) } else { Vec::new() };
                let case = trials.into_iter().find(|trial| !trial.sides_agree(draft)).unwrap_or(case);
                let class = usize::from(case.sides_agree(draft));
                classes[class].resize(classes[class].len().max(counts[class] + 1), Vec::new());
                classes[class][counts[class]].push(case);
                counts[class] += 1;
            }
        }
        let [wrong, mut right] = classes.map(|turns| turns.concat());
        right.truncate(WORKING_CASES);
        Self { right, wrong, only_constants }
    }

    /// The rule with the best condition that proves, admits `kept`, and is `wanted`, given that rule and its own size.
    pub fn condition(
        mut self,
        draft: &Draft,
        kept: Option<&Case>,
        wanted: &dyn Fn(&Draft, u32) -> bool,
        host: &dyn Host,
    ) -> Option<(Draft, Offer)> {
        let mut cases: Vec<Case> = kept.into_iter().chain(&self.right).cloned().collect();
        let (right, only_constants, keeps_first) = (cases.len(), self.only_constants, kept.is_some());
        if self.wrong.is_empty() {
            self.wrong.push(*prove_guess(draft, draft, host).err()??);
        }
        cases.extend(self.wrong.iter().take(WORKING_CASES).cloned());
        for round in (0..ROUNDS).filter(|_| right > 0) {
            let answers = Question { draft, cases: &cases, right, only_constants, keeps_first }.answers(host)?;
            let (known, mut proofs) = (cases.len(), 0);
            for answer in answers {
                let Some(guess) = draft.edited(Vec::new(), &answer.text).filter(|guess| wanted(guess, answer.size))
                else {
                    continue;
                };
                let refuting = self.wrong.iter().rev().filter(|case| case.carried(draft, &guess).is_some()).take(3);
                let refuting: Vec<Case> = refuting.cloned().collect();
                if refuting.is_empty() {
                    // A guess that was better than this one may only need mending.
                    if round == 0 && cases.len() > known || proofs == MOST_PROOFS {
                        break;
                    }
                    proofs += 1;
                    match prove_guess(draft, &guess, host) {
                        Ok(proof) => {
                            let (condition, needs_ranges) = (answer.text, !answer.is_constant);
                            let offer = Offer { condition, needs_ranges, ..Offer::new(&guess, proof) };
                            return Some((guess, offer));
                        }
                        Err(case) => {
                            cases.extend(case.as_deref().cloned());
                            self.wrong.extend(case.map(|it| *it));
                        }
                    }
                }
                for case in refuting {
                    cases.extend((!cases[known..].contains(&case)).then_some(case));
                }
            }
            if cases.len() == known {
                break;
            }
        }
        None
    }
}
