//! The lowerings against the hardware.

use super::*;
use crate::ilr::{Node, Sort, Word, apply};
use fastrand::Rng;
use num_traits::ToPrimitive;

/// Often at an edge of the exponents or of the integer types, often with long runs of equal bits.
fn sample(random: &mut Rng, width: u32, near: Option<u64>) -> u64 {
    let format = Format::of(width);
    let (places, bias, precision) = (format.precision - 1, format.bias(), i64::from(format.precision));
    let near = near.map_or(bias, |bits| (bits >> places) as i64 & (2 * bias + 1));
    let exponent = match random.u8(..10) {
        0 => random.i64(0..2),
        1 => 2 * bias + random.i64(-1..2),
        2 | 3 => near + random.i64(-2..3),
        4 => near + random.i64(-precision - 4..precision + 4),
        5 => bias + [0, 7, 31, 63, 127, -126, -149][random.usize(..7)] + random.i64(-1..2),
        // The product or the quotient is nearly subnormal, or nearly too large.
        6 => [bias - near, bias + near][random.usize(..2)] + random.i64(-precision - 2..precision + 2),
        7 => [3 * bias - near, near - bias][random.usize(..2)] + random.i64(-2..3),
        _ => random.i64(0..=2 * bias),
    };
    let fraction = match random.u8(..6) {
        0 => 0,
        1 => u64::MAX << random.u32(..places),
        2 => (1u64 << random.u32(..=places)).wrapping_add_signed(random.i64(-1..2)),
        3 => random.u64(..) << random.u32(..places),
        _ => random.u64(..),
    };
    random.u64(..2) << (width - 1)
        | format.power(exponent.clamp(0, 2 * bias + 1)) as u64
        | fraction & ((1 << places) - 1)
}

fn edges(width: u32) -> Vec<u64> {
    let format = Format::of(width);
    let [least, one, infinity] = [format.power(1), format.power(format.bias()), format.infinity()];
    let magnitudes = [0, 1, least - 1, least, one - least, one, one + 1, infinity - 1, infinity, infinity + 1];
    magnitudes.iter().flat_map(|&magnitude| [0, 1 << (width - 1)].map(|sign| sign | magnitude as u64)).collect()
}

fn float_rows(width: u32, arity: usize, count: usize) -> Vec<[u128; 2]> {
    let mut random = Rng::with_seed(width.into());
    let partners = if arity == 2 { edges(width) } else { vec![0] };
    let mut rows: Vec<_> = itertools::iproduct!(edges(width), partners).map(|(a, b)| [a, b]).collect();
    rows.extend((0..count).map(|_| {
        let first = sample(&mut random, width, None);
        let close = first ^ random.u64(..8) ^ random.u64(..2) << (width - 1);
        [first, if random.u8(..10) == 0 { close } else { sample(&mut random, width, Some(first)) }]
    }));
    rows.into_iter().map(|row| row.map(u128::from)).collect()
}

/// The third is often near the product of the other two, so that the sum cancels.
fn triples(width: u32, pairs: &[[u128; 2]]) -> Vec<[u128; 3]> {
    let (mut random, edges) = (Rng::with_seed(3), edges(width));
    let multiply = Node::new(Op::FMul, Sort::bits(width), 0, &[TermId::FALSE; 2]);
    let triple = |&[a, b]: &[u128; 2]| {
        let product = apply(&multiply, &[a, b].map(|it| Word::new(width, it.into()))).to_u64().unwrap();
        let near = [product ^ 1 << (width - 1) ^ random.u64(..2), sample(&mut random, width, Some(product))];
        [a, b, [near[0], near[1], near[1], edges[random.usize(..edges.len())]][random.usize(..4)].into()]
    };
    pairs.iter().map(triple).collect()
}

fn assert_lowering(op: Op, [from, to, parameter]: [u32; 3], rows: &[[u128; 2]], expected: impl Fn(u128, u128) -> u128) {
    let rows: Vec<_> = rows.iter().map(|&[a, b]| [a, b, 0]).collect();
    assert_lowering_of_three(op, [from, to, parameter], &rows, &|_, [a, b, _]| expected(a, b));
}

fn assert_lowering_of_three(
    op: Op,
    [from, to, parameter]: [u32; 3],
    rows: &[[u128; 3]],
    expected: &dyn Fn(&Node, [u128; 3]) -> u128,
) {
    let mut terms = Terms::default();
    let operands = ["x", "y", "z"].map(|name| terms.variable(Sort::bits(from), name));
    let term = terms.intern(Node::new(op, Sort::bits(to), parameter as u16, &operands[..op.arity()]));
    let lowered = lower(&mut terms, term).unwrap().1;
    let mut cone = terms.cone([lowered]);
    assert!(terms.width(lowered) == to && cone.iter().all(|&term| terms[term].op.is_bit_vector()));
    cone.retain(|&term| terms[term].op.is_computable());
    let constant = |index| terms.value(TermId::new(index)).unwrap_or(Word::from_bool(false));
    let mut values: Vec<Word> = (0..terms.count()).map(constant).collect();
    for &row in rows {
        for (operand, value) in operands.iter().zip(row) {
            values[operand.index()] = Word::new(from, value.into());
        }
        for &term in &cone {
            let operands: Vec<Word> =
                terms[term].operands().iter().map(|operand| values[operand.index()].clone()).collect();
            values[term.index()] = apply(&terms[term], &operands);
        }
        let found = values[lowered.index()].unsigned().to_u128().unwrap();
        assert_eq!(found, expected(&terms[term], row), "{op:?} from {from} to {to} bits on {row:#x?}");
    }
}

