//! A choice among many cases as a balanced tree of selects.
//!
//! Whatever is later asked of one case, such as whether a pointer names one object, walks from the root to its leaf. In
//! a chain, asking that of every case would cost the square of their number.

use super::TermId;

/// So many cases read better as a chain, and cost little that way.
pub(crate) const LONGEST_CHAIN: usize = 8;

/// How to join conditions and values of some kind.
pub(crate) trait Chooser<T> {
    fn either(&mut self, left: TermId, right: TermId) -> TermId;
    fn choose(&mut self, condition: TermId, then: T, otherwise: T) -> T;
}

/// The value of the first case whose condition holds.
pub(crate) fn first_of<T>(chooser: &mut impl Chooser<T>, cases: Vec<(TermId, T)>, otherwise: T) -> T {
    if cases.len() <= LONGEST_CHAIN {
        return cases.into_iter().rfold(otherwise, |rest, (applies, value)| chooser.choose(applies, value, rest));
    }
    let mut level = cases;
    while level.len() > 1 {
        let mut below = std::mem::take(&mut level).into_iter();
        while let Some((applies, value)) = below.next() {
            level.push(match below.next() {
                Some((next, other)) => (chooser.either(applies, next), chooser.choose(applies, value, other)),
                None => (applies, value),
            });
        }
    }
    first_of(chooser, level, otherwise)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Conditions are constants, and a value has the depth of its tree.
    struct Evaluator;

    impl Chooser<(usize, u32)> for Evaluator {
        fn either(&mut self, left: TermId, right: TermId) -> TermId {
            if left == TermId::TRUE { left } else { right }
        }

        fn choose(&mut self, condition: TermId, then: (usize, u32), otherwise: (usize, u32)) -> (usize, u32) {
            (if condition == TermId::TRUE { then.0 } else { otherwise.0 }, then.1.max(otherwise.1) + 1)
        }
    }

    #[test]
    fn the_first_case_that_applies_is_taken_from_a_shallow_tree() {
        let mut random = fastrand::Rng::with_seed(0);
        for count in (0..200).flat_map(|count| [count; 5]) {
            let applies = Vec::from_iter((0..count).map(|_| random.usize(..count) < 2));
            let cases =
                applies.iter().enumerate().map(|(at, &it)| ([TermId::FALSE, TermId::TRUE][it as usize], (at, 0)));
            let (taken, depth) = first_of(&mut Evaluator, cases.collect(), (count, 0));
            assert_eq!(taken, applies.iter().position(|&it| it).unwrap_or(count));
            assert!(depth <= 9);
        }
    }
}
