//! Strided intervals that may wrap: what a bit-vector can be, judged from its term alone.
//!
//! Wrapping lets one domain serve signed and unsigned values, and the stride keeps array offsets aligned.

use super::evaluate::apply_small;
use super::word::mask;
use super::{Node, Op, TermId};
use num_integer::gcd;

/// The values `start`, `start + stride`, ... `start + span`, modulo 2 to the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    start: u64,
    span: u64,
    /// Divides the span; 0 for a single value.
    stride: u64,
    width: u8,
}

type Bounds = (i128, i128);

impl Range {
    pub fn exactly(width: u32, value: u64) -> Self {
        Self { start: value & mask(width), span: 0, stride: 0, width: width as u8 }
    }

    pub fn any(width: u32) -> Self {
        Self { start: 0, span: mask(width), stride: 1, width: width as u8 }
    }

    /// The mathematical integers `low`, `low + stride`, ... up to `high`, wrapped to the width.
    pub fn between(width: u32, (low, high): Bounds, stride: u64) -> Self {
        match u64::try_from(high.abs_diff(low)) {
            Ok(span) if span < stride.max(1) => Self::exactly(width, low as u64),
            Ok(span) if span <= mask(width) => {
                Self { start: low as u64 & mask(width), span: span - span % stride, stride, width: width as u8 }
            }
            _ => Self::congruent(width, low as u64, stride.trailing_zeros()),
        }
    }

    /// Everything with the same `bits` low bits as `value`.
    fn congruent(width: u32, value: u64, bits: u32) -> Self {
        if bits >= width {
            return Self::exactly(width, value);
        }
        let stride = 1 << bits;
        Self { start: value & (stride - 1), span: mask(width) - (stride - 1), stride, width: width as u8 }
    }

    pub fn width(self) -> u32 {
        self.width.into()
    }

    pub fn single(self) -> Option<u64> {
        (self.span == 0).then_some(self.start)
    }

    pub fn contains(self, value: u64) -> bool {
        let distance = value.wrapping_sub(self.start) & mask(self.width());
        distance <= self.span && (self.stride <= 1 || distance.is_multiple_of(self.stride))
    }

    /// The same values or more, cut so that they do not wrap past `origin`; returns their bounds and stride.
    fn from(self, origin: i128) -> (Bounds, u64) {
        let place = |range: Self| {
            let low = origin + i128::from(range.start.wrapping_sub(origin as u64) & mask(self.width()));
            (low, low + i128::from(range.span))
        };
        let (low, high) = place(self);
        if high - origin <= mask(self.width()).into() {
            return ((low, high), self.stride);
        }
        let wider = Self::congruent(self.width(), self.start, self.stride.trailing_zeros());
        let low = origin + i128::from(wider.start.wrapping_sub(origin as u64) % wider.stride);
        ((low, low + i128::from(wider.span)), wider.stride)
    }

    fn as_unsigned(self) -> (Bounds, u64) {
        self.from(0)
    }

    fn as_signed(self) -> (Bounds, u64) {
        self.from(-(1 << (self.width - 1)))
    }

    pub fn unsigned(self) -> Bounds {
        self.as_unsigned().0
    }

    pub fn signed(self) -> Bounds {
        self.as_signed().0
    }

    /// Its values among the mathematical integers `low..=high`, which lie less than one wrap apart, ascending.
    pub fn values_within(self, (low, high): Bounds) -> impl Iterator<Item = i128> + Clone {
        let modulus = 1i128 << self.width;
        let stride = i128::from(self.stride.max(1));
        let start = low + (i128::from(self.start) - low).rem_euclid(modulus);
        [start - modulus, start].into_iter().flat_map(move |start| {
            let first = if start < low { low + (start - low).rem_euclid(stride) } else { start };
            let last = high.min(start + i128::from(self.span));
            std::iter::successors(Some(first), move |value| Some(value + stride))
                .take_while(move |&value| value <= last)
        })
    }

    /// Its values from 0 to `limit`, if there are any.
    pub fn up_to(self, limit: u64) -> Option<Self> {
        let first = self.values_within((0, limit.into())).next()?;
        let last = -self.negate().values_within((-i128::from(limit), 0)).next()?;
        let in_one_piece = (first as u64).wrapping_sub(self.start) & mask(self.width())
            <= (last as u64).wrapping_sub(self.start) & mask(self.width());
        let stride = if in_one_piece { self.stride } else { 1 << self.stride.trailing_zeros() };
        Some(Self::between(self.width(), (first, last), stride))
    }

