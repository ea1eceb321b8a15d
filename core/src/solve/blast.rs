//! Bit-blasting: from terms to the signals of their bits.

use super::circuits::{Bits, constant, inverted, resized, sign};
use super::forecast::likely_gates;
use super::gates::{Gates, MAX_GATES, Signal};
use crate::host::{Host, Interrupt};
use crate::ilr::{Op, Range, TermId, Terms, Word};
use crate::limit::Limit;
use rustc_hash::FxHashMap;

/// 400 MB.
const MAX_BITS: usize = 100_000_000;
const BITS_BETWEEN_POLLS: usize = 1 << 13;
/// Once a term has taken this many, it is refused if it looks like taking too many.
const GATES_BEFORE_A_FORECAST: usize = MAX_GATES / 10;
const NOT_BLASTED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Blaster {
    pub gates: Gates,
    /// The bit-vector variables met so far.
    pub variables: Vec<TermId>,
    /// The reads met so far, each after those that its offset depends on.
    pub reads: Vec<TermId>,
    /// Each term that made gates, after the number of gates that there were once it was done.
    makers: Vec<(usize, TermId)>,
    /// By term, where its bits begin in `signals`.
    starts: Vec<u32>,
    signals: Vec<Signal>,
    /// The bytes of `Contents` variables at constant offsets.
    bytes: FxHashMap<(TermId, u64), [Signal; 8]>,
}

impl Blaster {
    pub fn bits(&self, terms: &Terms, term: TermId) -> Option<&[Signal]> {
        let start = *self.starts.get(term.index()).filter(|&&start| start != NOT_BLASTED)?;
        Some(&self.signals[start as usize..][..terms.width(term) as usize])
    }

    /// The bits of a term that has been blasted.
    pub fn blasted(&self, terms: &Terms, term: TermId) -> &[Signal] {
        self.bits(terms, term).expect("operands are blasted first")
    }

    /// The term that first needed a gate.
    pub fn maker(&self, gate: usize) -> Option<TermId> {
        self.makers.get(self.makers.partition_point(|&(end, _)| end <= gate)).map(|&(_, term)| term)
    }

    /// Puts the gates made since the last term down to this one.
    pub fn attribute(&mut self, term: TermId) {
        if self.makers.last().map_or(1, |&(end, _)| end) < self.gates.count() {
            self.makers.push((self.gates.count(), term));
        }
    }

    pub fn blast(&mut self, terms: &Terms, root: TermId, host: &dyn Host) -> Result<&[Signal], Interrupt> {
        let mut stack = vec![root];
        let (mut next_poll, mut next_forecast) = (0, self.gates.count() + GATES_BEFORE_A_FORECAST);
        while let Some(&term) = stack.last() {
            if self.bits(terms, term).is_some() {
                stack.pop();
                continue;
            }
            if self.signals.len() >= next_poll {
                if self.signals.len() > MAX_BITS {
                    return Err(Interrupt::Exceeded(Limit::Bits(MAX_BITS)));
                }
                self.gates.poll(host)?;
                if self.gates.count() > next_forecast {
                    next_forecast *= 2;
                    self.forecast(terms, root)?;
                }
                next_poll = self.signals.len() + BITS_BETWEEN_POLLS;
            }
            let width = terms.width(term);
            let bits = match terms.known(term) {
                Some(value) => (0..width).map(|place| Signal::constant(value >> place & 1 == 1)).collect(),
                None => match self.step(terms, term) {
                    Task::Blast(operand) => {
                        stack.push(operand);
                        continue;
                    }
                    Task::Copy(operand) => self.blasted(terms, operand).to_vec(),
                    Task::Build => self.build(terms, term, host)?,
                },
            };
            self.define(term, &bits);
        }
        Ok(self.blasted(terms, root))
    }

