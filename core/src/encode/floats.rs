//! Float instructions and intrinsics, one lane at a time. A float is its bit pattern.

use super::inputs::Meaning;
use super::value::Scalar;
use super::{Builder, Encoder, Flow};
use crate::ilr::{Node, Op, Sort, TermId, Word};
use crate::ir::{BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, Type, TypeId};
use crate::library::FloatIntrinsic;
use crate::options::CheckKind;

impl Encoder<'_> {
    fn require_ieee(&mut self, ty: TypeId) -> Flow {
        let types = &self.module.types;
        match types[types.lane(ty)] {
            Type::Float(FloatKind::Float | FloatKind::Double) => Ok(()),
            _ => self.unsupported(format!("arithmetic on `{}`", types.spell(ty))),
        }
    }

    pub fn float_binary(&mut self, op: BinaryOp, flags: Flags, ty: TypeId, a: Scalar, b: Scalar) -> Flow<Scalar> {
        self.refuse_fast_math(flags)?;
        self.require_ieee(ty)?;
        let op = match op {
            BinaryOp::FAdd => Op::FAdd,
            BinaryOp::FSub => Op::FSub,
            BinaryOp::FMul => Op::FMul,
            BinaryOp::FDiv => Op::FDiv,
            _ => return self.unsupported(format!("`{op}`")),
        };
        let term = self.build.op(op, &[a.term, b.term]);
        let term = self.with_open_nan(term);
        Ok(self.build.derived(term, [&a, &b]))
    }

    pub fn negate(&mut self, flags: Flags, value: Scalar) -> Flow<Scalar> {
        self.refuse_fast_math(flags)?;
        let sign = self.build.constant(Word::signed_min(self.build.width(value.term)));
        let term = self.build.op(Op::Xor, &[value.term, sign]);
        Ok(self.build.derived(term, [&value]))
    }

    pub fn float_compare(
        &mut self,
        predicate: FloatPredicate,
        flags: Flags,
        ty: TypeId,
        a: Scalar,
        b: Scalar,
    ) -> Flow<Scalar> {
        use FloatPredicate::*;
        self.refuse_fast_math(flags)?;
        self.require_ieee(ty)?;
        let (forward, backward) = ([a.term, b.term], [b.term, a.term]);
        // Each unordered predicate is the negation of an ordered one.
        let ordered = match predicate {
            False | True => TermId::FALSE,
            Oeq | Une => self.build.op(Op::FEq, &forward),
            Olt | Uge => self.build.op(Op::FLt, &forward),
            Ole | Ugt => self.build.op(Op::FLe, &forward),
            Ogt | Ule => self.build.op(Op::FLt, &backward),
            Oge | Ult => self.build.op(Op::FLe, &backward),
            One | Ueq => {
                let [less, greater] = [forward, backward].map(|pair| self.build.op(Op::FLt, &pair));
                self.build.or(less, greater)
            }
            Ord | Uno => {
                let [left, right] = forward.map(|term| self.build.is_number(term));
                self.build.and(left, right)
            }
        };
        let is_unordered = matches!(predicate, True | Une | Uge | Ugt | Ule | Ult | Ueq | Uno);
        let holds = if is_unordered { self.build.not(ordered) } else { ordered };
        Ok(self.build.derived(holds, [&a, &b]))
    }

    pub fn convert_to_float(&mut self, op: CastOp, value: TermId, from: TypeId, to: TypeId) -> Flow<TermId> {
        self.require_ieee(to)?;
        let op = match op {
            CastOp::UiToFp => Op::UToF,
            CastOp::SiToFp => Op::SToF,
            _ => self.require_ieee(from).map(|()| Op::FConvert)?,
        };
        let converted = self.build.convert(op, self.width(to), value);
        Ok(if op == Op::FConvert { self.with_open_nan(converted) } else { converted })
    }

    pub fn float_to_integer(
        &mut self,
        signed: bool,
        value: Scalar,
        lane: usize,
        from: TypeId,
        to: TypeId,
    ) -> Flow<Scalar> {
        self.require_ieee(from)?;
        let (integer, fits) = self.build.truncate(value.term, self.width(to), signed);
        let (usual, misfit) = (self.build.derived(integer, [&value]), self.build.not(fits));
        self.unless(misfit, CheckKind::FloatConversion, self.result_key(lane), to, usual)
    }

    pub fn float_intrinsic(
        &mut self,
        intrinsic: FloatIntrinsic,
        result_width: u32,
        operands: &[Scalar],
        lane: usize,
    ) -> Scalar {
        use FloatIntrinsic::*;
        self.sensitivity.sees_float_signs |= intrinsic == CopySign;
        let takes_second = match intrinsic {
            Min | Max => self.variable(Meaning::Value(self.result_key(lane)), Sort::BOOL, "second_zero"),
            _ => TermId::FALSE,
        };
        let (build, a, b) = (&mut self.build, operands[0].term, operands[1.min(operands.len() - 1)].term);
        let width = build.width(a);
        let term = match intrinsic {
            Abs | CopySign => {
                let parts =
                    [if intrinsic == Abs { TermId::FALSE } else { build.sign(b) }, build.extract(a, 0, width - 1)];
                build.join(&parts)
            }
            Sqrt => build.op(Op::FSqrt, &[a]),
            Floor => build.op(Op::FFloor, &[a]),
            Ceil => build.op(Op::FCeil, &[a]),
            Trunc => build.op(Op::FTrunc, &[a]),
            Round => build.op(Op::FRound, &[a]),
            RoundEven => build.op(Op::FRoundEven, &[a]),
            Min | Max => {
                let is_better = build.op(Op::FLt, &if intrinsic == Min { [b, a] } else { [a, b] });
                let ties = build.op(Op::FEq, &[a, b]);
                let is_better = build.select(ties, takes_second, is_better);
                let (is_number, better) = (build.is_number(a), build.select(is_better, b, a));
                build.select(is_number, better, b)
            }
            MulAdd => {
                let product = build.op(Op::FMul, &[a, b]);
                build.op(Op::FAdd, &[product, operands[2].term])
            }
            IsClass => {
                let mask = build.known(b).expect("the mask is a literal");
                build.is_in_classes(a, mask)
            }
            SaturatingToInteger { signed } => {
                let ((integer, fits), is_negative) = (build.truncate(a, result_width, signed), build.sign(a));
                let (limit, zero) = (build.extreme(result_width, signed, is_negative), build.number(result_width, 0));
                let is_number = build.is_number(a);
                let beyond = build.select(is_number, limit, zero);
                build.select(fits, integer, beyond)
            }
        };
        let term = if intrinsic.rounds() { self.with_open_nan(term) } else { term };
        self.build.derived(term, operands)
    }
}

