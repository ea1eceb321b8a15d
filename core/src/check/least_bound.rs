//! Which smaller bound would give the same verdict, asked of an encoding that is already there.

use super::Verdict;
use super::questions::{Answer, Questions};
use crate::ilr::{Op, TermId};

impl Questions<'_> {
    /// The bound that the deepest round of the encoding needs, whether or not a run gets there.
    pub fn deepest_round(&self) -> u32 {
        self.encoding.obligations.rounds.iter().map(|round| round.bound).max().unwrap_or(0)
    }

    /// Above `too_small`. Once it is stopped, it gives the least so far.
    pub fn least_bound(&mut self, verdict: Verdict, mut too_small: u32) -> u32 {
        let mut enough = self.deepest_round().max(too_small + 1);
        // Most often every round is needed.
        let mut guess = enough - 1;
        while guess > too_small {
            match if verdict == Verdict::Safe { self.ends_within(guess) } else { self.fails_within(guess) } {
                Ok(true) => enough = guess,
                Ok(false) => too_small = guess,
                Err(_) => break,
            }
            guess = too_small.midpoint(enough);
        }
        enough
    }

    fn ends_within(&mut self, bound: u32) -> Answer<bool> {
        let beyond = self.encoding.obligations.rounds.iter().filter(|round| round.bound == bound + 1);
        let any = self.any(Vec::from_iter(beyond.map(|round| round.guard)))?;
        let question = self.in_layout(any)?;
        Ok(self.satisfy(&question)?.is_none())
    }

    fn fails_within(&mut self, bound: u32) -> Answer<bool> {
        let (obligations, terms) = (&self.encoding.obligations, &mut self.encoding.rewriter.terms);
        let mut beyond = obligations.rounds.iter().filter(|round| round.bound == bound + 1).peekable();
        let (mut is_within, mut failures) = (TermId::TRUE, Vec::new());
        for (place, check) in obligations.checks.iter().enumerate() {
            while let Some(round) = beyond.next_if(|round| round.checks_before <= place) {
                let is_not_reached = terms.make(Op::Not, &[round.guard]);
                is_within = terms.make(Op::And, &[is_within, is_not_reached]);
            }
            failures.push(terms.make(Op::And, &[is_within, check.failure]));
        }
        let any = self.any(failures)?;
        let question = self.in_address_space(any)?;
        Ok(self.satisfy(&question)?.is_some())
    }
}
