//! The widths and bit positions of a rule, and the linear constraints between them.

use crate::id::id_type;

pub(super) const MAX_SLOTS: usize = 32;
pub(super) const MAX_WIDTH: i64 = u16::MAX as i64;
pub(super) const UNSET: i32 = i32::MIN;

id_type!(
    /// A width, a bit position or another whole number that is fixed when a rule matches.
    Slot
);

/// A value for each slot. A term that is no bit-vector has width 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Widths(pub(super) [i32; MAX_SLOTS]);

impl Widths {
    pub(super) const NONE: Self = Self([UNSET; MAX_SLOTS]);

    pub fn of(&self, slot: Slot) -> u32 {
        self.0[slot.index()] as u32
    }

    /// Sets the slot, unless it already has another value.
    pub(super) fn bind(&mut self, slot: Slot, value: u32) -> bool {
        let old = std::mem::replace(&mut self.0[slot.index()], value as i32);
        old == UNSET || old == value as i32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Relation {
    Zero,
    NotZero,
    NotNegative,
}

/// Says how a weighted sum of slots and a constant relates to zero.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Constraint {
    pub slots: Vec<(Slot, i64)>,
    pub constant: i64,
    pub relation: Relation,
}

impl Constraint {
    fn sum(&self, widths: &Widths) -> i64 {
        self.constant + self.slots.iter().map(|&(slot, weight)| weight * i64::from(widths.0[slot.index()])).sum::<i64>()
    }

    pub fn holds(&self, widths: &Widths) -> bool {
        match self.relation {
            Relation::Zero => self.sum(widths) == 0,
            Relation::NotZero => self.sum(widths) != 0,
            Relation::NotNegative => self.sum(widths) >= 0,
        }
    }
}

/// How the slots that matching leaves open follow from the others, and what must hold of them all.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// Matching sets the slots below this one.
    pub(super) matched: usize,
    /// Each slot with the equation in which it has weight -1.
    pub(super) derived: Vec<(Slot, Constraint)>,
    pub(super) constraints: Vec<Constraint>,
    /// The slots that are the width of some term of the left side.
    pub(super) term_widths: Vec<Slot>,
    pub names: Vec<(String, Slot)>,
}

impl Plan {
    /// Fills in the derived slots, and says whether both sides are well formed and the conditions on widths hold.
    pub(super) fn complete(&self, widths: &mut Widths) -> bool {
        for (slot, equation) in &self.derived {
            widths.0[slot.index()] = 0;
            let Ok(value) = equation.sum(widths).try_into() else { return false };
            widths.0[slot.index()] = value;
        }
        self.constraints.iter().all(|constraint| constraint.holds(widths))
    }

    /// The width of the widest term of the left side.
    pub fn widest(&self, widths: &Widths) -> u32 {
        self.term_widths.iter().map(|&slot| widths.of(slot)).max().unwrap_or(0)
    }

    /// The same, with one bit standing for whatever is no bit-vector: only `select` can touch such a term.
    pub fn as_bit_vectors(&self, mut widths: Widths) -> Widths {
        for slot in &self.term_widths {
            widths.0[slot.index()] = widths.0[slot.index()].max(1);
        }
        widths
    }

    /// The numbers that the rule fixes slots to.
    pub fn fixed_numbers(&self) -> impl Iterator<Item = u32> {
        let fixes = |constraint: &&Constraint| constraint.relation == Relation::Zero && constraint.slots.len() == 1;
        self.constraints.iter().filter(fixes).map(|constraint| constraint.constant.unsigned_abs() as u32)
    }

    /// The numbers at which a constraint on widths begins or ceases to hold, for one of its slots or for all alike.
    pub fn limits(&self) -> impl Iterator<Item = u32> {
        let own = self.constraints.iter().filter(|constraint| constraint.constant != MAX_WIDTH);
        own.flat_map(|constraint| {
            let (weights, constant) = self.over_matched_slots(constraint);
            let all = weights.into_iter().fold(0, i64::saturating_add);
            let limits = weights.into_iter().chain([all]).filter_map(move |weight| constant.checked_div(weight));
            limits.filter_map(|limit| u16::try_from(limit.unsigned_abs()).ok().map(u32::from))
        })
    }

    /// The weight of each slot and the constant, once the derived slots are replaced by what they stand for.
    fn over_matched_slots(&self, constraint: &Constraint) -> ([i64; MAX_SLOTS], i64) {
        let (mut weights, mut constant) = ([0; MAX_SLOTS], constraint.constant);
        constraint.slots.iter().for_each(|&(slot, weight)| weights[slot.index()] = weight);
        for (derived, equation) in self.derived.iter().rev() {
            let times = weights[derived.index()];
            let add = |sum: &mut i64, term: i64| *sum = sum.saturating_add(term.saturating_mul(times));
            equation.slots.iter().for_each(|&(slot, weight)| add(&mut weights[slot.index()], weight));
            add(&mut constant, equation.constant);
        }
        (weights, constant)
    }

    /// Whether one width is the sum of others, as that of a concatenation is.
    pub fn adds_widths(&self) -> bool {
        self.constraints.iter().any(|constraint| constraint.relation == Relation::Zero && constraint.slots.len() > 1)
    }

    /// The ways to give the matched slots these values so that the widest term has `width` bits; `None` if there are
    /// too many to try.
    pub fn instances(&self, values: &[u32], width: u32) -> Option<Vec<Widths>> {
        const MAX_PARTIAL: usize = 50_000;
        let mut partial = vec![Widths::NONE];
        for slot in (0..self.matched).map(Slot::new) {
            let is_due = |constraint: &&Constraint| constraint.slots.iter().map(|term| term.0).max() == Some(slot);
            let due: Vec<_> = self.constraints.iter().filter(is_due).collect();
            let possible = &if self.term_widths.contains(&slot) { 1..=width } else { 0..=u32::MAX };
            let extend = |mut widths: Widths| {
                values.iter().filter(move |value| possible.contains(value)).map(move |&value| {
                    widths.0[slot.index()] = value as i32;
                    widths
                })
            };
            let allowed = |widths: &Widths| due.iter().all(|constraint| constraint.holds(widths));
            partial = partial.into_iter().flat_map(extend).filter(allowed).take(MAX_PARTIAL + 1).collect();
            if partial.len() > MAX_PARTIAL {
                return None;
            }
        }
        partial.retain_mut(|widths| self.widest(widths) == width && self.complete(widths));
        Some(partial)
    }
}