    /// Its values between the ends of the other, in up to two pieces.
    pub fn clipped_to(self, other: Self) -> impl Iterator<Item = Self> {
        let origin = Self::exactly(self.width(), other.start);
        let moved = self.minus(origin);
        let (low, stride) = (i128::from(moved.start), moved.stride);
        [low, low - (1 << self.width)].into_iter().filter_map(move |low| {
            let first = if low < 0 { low.rem_euclid(stride.max(1).into()) } else { low };
            let last = (low + i128::from(moved.span)).min(other.span.into());
            (first <= last).then(|| Self::between(self.width(), (first, last), stride).plus(origin))
        })
    }

    /// Everything with the low bits that all its values share.
    pub fn alignment(self) -> Self {
        Self::congruent(self.width(), self.start, self.stride.trailing_zeros())
    }

    pub fn join(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let hull = |first: Self, second: Self| {
            let distance = second.start.wrapping_sub(first.start) & mask(self.width());
            let span = i128::from(first.span).max(i128::from(distance) + i128::from(second.span));
            let stride = gcd(gcd(first.stride, second.stride), distance);
            Self::between(self.width(), (first.start.into(), i128::from(first.start) + span), stride)
        };
        std::cmp::min_by_key(hull(self, other), hull(other, self), |range| range.span)
    }

    pub fn plus(self, other: Self) -> Self {
        let low = i128::from(self.start) + i128::from(other.start);
        let high = low + i128::from(self.span) + i128::from(other.span);
        Self::between(self.width(), (low, high), gcd(self.stride, other.stride))
    }