impl Builder<'_> {
    pub(super) fn is_number(&mut self, float: TermId) -> TermId {
        self.op(Op::FEq, &[float, float])
    }

    /// The integer part, and whether it fits.
    fn truncate(&mut self, float: TermId, width: u32, signed: bool) -> (TermId, TermId) {
        let (conversion, test) = if signed { (Op::FToS, Op::FFitsS) } else { (Op::FToU, Op::FFitsU) };
        (self.convert(conversion, width, float), self.node(Node::new(test, Sort::BOOL, width as u16, &[float])))
    }

    /// `llvm.is.fpclass`. Each class is a range of bit patterns.
    fn is_in_classes(&mut self, float: TermId, mask: u64) -> TermId {
        let width = self.width(float);
        let (sign, normal) = (1u64 << (width - 1), 1u64 << if width == 32 { 23 } else { 52 });
        let (infinity, magnitude) = (sign - normal, self.against(Op::And, float, sign - 1));
        let quiet = infinity + normal / 2;
        let by_size = [(0, 0), (1, normal - 1), (normal, infinity - 1), (infinity, infinity)];
        let classes = [(magnitude, infinity + 1, quiet - 1), (magnitude, quiet, sign - 1)]
            .into_iter()
            .chain(by_size.iter().rev().map(|&(low, high)| (float, sign + low, sign + high)))
            .chain(by_size.iter().map(|&(low, high)| (float, low, high)));
        classes.zip(0..).filter(|(_, bit)| mask >> bit & 1 == 1).fold(TermId::FALSE, |any, ((term, low, high), _)| {
            let distance = self.against(Op::Sub, term, low);
            let within = self.against(Op::Ule, distance, high - low);
            self.or(any, within)
        })
    }
}
