//! What a generated function gives at four bits, after the language reference, for every input and every choice.

use super::function::{Function, Instruction, Operand};
use std::collections::BTreeSet;

pub const WIDTH: u32 = 4;
const COUNT: i64 = 1 << WIDTH;

/// Unsigned. `None` is poison.
type Value = Option<i64>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Undefined;

pub fn may_stand_for(second: &Function, first: &Function) -> bool {
    let values = |count| (0..count).map(Some).chain([None]);
    let mut inputs = values(COUNT).flat_map(|x| values(COUNT).flat_map(move |y| values(2).map(move |c| [x, y, c])));
    inputs.all(|input| {
        let allowed = outcomes(first, input);
        let is_allowed = |it: &Result<Value, _>| allowed.contains(it) || it.is_ok() && allowed.contains(&Ok(None));
        allowed.contains(&Err(Undefined)) || outcomes(second, input).iter().all(is_allowed)
    })
}

fn outcomes(function: &Function, input: [Value; 3]) -> BTreeSet<Result<Value, Undefined>> {
    if input.iter().zip(function.noundef).any(|(value, noundef)| noundef && value.is_none()) {
        return [Err(Undefined)].into();
    }
    let (mut outcomes, mut runs) = (BTreeSet::new(), vec![input.to_vec()]);
    while let Some(values) = runs.pop() {
        let Some(instruction) = function.body.get(values.len() - 3) else {
            outcomes.insert(Ok(values[values.len() - 1]));
            continue;
        };
        let operands = instruction.operands.map(|operand| match operand {
            Operand::Value(value) => values[value],
            Operand::Constant(number) => Some(number.rem_euclid(COUNT)),
        });
        let going_on = |value| [&values[..], &[value]].concat();
        match result(instruction, operands) {
            Ok(None) if instruction.name == "freeze" => runs.extend((0..COUNT).map(Some).map(going_on)),
            Ok(value) => runs.push(going_on(value)),
            Err(Undefined) => drop(outcomes.insert(Err(Undefined))),
        }
    }
    outcomes
}

fn signed(value: i64) -> i64 {
    if value < COUNT / 2 { value } else { value - COUNT }
}

fn result(&Instruction { name, flags, .. }: &Instruction, [a, b, c]: [Value; 3]) -> Result<Value, Undefined> {
    let may_overflow = a.is_none_or(|a| a == COUNT / 2) && b == Some(COUNT - 1);
    let value = match name {
        "phi" if c.is_none() => return Err(Undefined),
        "udiv" | "urem" | "sdiv" | "srem" if b.is_none_or(|b| b == 0) => return Err(Undefined),
        "sdiv" | "srem" if may_overflow => return Err(Undefined),
        "phi" | "select" => c.and_then(|c| if c == 1 { a } else { b }),
        "zext" => c,
        "sext" => c.map(|c| -c),
        "freeze" => a,
        "ctpop" => a.map(|a| a.count_ones().into()),
        "abs" => a.filter(|&a| flags == "false" || a != COUNT / 2).map(|a| signed(a).abs()),
        "ctlz" | "cttz" => a.filter(|&a| flags == "false" || a != 0).map(|a| match name {
            "ctlz" => (a.leading_zeros() - (64 - WIDTH)).into(),
            _ => a.trailing_zeros().min(WIDTH).into(),
        }),
        _ => a.zip(b).and_then(|(a, b)| binary(name, flags, a, b)),
    };
    Ok(value.map(|value| value.rem_euclid(COUNT)))
}

fn binary(name: &str, flags: &str, a: i64, b: i64) -> Value {
    let (x, y, (least, most)) = (signed(a), signed(b), (-COUNT / 2, COUNT / 2 - 1));
    let wrapping = |unsigned: i64, signed: i64| {
        let wraps = flags.contains("nuw") && !(0..COUNT).contains(&unsigned)
            || flags.contains("nsw") && !(least..=most).contains(&signed);
        (!wraps).then_some(unsigned)
    };
    let exactly = |value: i64, rest: i64| (flags != "exact" || rest == 0).then_some(value);
    Some(match name {
        "shl" | "lshr" | "ashr" if b >= WIDTH.into() => return None,
        "add" => wrapping(a + b, x + y)?,
        "sub" => wrapping(a - b, x - y)?,
        "mul" => wrapping(a * b, x * y)?,
        "shl" => wrapping(a << b, x << b)?,
        "udiv" => exactly(a / b, a % b)?,
        "sdiv" => exactly(x / y, x % y)?,
        "lshr" => exactly(a >> b, a % (1 << b))?,
        "ashr" => exactly(x >> b, a % (1 << b))?,
        "urem" => a % b,
        "srem" => x % y,
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "umin" => a.min(b),
        "umax" => a.max(b),
        "smin" => x.min(y),
        "smax" => x.max(y),
        "uadd.sat" => (a + b).min(COUNT - 1),
        "usub.sat" => (a - b).max(0),
        "sadd.sat" => (x + y).clamp(least, most),
        "ssub.sat" => (x - y).clamp(least, most),
        "eq" => (a == b).into(),
        "ne" => (a != b).into(),
        predicate => {
            let (left, right) = if predicate.starts_with('s') { (x, y) } else { (a, b) };
            let is_strict = if predicate[1..].starts_with('l') { left < right } else { left > right };
            (is_strict || predicate.ends_with('e') && left == right).into()
        }
    })
}