    fn forecast(&self, terms: &Terms, root: TermId) -> Result<(), Interrupt> {
        let blasted = (0..self.starts.len()).filter(|&index| self.starts[index] != NOT_BLASTED).map(TermId::new);
        let waiting = terms.cone([root]).into_iter().filter(|&term| self.bits(terms, term).is_none());
        let likely = |term| likely_gates(terms, term) as f64;
        let (done, left): (f64, f64) = (blasted.map(likely).sum(), waiting.map(likely).sum());
        match self.gates.count() as f64 * (1.0 + left / done) > MAX_GATES as f64 {
            true => Err(Interrupt::Exceeded(Limit::Gates(MAX_GATES))),
            false => Ok(()),
        }
    }

    pub fn define(&mut self, term: TermId, bits: &[Signal]) {
        if self.starts.len() <= term.index() {
            self.starts.resize(term.index() + 1, NOT_BLASTED);
        }
        self.starts[term.index()] = self.signals.len() as u32;
        self.signals.extend(bits);
        self.attribute(term);
    }

    /// An operand that the first one makes irrelevant is never blasted.
    fn step(&self, terms: &Terms, term: TermId) -> Task {
        let node = &terms[term];
        let operands = if node.op == Op::Read { &node.operands()[1..] } else { node.operands() };
        let missing = |operand: &TermId| self.bits(terms, *operand).is_none();
        let decisive = match (node.op, operands.first().and_then(|&first| self.bits(terms, first))) {
            (Op::Select, Some([Signal::TRUE])) => node[1],
            (Op::Select, Some([Signal::FALSE])) => node[2],
            (Op::And, Some([Signal::FALSE])) | (Op::Or, Some([Signal::TRUE])) => node[0],
            _ => return operands.iter().copied().find(missing).map_or(Task::Build, Task::Blast),
        };
        if missing(&decisive) { Task::Blast(decisive) } else { Task::Copy(decisive) }
    }

    fn build(&mut self, terms: &Terms, term: TermId, host: &dyn Host) -> Result<Bits, Interrupt> {
        let node = &terms[term];
        let width = node.width() as usize;
        match node.op {
            Op::Constant => return Ok(constant(&terms.value(term).expect("it is a constant"))),
            Op::Variable => {
                self.variables.push(term);
                return Ok((0..width).map(|_| self.gates.input()).collect());
            }
            Op::Read => return Ok(self.read(terms, term)),
            _ => {}
        }
        let operand = |position: usize| {
            let operand = node[position.min(node.op.arity() - 1)];
            &self.signals[self.starts[operand.index()] as usize..][..terms.width(operand) as usize]
        };
        let (a, b, c, gates) = (operand(0), operand(1), operand(2), &mut self.gates);
        let top = terms.range(term).map_or(Top::Free, Top::of);
        let low = top.low_bits(width);
        let bits = match node.op {
            Op::Not => inverted(a),
            Op::And => gates.bitwise(a, b, Gates::and),
            Op::Or => gates.bitwise(a, b, Gates::or),
            Op::Xor => gates.bitwise(a, b, Gates::xor),
            Op::Add | Op::Sub => gates.add(&a[..low], &b[..low], node.op == Op::Sub),
            Op::Mul if terms.keeps_factor_order && terms.known(node[1]).is_none() => {
                gates.multiply_in_order(&a[..low], &b[..low], host)?
            }
            Op::Mul => gates.multiply(&a[..low], &b[..low], host)?,
            Op::UDiv | Op::URem => std::mem::take(&mut gates.divide(a, b, host)?[usize::from(node.op == Op::URem)]),
            Op::SDiv | Op::SRem => {
                std::mem::take(&mut gates.signed_divide(a, b, host)?[usize::from(node.op == Op::SRem)])
            }
            Op::Shl => gates.shift_left(a, b),
            Op::LShr => gates.shift_right(a, b, Signal::FALSE),
            Op::AShr => gates.shift_right(a, b, sign(a)),
            Op::ZExt => resized(a, width, Signal::FALSE),
            Op::SExt => resized(a, width, sign(a)),
            Op::Extract => a[node.parameter.into()..][..width].to_vec(),
            Op::Concat => [b, a].concat(),
            Op::Select => gates.choose(a[0], &b[..low], &c[..low]),
            op => vec![predicate(gates, op, a, b, host)?],
        };
        Ok(top.complete(bits, width))
    }