    pub fn negate(self) -> Self {
        Self { start: self.start.wrapping_add(self.span).wrapping_neg() & mask(self.width()), ..self }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.negate())
    }

    fn scale(self, factor: u64) -> Self {
        let negated = factor.wrapping_neg() & mask(self.width());
        if negated < factor {
            return self.negate().scale(negated);
        }
        let low = self.start.wrapping_mul(factor);
        match (self.span.checked_mul(factor), self.stride.checked_mul(factor)) {
            (Some(span), Some(stride)) => {
                Self::between(self.width(), (low.into(), i128::from(low) + i128::from(span)), stride)
            }
            _ => Self::congruent(self.width(), low, self.stride.trailing_zeros() + factor.trailing_zeros()),
        }
    }

    fn resize(width: u32, (bounds, stride): (Bounds, u64)) -> Self {
        Self::between(width, bounds, stride)
    }

    /// How many low bits are zero in every value.
    pub fn trailing_zeros(self) -> u32 {
        (self.start | self.stride).trailing_zeros()
    }

    pub(super) fn of(node: &Node, range_of: impl Fn(TermId) -> Option<Self>) -> Self {
        let width = node.width();
        if !(1..=64).contains(&width) {
            return Self::any(1);
        }
        if node.op == Op::Constant {
            return Self::exactly(width, node.payload());
        }
        let mut operands = [Self::exactly(1, 0); 3];
        for (slot, &operand) in operands.iter_mut().zip(node.operands()) {
            match range_of(operand) {
                Some(range) if node.op.is_bit_vector() => *slot = range,
                _ => return Self::any(width),
            }
        }
        match node.op.arity() {
            0 => Self::any(width),
            _ => Self::transfer(node, operands).unwrap_or(Self::any(width)),
        }
    }

    /// What a bit-vector operator makes of these operands; `None` if it could be anything. Pad with a single value.
    pub fn transfer(node: &Node, operands: [Self; 3]) -> Option<Self> {
        let width = node.width();
        let [a, b, c] = operands;
        if let [Some(x), Some(y), Some(z)] = operands.map(Self::single) {
            return Some(Self::exactly(width, apply_small(node, operands[node.op.arity() - 1].width(), [x, y, z])));
        }
        if node.op.is_predicate() {
            return Self::decide(node.op, a, b).map(|truth| Self::exactly(1, truth.into()));
        }
        let dense = |bounds| Self::between(width, bounds, 1);
        let distance = || b.single().filter(|&distance| distance < width.into());
        let shifted = |(low, high): Bounds, distance: u64| dense((low >> distance, high >> distance));
        let filled = || (1 << (128 - a.unsigned().1.max(b.unsigned().1).leading_zeros())) - 1;
        Some(match node.op {
            Op::Select => a.single().map_or_else(|| b.join(c), |taken| [c, b][taken as usize]),
            Op::Not => a.negate().plus(Self::exactly(width, u64::MAX)),
            Op::Add => a.plus(b),
            Op::Sub => a.minus(b),
            Op::Mul => match (a.single(), b.single()) {
                (Some(factor), _) => b.scale(factor),
                (_, Some(factor)) => a.scale(factor),
                _ => dense(product(a.signed(), b.signed())?),
            },
            Op::And => {
                let zeros = a.trailing_zeros().max(b.trailing_zeros()).min(63);
                Self::between(width, (0, a.unsigned().1.min(b.unsigned().1)), 1 << zeros)
            }
            Op::Or => dense((a.unsigned().0.max(b.unsigned().0), filled())),
            Op::Xor => dense((0, filled())),
            Op::Shl => a.scale(1 << distance()?),
            Op::LShr => distance().map_or_else(|| dense((0, a.unsigned().1)), |by| shifted(a.unsigned(), by)),
            Op::AShr => shifted(a.signed(), distance()?),
            Op::UDiv => {
                dense((a.unsigned().0.checked_div(b.unsigned().1)?, a.unsigned().1.checked_div(b.unsigned().0)?))
            }
            Op::URem if b.contains(0) => dense((0, a.unsigned().1)),
            Op::URem => dense((0, a.unsigned().1.min(b.unsigned().1 - 1))),
            Op::SDiv if b.signed().0 > 0 => {
                let ((low, high), (least, most)) = (a.signed(), b.signed());
                dense(((low / least).min(low / most), (high / least).max(high / most)))
            }
            Op::SRem => {
                let most = if b.contains(0) { i128::MAX } else { b.signed().0.abs().max(b.signed().1.abs()) - 1 };
                dense((a.signed().0.clamp(-most, 0), a.signed().1.clamp(0, most)))
            }
            Op::ZExt => Self::resize(width, a.as_unsigned()),
            Op::SExt => Self::resize(width, a.as_signed()),
            Op::Extract if node.parameter == 0 => Self::resize(width, a.from(a.start.into())),
            Op::Extract => shifted(a.unsigned(), node.parameter.into()),
            Op::Concat => {
                Self::resize(width, a.as_unsigned()).scale(1 << b.width).plus(Self::resize(width, b.as_unsigned()))
            }
            _ => return None,
        })
    }

    fn decide(op: Op, a: Self, b: Self) -> Option<bool> {
        let less = |(a_low, a_high): Bounds, (b_low, b_high): Bounds| {
            if a_high < b_low { Some(true) } else { (a_low >= b_high).then_some(false) }
        };
        let leaves = |(low, high): Bounds, (least, most): Bounds| {
            if high < least || low > most { Some(true) } else { (low >= least && high <= most).then_some(false) }
        };
        let sum = |a: Bounds, b: Bounds| (a.0 + b.0, a.1 + b.1);
        let all = Self::any(a.width());
        match op {
            Op::Eq => (!a.minus(b).contains(0)).then_some(false),
            Op::Ne => (!a.minus(b).contains(0)).then_some(true),
            Op::Ult | Op::USubO => less(a.unsigned(), b.unsigned()),
            Op::Ugt => less(b.unsigned(), a.unsigned()),
            Op::Uge => less(a.unsigned(), b.unsigned()).map(|truth| !truth),
            Op::Ule => less(b.unsigned(), a.unsigned()).map(|truth| !truth),
            Op::Slt => less(a.signed(), b.signed()),
            Op::Sgt => less(b.signed(), a.signed()),
            Op::Sge => less(a.signed(), b.signed()).map(|truth| !truth),
            Op::Sle => less(b.signed(), a.signed()).map(|truth| !truth),
            Op::UAddO => leaves(sum(a.unsigned(), b.unsigned()), all.unsigned()),
            Op::SAddO => leaves(sum(a.signed(), b.signed()), all.signed()),
            Op::SSubO => leaves(sum(a.signed(), (-b.signed().1, -b.signed().0)), all.signed()),
            Op::UMulO => leaves(product(a.unsigned(), b.unsigned())?, all.unsigned()),
            Op::SMulO => leaves(product(a.signed(), b.signed())?, all.signed()),
            Op::SDivO => (!a.contains(1 << (a.width - 1)) || !b.contains(u64::MAX)).then_some(false),
            _ => None,
        }
    }
}

