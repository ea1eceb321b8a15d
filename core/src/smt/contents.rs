//! The value of a term in a model. Equal values are held alike, so arrays of any size can be compared.

use imbl::OrdMap;
use num_bigint::BigUint;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Content {
    /// A number, or an array that holds only this number however deep one looks.
    Uniform(BigUint),
    /// By its first index, each longest run of equal elements. The first starts at 0.
    Runs(OrdMap<BigUint, Content>),
}

impl Default for Content {
    fn default() -> Self {
        Self::Uniform(BigUint::ZERO)
    }
}

/// How many cells an index of this width reaches.
fn size(width: u32) -> BigUint {
    BigUint::from(1u8) << width
}

impl Content {
    /// The array that holds this everywhere.
    pub fn repeated(self) -> Self {
        if let Self::Uniform(_) = self { self } else { Self::Runs(OrdMap::unit(BigUint::ZERO, self)) }
    }

    /// Of what is no array.
    pub fn number(&self) -> &BigUint {
        if let Self::Uniform(number) = self { number } else { unreachable!("an array is no number") }
    }

    pub fn get(&self, index: &BigUint) -> &Self {
        if let Self::Runs(runs) = self { runs.get_prev(index).expect("a run starts at 0").1 } else { self }
    }

    /// Here and below, `width` is that of the index.
    pub fn put(&mut self, index: &BigUint, element: Self, width: u32) {
        self.fill(index.clone()..index + 1u8, element, width);
    }

    fn fill(&mut self, Range { start, end }: Range<BigUint>, element: Self, width: u32) {
        let after = self.get(&end).clone();
        let mut runs = match std::mem::take(self) {
            Self::Runs(runs) => runs,
            uniform => OrdMap::unit(BigUint::ZERO, uniform),
        };
        while let Some(covered) = runs.get_next(&start).map(|it| it.0.clone()).filter(|first| *first <= end) {
            runs.remove(&covered);
        }
        if end < size(width) && after != element {
            runs.insert(end, after);
        }
        if runs.get_prev(&start).is_none_or(|(_, before)| *before != element) {
            runs.insert(start, element);
        }
        *self = if runs.len() == 1 { runs[&BigUint::ZERO].clone().repeated() } else { Self::Runs(runs) };
    }

    pub fn runs(&self, width: u32) -> Vec<(Range<BigUint>, &Self)> {
        let Self::Runs(runs) = self else { return vec![(BigUint::ZERO..size(width), self)] };
        let end = |start| runs.get_next(&(start + 1u8)).map_or_else(|| size(width), |it| it.0.clone());
        runs.iter().map(|(start, element)| (start.clone()..end(start), element)).collect()
    }

    /// Takes `length` cells of `source` from `from`, and puts them at `to`, which is the same place or 0. Both may wrap.
    pub fn paste(&mut self, to: &BigUint, source: &Self, from: &BigUint, length: Option<&BigUint>, width: u32) {
        let until = from + length.cloned().unwrap_or_else(|| size(width));
        for (run, element) in source.runs(width) {
            for lap in [BigUint::ZERO, size(width)] {
                let (start, end) = ((&run.start + &lap).max(from.clone()), (&run.end + lap).min(until.clone()));
                if start < end {
                    let first = (to + &start - from) % size(width);
                    self.fill(first.clone()..first + end - start, element.clone(), width);
                }
            }
        }
    }
}
