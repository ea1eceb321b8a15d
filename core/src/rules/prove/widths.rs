//! The widths at which a rule is tried. A rule that goes wrong at some width tends to do so next to a number in it.

use crate::ilr::Op;
use crate::rewrite::language::{Literal, Pattern, Rule, Shape, Widths};
use itertools::Itertools;
use std::collections::BTreeSet;

/// Up to this width, every choice of the narrower widths and of bit positions is tried.
pub(super) const SMALL: u32 = 8;
/// Tried for every rule, unless others are asked for.
pub(super) const USUAL: [u32; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 32, 64];
/// Any literal up to this may count bits. A greater one does only as a distance, or beside a width.
const LIKELY_BITS: u128 = 64;
const MOST_BITS: u128 = 1024;

/// The usual widths, and those that the rule's numbers point to.
pub(super) fn worth_trying(rule: &Rule) -> BTreeSet<u32> {
    let mut widths = own_numbers(rule);
    if rule.plan.adds_widths() {
        // The limits may be on the parts of the widest term.
        let sums = rule.plan.limits().collect_vec().into_iter().array_combinations();
        widths.extend(sums.map(|[first, second]| first + second).filter(|&sum| sum <= MOST_BITS as u32));
    }
    widths.extend(USUAL);
    widths
}

/// The limits that the rule sets on widths, the lengths and values of its literals, and the neighbours of each.
fn own_numbers(rule: &Rule) -> BTreeSet<u32> {
    let mut numbers: Vec<u32> = rule.plan.limits().collect();
    for pattern in rule.conditions.iter().chain([&rule.left, &rule.right]) {
        note_literals(pattern, LIKELY_BITS, &mut numbers);
    }
    numbers.into_iter().filter(|&number| number > 1).flat_map(|number| number - 1..=number + 1).collect()
}

fn note_literals(pattern: &Pattern, most_bits: u128, numbers: &mut Vec<u32>) {
    match &pattern.shape {
        Shape::Literal(Literal::Integer(value)) => {
            let size = value.unsigned_abs();
            numbers.push(u128::BITS - size.leading_zeros());
            numbers.extend((size <= most_bits).then_some(size as u32));
        }
        Shape::Log2(operand) => note_literals(operand, LIKELY_BITS, numbers),
        Shape::Apply { op, operands, .. } => {
            let beside_width = operands.iter().any(|it| matches!(it.shape, Shape::Number(_) | Shape::Log2(_)));
            for (place, operand) in operands.iter().enumerate() {
                let is_distance = place == 1 && matches!(op, Op::Shl | Op::LShr | Op::AShr);
                note_literals(operand, if beside_width || is_distance { MOST_BITS } else { LIKELY_BITS }, numbers);
            }
        }
        _ => {}
    }
}

/// The choices of widths and bit positions in which the widest term has `width` bits; `None` if there are too many.
pub(crate) fn instances(rule: &Rule, width: u32) -> Option<Vec<Widths>> {
    let numbers = own_numbers(rule);
    let rests = numbers.iter().filter_map(|&number| width.checked_sub(number));
    instances_with(rule, width, &mut rests.chain(numbers.iter().copied()).chain([width + 1]))
}

/// By width, those at which to look for values. A few lie between the usual ones, to show where a limit on widths is.
pub(crate) fn instances_to_sample(rule: &Rule) -> Vec<Vec<Widths>> {
    let mut widths = worth_trying(rule);
    widths.extend(rule.plan.fixed_numbers().chain([9, 12, 16]));
    widths.into_iter().filter(|width| (1..=64).contains(width)).filter_map(|width| instances(rule, width)).collect()
}

/// The few that every check can afford to try before it starts. Each match is judged at its own widths anyway.
pub(super) fn first_instances(rule: &Rule) -> impl Iterator<Item = Vec<Widths>> {
    let widths = (1..=SMALL).rev().chain(rule.plan.fixed_numbers().filter(|&width| width > SMALL));
    widths.filter_map(|width| instances_with(rule, width, &mut rule.plan.fixed_numbers()))
}

fn instances_with(rule: &Rule, width: u32, numbers: &mut dyn Iterator<Item = u32>) -> Option<Vec<Widths>> {
    let mut values: BTreeSet<u32> = numbers.collect();
    match width {
        ..=SMALL => values.extend(0..=width),
        _ => values.extend([0, 1, 8, 16, 32, width - 8, width - 1, width]),
    }
    let mut instances = rule.plan.instances(&values.into_iter().rev().collect_vec(), width)?;
    instances.retain(|widths| rule.left.numbers_fit(widths));
    Some(instances)
}