macro_rules! against_hardware {
    ($name:ident, $float:ty, $other:ty, $width:literal, $nan:literal, $other_nan:literal) => {
        fn $name(count: usize) {
            let float = |bits: u128| <$float>::from_bits(bits as _);
            let bits = |value: $float| if value.is_nan() { $nan } else { u128::from(value.to_bits()) };
            let (singles, pairs) = (float_rows($width, 1, count), float_rows($width, 2, count));
            let arithmetic: [(Op, fn($float, $float) -> $float); _] = [
                (Op::FAdd, |a, b| a + b),
                (Op::FSub, |a, b| a - b),
                (Op::FMul, |a, b| a * b),
                (Op::FDiv, |a, b| a / b),
                (Op::FRem, |a, b| a % b),
                (Op::FSqrt, |a, _| a.sqrt()),
                (Op::FFloor, |a, _| a.floor()),
                (Op::FCeil, |a, _| a.ceil()),
                (Op::FTrunc, |a, _| a.trunc()),
                (Op::FRound, |a, _| a.round()),
                (Op::FRoundEven, |a, _| a.round_ties_even()),
            ];
            for (op, compute) in arithmetic {
                let rows = if op.arity() == 2 { &pairs } else { &singles };
                assert_lowering(op, [$width, $width, 0], rows, |a, b| bits(compute(float(a), float(b))));
            }
            assert_lowering_of_three(Op::FFma, [$width, $width, 0], &triples($width, &pairs), &|_, [a, b, c]| {
                bits(float(a).mul_add(float(b), float(c)))
            });
            assert_lowering(Op::FEq, [$width, 1, 0], &pairs, |a, b| (float(a) == float(b)).into());
            assert_lowering(Op::FLt, [$width, 1, 0], &pairs, |a, b| (float(a) < float(b)).into());
            assert_lowering(Op::FLe, [$width, 1, 0], &pairs, |a, b| (float(a) <= float(b)).into());
            assert_lowering(Op::FConvert, [$width, 96 - $width, 0], &singles, |a, _| {
                if float(a).is_nan() { $other_nan } else { (float(a) as $other).to_bits().into() }
            });
            let mut random = Rng::with_seed(1);
            for width in [1, 8, 32, 64, 128] {
                let (unused, mask) = (128 - width, u128::MAX >> (128 - width));
                let signed = |bits: u128| (bits << unused) as i128 >> unused;
                let as_unsigned = |a| float(a).to_u128().filter(|&whole| whole <= mask);
                let as_signed = |a| float(a).to_i128().filter(|&whole| signed(whole as u128) == whole);
                assert_lowering(Op::FFitsU, [$width, 1, width], &singles, |a, _| as_unsigned(a).is_some().into());
                assert_lowering(Op::FFitsS, [$width, 1, width], &singles, |a, _| as_signed(a).is_some().into());
                assert_lowering(Op::FToU, [$width, width, 0], &singles, |a, _| as_unsigned(a).unwrap_or(0));
                assert_lowering(Op::FToS, [$width, width, 0], &singles, |a, _| {
                    as_signed(a).unwrap_or(0) as u128 & mask
                });
                let integer = |_| {
                    let run = (random.i128(..) >> random.u32(..128)) << random.u32(..width);
                    [run.wrapping_add(random.i128(-1..2)) as u128 & mask, 0]
                };
                let integers: Vec<_> = (0..count / 2).map(integer).collect();
                assert_lowering(Op::UToF, [width, $width, 0], &integers, |a, _| bits(a as $float));
                assert_lowering(Op::SToF, [width, $width, 0], &integers, |a, _| bits(signed(a) as $float));
            }
        }
    };
}

against_hardware!(binary32, f32, f64, 32, 0x7fc0_0000, 0x7ff8_0000_0000_0000);
against_hardware!(binary64, f64, f32, 64, 0x7ff8_0000_0000_0000, 0x7fc0_0000);

/// No hardware here has floats of 16 bits. The evaluator works them out as doubles, and rounds.
fn binary16(count: usize) {
    let agree = |op: Op, widths: [u32; 3]| {
        let rows = triples(widths[0], &float_rows(widths[0], op.arity().min(2), count));
        assert_lowering_of_three(op, widths, &rows, &|node, row| {
            let operands = row.map(|it| Word::new(widths[0], it.into()));
            apply(node, &operands[..op.arity()]).unsigned().to_u128().unwrap()
        });
    };
    for op in Op::all_that(Op::is_float) {
        match op {
            Op::FConvert => [[16, 32, 0], [16, 64, 0], [32, 16, 0], [64, 16, 0], [32, 16, 1], [64, 16, 1]]
                .into_iter()
                .for_each(|it| agree(op, it)),
            Op::UToF | Op::SToF => [[16, 16, 0], [32, 16, 0], [64, 16, 1]].into_iter().for_each(|it| agree(op, it)),
            Op::FToU | Op::FToS => [8, 32].into_iter().for_each(|width| agree(op, [16, width, 0])),
            Op::FFitsU | Op::FFitsS => [8, 32].into_iter().for_each(|width| agree(op, [16, 1, width])),
            _ => agree(op, [16, if op.is_predicate() { 1 } else { 16 }, 0]),
        }
    }
}

#[test]
fn halves_and_bfloats_agree_with_the_evaluator() {
    binary16(400);
}

#[test]
fn floats_agree_with_the_hardware() {
    binary32(1500);
}

#[test]
fn doubles_agree_with_the_hardware() {
    binary64(1500);
}

#[test]
#[ignore = "takes minutes without --release"]
fn soak_core_both_agree_with_the_hardware_on_many_more_values() {
    binary16(200_000);
    binary32(200_000);
    binary64(200_000);
}