    /// New inputs, except that reads at constant offsets share their bytes. The rest is left to the axioms.
    fn read(&mut self, terms: &Terms, term: TermId) -> Bits {
        let node = &terms[term];
        assert_eq!(terms[node[0]].op, Op::Variable, "only reads of variables reach the solver");
        self.reads.push(term);
        let Some(offset) = self.constant_value(terms, node[1]) else {
            return (0..node.width()).map(|_| self.gates.input()).collect();
        };
        let byte = |index: u16| {
            let place = (node[0], wrap(offset.wrapping_add(index.into()), terms.width(node[1])));
            *self.bytes.entry(place).or_insert_with(|| std::array::from_fn(|_| self.gates.input()))
        };
        (0..node.parameter).flat_map(byte).collect()
    }

    pub fn constant_value(&self, terms: &Terms, term: TermId) -> Option<u64> {
        let mut bits = self.blasted(terms, term).iter().rev();
        bits.try_fold(0, |value, &bit| bit.is_constant().then_some(value << 1 | u64::from(bit == Signal::TRUE)))
    }
}

pub(super) fn wrap(value: u64, width: u32) -> u64 {
    value & u64::MAX >> (64 - width)
}

enum Task {
    Blast(TermId),
    Copy(TermId),
    Build,
}

fn predicate(gates: &mut Gates, op: Op, a: &[Signal], b: &[Signal], host: &dyn Host) -> Result<Signal, Interrupt> {
    Ok(match op {
        Op::Eq => gates.equal(a, b),
        Op::Ne => !gates.equal(a, b),
        Op::Ult | Op::USubO => gates.less(a, b),
        Op::Ule => !gates.less(b, a),
        Op::Ugt => gates.less(b, a),
        Op::Uge => !gates.less(a, b),
        Op::Slt => gates.signed_less(a, b),
        Op::Sle => !gates.signed_less(b, a),
        Op::Sgt => gates.signed_less(b, a),
        Op::Sge => !gates.signed_less(a, b),
        Op::UAddO => gates.less(&inverted(a), b),
        Op::SAddO | Op::SSubO => gates.signed_add_overflows(a, b, op == Op::SSubO),
        Op::UMulO | Op::SMulO => gates.multiply_overflows(a, b, op == Op::SMulO, host)?,
        Op::SDivO => {
            let least = gates.equal(a, &constant(&Word::signed_min(a.len() as u32)));
            let minus_one = !gates.any(&inverted(b));
            gates.and(least, minus_one)
        }
        other => unreachable!("{} is lowered before it reaches the solver", other.name()),
    })
}

/// What a term's range says about its high bits.
#[derive(Clone, Copy)]
enum Top {
    Free,
    /// From this place up they are those of the value.
    Fixed(usize, u64),
    /// From this place up they repeat the bit below.
    Sign(usize),
}

impl Top {
    fn of(range: Range) -> Self {
        let length = |value: i128| (128 - value.leading_zeros()) as usize;
        let ((low, high), (least, most)) = (range.unsigned(), range.signed());
        let (fixed, sign) = (length(low ^ high), length((!least).max(most).max(0)) + 1);
        if fixed <= sign { Self::Fixed(fixed.max(1), low as u64) } else { Self::Sign(sign) }
    }

    fn low_bits(self, width: usize) -> usize {
        match self {
            Self::Free => width,
            Self::Fixed(place, _) | Self::Sign(place) => place,
        }
    }

    fn complete(self, mut bits: Bits, width: usize) -> Bits {
        bits.truncate(self.low_bits(width));
        match self {
            Self::Fixed(from, value) => {
                bits.extend((from..width).map(|place| Signal::constant(value >> place & 1 == 1)))
            }
            _ => bits.resize(width, sign(&bits)),
        }
        bits
    }
}