fn product(a: Bounds, b: Bounds) -> Option<Bounds> {
    let corners = [a.0.checked_mul(b.0)?, a.0.checked_mul(b.1)?, a.1.checked_mul(b.0)?, a.1.checked_mul(b.1)?];
    Some((corners.into_iter().min()?, corners.into_iter().max()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ilr::{Sort, Terms};
    use fastrand::Rng;

    /// A range and one of its members.
    fn sample(random: &mut Rng, width: u32) -> (Range, u64) {
        let mut small = || (random.u64(..) & mask(width)) >> random.u32(..width);
        let (start, stride, steps) = (small(), small().max(1), small());
        let start = [start, start.wrapping_neg(), start ^ 1 << (width - 1)][random.usize(..3)];
        let steps = if random.u8(..4) == 0 { 0 } else { steps.min(mask(width) / stride) };
        let range = Range::between(width, (start.into(), i128::from(start) + i128::from(steps * stride)), stride);
        let step = [0, steps, random.u64(..=steps)][random.usize(..3)];
        (range, start.wrapping_add(step * stride) & mask(width))
    }

    #[test]
    fn every_result_lies_in_the_range_computed_for_it() {
        let mut random = Rng::with_seed(3);
        let operators = Vec::from_iter(Op::all_that(|op| op.is_computable() && !op.is_float()));
        for _ in 0..400_000 {
            let width = [1, 2, 3, 4, 5, 8, 32, 63, 64][random.usize(..9)];
            let op = *random.choice(&operators).unwrap();
            let low = if op == Op::Extract && random.bool() { random.u32(..width) } else { 0 };
            let result = match op {
                Op::ZExt | Op::SExt => random.u32(width..=64),
                Op::Extract => random.u32(1..=width - low),
                Op::Concat if width > 32 => continue,
                Op::Concat => 2 * width,
                _ if op.is_predicate() => 1,
                _ => width,
            };
            let samples: [_; 3] = std::array::from_fn(|position| match position {
                0 if op == Op::Select => sample(&mut random, 1),
                _ if position < op.arity() => sample(&mut random, width),
                _ => (Range::exactly(1, 0), 0),
            });
            let node = Node::new(op, Sort::bits(result), low as u16, &[TermId::FALSE; 3][..op.arity()]);
            let value = apply_small(&node, width, samples.map(|sample| sample.1));
            if let Some(range) = Range::transfer(&node, samples.map(|sample| sample.0)) {
                assert!(range.contains(value), "{op:?} {samples:?} gives {value}, outside {range:?}");
                assert!((range.unsigned().0..=range.unsigned().1).contains(&value.into()));
            }
        }
    }

    #[test]
    fn members_are_listed_exactly_and_survive_clipping() {
        let mut random = Rng::with_seed(4);
        for _ in 0..20_000 {
            let (range, member) = sample(&mut random, 5);
            let low = random.i128(-40..40);
            let high = low + random.i128(0..32);
            let expected: Vec<i128> = (low..=high).filter(|&value| range.contains(value as u64)).collect();
            assert_eq!(range.values_within((low, high)).collect::<Vec<_>>(), expected, "{range:?}");
            let limit = random.u64(member..32);
            assert!(range.up_to(limit).is_some_and(|clipped| clipped.contains(member)), "{range:?} {limit}");
        }
    }

    #[test]
    fn an_index_keeps_its_stride() {
        let mut terms = Terms::default();
        let index = terms.variable(Sort::Bits(8), "i");
        let (wide, size) = (terms.convert(Op::SExt, 64, index), terms.number(64, 12));
        let offset = terms.make(Op::Mul, &[wide, size]);
        assert_eq!(terms.range(offset).and_then(|range| range.up_to(30)), Some(Range::between(64, (0, 24), 12)));
    }
}
