//! The operations that only make a value, whether as an instruction or in a constant.

use super::{Evaluator, float_faults, lanes};
use crate::analysis::uses_of_values::subtracts_pointers;
use crate::ir::{BinaryOp, CastOp, Flags, Operand, Operation, Predicate, Type, TypeId};
use crate::options::{CheckKind, PoisonMode};
use crate::replay::float::{self, Format};
use crate::replay::integer::{self, misfit, wrap_checks};
use crate::replay::number::Number;
use crate::replay::outcome::{Flow, unsupported};
use crate::replay::promises::{Stride, stray_step};
use crate::replay::value::{Provenance, Scalar, Value, repack};
use std::ops::Range;

impl Evaluator<'_, '_> {
    pub fn compute(&mut self, operation: &Operation, ty: TypeId) -> Flow<Value> {
        let types = self.here.types();
        if let Type::Unsupported(_) = types[types.lane(ty)]
            && !matches!(operation, Operation::Unsupported { .. })
        {
            self.here.code.leaves(ty)?;
        }
        match *operation {
            Operation::Binary { op, flags, left, right } => self.binary(op, flags, left, right, ty),
            Operation::FloatNegate { value, .. } => {
                let (value, width) = (self.loose_operand(value, 0)?, self.here.code.width(ty));
                Ok(value.iter().map(|lane| Scalar::derived(float::negate(&lane.bits, width), [lane])).collect())
            }
            Operation::Compare { predicate, flags, left, right } => {
                let (a, b, ty) = (self.operand(left, 0)?, self.operand(right, 1)?, types.lane(self.here.type_of(left)));
                lanes(a.len(), |lane| self.compare(predicate, flags, ty, &a[lane], &b[lane]))
            }
            Operation::FloatCompare { predicate, left, right, .. } => {
                let format = Format::of(types, self.here.type_of(left))?;
                let (a, b) = (self.loose_operand(left, 0)?, self.loose_operand(right, 1)?);
                let compare =
                    |(a, b): (&Scalar, &Scalar)| Scalar::derived(format.compare(predicate, &a.bits, &b.bits), [a, b]);
                Ok(a.iter().zip(&b).map(compare).collect())
            }
            Operation::Cast { op, flags, value } => self.cast(op, flags, value, ty),
            Operation::Select { condition, then, otherwise } => {
                let condition = self.operand(condition, 0)?;
                let (then, otherwise) = (self.operand(then, 1)?, self.operand(otherwise, 2)?);
                lanes(then.len(), |leaf| {
                    let condition = condition.get(leaf).unwrap_or(&condition[0]);
                    let chosen = if condition.bits.is_zero() { &otherwise[leaf] } else { &then[leaf] };
                    Ok(poisoned_by(chosen.clone(), condition))
                })
            }
            Operation::Freeze(value) => {
                let (value, leaves) = (self.operand(value, 0)?, self.here.code.leaves(ty)?);
                lanes(value.len(), |leaf| {
                    if value[leaf].poison.is_none() {
                        return Ok(value[leaf].clone());
                    }
                    let key = self.reads.result_key(self.here, leaf);
                    Ok(self.reads.input(self.here, key, leaves[leaf], Provenance::Nowhere))
                })
            }
            Operation::GetElementPtr { flags, element, base, ref indices } => {
                let count = types.member_count(ty).unwrap_or(1) as usize;
                lanes(count, |lane| self.element_pointer(flags, element, base, indices, lane))
            }
            Operation::ExtractValue { aggregate, ref path } => {
                let value = self.operand(aggregate, 0)?;
                Ok(value[self.leaves_at(self.here.type_of(aggregate), path)?].iter().cloned().collect())
            }
            Operation::InsertValue { aggregate, value, ref path } => {
                let (mut whole, part) = (self.operand(aggregate, 0)?, self.operand(value, 1)?);
                whole[self.leaves_at(ty, path)?].clone_from_slice(&part);
                Ok(whole)
            }
            Operation::ExtractElement { vector, index } => {
                let (vector, index) = (self.operand(vector, 0)?, self.scalar(index, 1)?);
                match vector.get(index.bits.at_most(vector.len() as u64) as usize) {
                    Some(lane) => Ok(poisoned_by(lane.clone(), &index).into_value()),
                    None => self.missing_lane(ty, &index, vector.len()),
                }
            }
            Operation::InsertElement { vector, value, index } => {
                let (mut vector, value, index) =
                    (self.operand(vector, 0)?, self.scalar(value, 1)?, self.scalar(index, 2)?);
                let count = vector.len();
                match vector.get_mut(index.bits.at_most(count as u64) as usize) {
                    Some(lane) => *lane = value,
                    None => return self.missing_lane(ty, &index, count),
                }
                Ok(vector.into_iter().map(|lane| poisoned_by(lane, &index)).collect())
            }
            Operation::ShuffleVector { left, right, ref mask } => {
                let mut both = self.operand(left, 0)?;
                both.extend(self.operand(right, 1)?);
                lanes(mask.len(), |lane| match mask[lane].and_then(|source| both.get(source as usize)) {
                    Some(source) => Ok(source.clone()),
                    None => {
                        let (key, poison) = (
                            self.reads.result_key(self.here, lane),
                            self.here.code.program.poison == PoisonMode::Deferred,
                        );
                        self.arbitrary(key, types.lane(ty), poison, CheckKind::Poison, "a shuffle leaves a lane out")
                    }
                })
            }
            Operation::Unsupported { ref construct, .. } => unsupported(construct),
            _ => unsupported("this instruction in a constant"),
        }
    }

    /// The same for the current instruction, under `uninitialised`.
    pub fn compute_from_written(&mut self, operation: &Operation) -> Flow<Value> {
        let of = |operand| match operand {
            Operand::Register(register) => self.here.frame().registers[register.index()].clone(),
            Operand::Constant(_) => Scalar::plain(self.here.module().literal(operand).unwrap_or(0)).into_value(),
        };
        let values = Vec::from_iter(operation.operands().into_iter().map(of));
        self.judge().check_operands(&values)?;
        let mut result = self.compute(operation, self.here.instruction().ty)?;
        self.judge().pass_on(&values, &mut result);
        Ok(result)
    }

    fn loose_operand(&mut self, operand: Operand, position: usize) -> Flow<Value> {
        let mut value = self.operand(operand, position)?;
        self.loosen(self.here.instruction().fast_math, self.here.type_of(operand), &mut value, position + 1)?;
        Ok(value)
    }

    fn binary(&mut self, op: BinaryOp, flags: Flags, left: Operand, right: Operand, ty: TypeId) -> Flow<Value> {
        let types = self.here.types();
        let (a, b) = (self.loose_operand(left, 0)?, self.loose_operand(right, 1)?);
        let Type::Int(width) = types[types.lane(ty)] else {
            let format = Format::of(types, ty)?;
            return lanes(a.len(), |lane| {
                let (operands, bits) = ([&a[lane], &b[lane]], format.binary(op, &a[lane].bits, &b[lane].bits));
                let mut result =
                    Scalar::derived(self.with_open_nan((bits, format), (&operands, format), lane), operands);
                float_faults::check_binary(self.judge(), op, format, operands, &mut result).map(|()| result)
            });
        };
        let may_not_wrap = self.judge().is_on(CheckKind::UnsignedOverflow)
            && !(flags.nsw || self.here.code.program.unsigned_overflow_instrumented)
            && !(self.here.instruction().instrumentation || self.here.in_library())
            // Not in a constant.
            && matches!(self.here.instruction().operation, Operation::Binary { left: own, .. } if own == left);
        lanes(a.len(), |lane| {
            if may_not_wrap {
                let constant = [left, right].map(|operand| matches!(operand, Operand::Constant(_)));
                integer::check_unsigned(self.judge(), op, width, &a[lane], &b[lane], constant)?;
            }
            if self.checks_pointers() && subtracts_pointers(self.here.module(), self.here.instruction()) {
                self.check_related(&a[lane], &b[lane], "subtracts")?;
            }
            let result = integer::binary(self.judge(), op, flags, width, &a[lane], &b[lane])?;
            // Optimised code may use what it has loaded again.
            if op == BinaryOp::And && self.here.code.program.poison == PoisonMode::Eager {
                self.reads.note_mask(&result);
            }
            Ok(result)
        })
    }

    fn compare(&mut self, predicate: Predicate, flags: Flags, ty: TypeId, a: &Scalar, b: &Scalar) -> Flow<Scalar> {
        use Predicate::*;
        let (memory, width) = (self.memory, self.here.code.width(ty));
        let pointers = self.here.types()[ty] == Type::Pointer;
        let signed = matches!(predicate, Sgt | Sge | Slt | Sle);
        let equal = || if pointers { memory.equal(a, b) } else { a.bits == b.bits };
        let order = || match pointers {
            true => memory.order(a, b, signed),
            false => a.bits.read(width, signed).cmp(&b.bits.read(width, signed)),
        };
        if pointers && !matches!(predicate, Eq | Ne) && self.checks_pointers() {
            self.check_related(a, b, "orders")?;
        }
        let holds = match predicate {
            Eq => equal(),
            Ne => !equal(),
            Ugt | Sgt => order().is_gt(),
            Uge | Sge => order().is_ge(),
            Ult | Slt => order().is_lt(),
            Ule | Sle => order().is_le(),
        };
        let mut result = Scalar::derived(holds, [a, b]);
        if flags.samesign && a.bits.bit(width - 1) != b.bits.bit(width - 1) {
            self.judge().spoil(&mut result, CheckKind::Poison, || {
                let (a, b) = (a.bits.read(width, true), b.bits.read(width, true));
                format!("{a} and {b} differ in sign, but the comparison is `samesign`")
            })?;
        }
        Ok(result)
    }

    fn cast(&mut self, op: CastOp, flags: Flags, operand: Operand, to: TypeId) -> Flow<Value> {
        let types = self.here.types();
        let (value, from) = (self.loose_operand(operand, 0)?, self.here.type_of(operand));
        if op != CastOp::Bitcast {
            return lanes(value.len(), |lane| self.convert(op, flags, &value[lane], lane, from, types.lane(to)));
        }
        let count = types.member_count(to).unwrap_or(1) as usize;
        if types[types.lane(to)] == Type::Pointer || value.len() == 1 && count == 1 {
            return Ok(value);
        }
        Ok(repack(&value, self.here.code.width(from), count, self.here.code.width(to), types.big_endian()))
    }

    fn convert(
        &mut self,
        op: CastOp,
        flags: Flags,
        value: &Scalar,
        lane: usize,
        from: TypeId,
        to: TypeId,
    ) -> Flow<Scalar> {
        use CastOp::*;
        let types = self.here.types();
        let (from_width, width) = (self.here.code.width(from), self.here.code.width(to));
        let signed = matches!(op, SExt | SiToFp | FpToSi);
        let bits = match op {
            Trunc | ZExt | SExt | PtrToInt | IntToPtr | Bitcast => value.bits.read(from_width, signed).wrap(width),
            FpTrunc | FpExt => {
                let (from, to) = (Format::of(types, from)?, Format::of(types, to)?);
                self.with_open_nan((to.encode(from.decode(&value.bits)), to), (&[value], from), lane)
            }
            UiToFp | SiToFp => Format::of(types, to)?.nearest(&value.bits.read(from_width, signed)),
            FpToUi | FpToSi => {
                let format = Format::of(types, from)?;
                match format.truncate(&value.bits).filter(|integer| integer.fits(width, signed)) {
                    Some(integer) => integer.wrap(width),
                    None => {
                        let (key, detail) =
                            (self.reads.result_key(self.here, lane), misfit(format.spell(&value.bits), width, signed));
                        return Ok(poisoned_by(
                            self.arbitrary(key, to, true, CheckKind::FloatConversion, &detail)?,
                            value,
                        ));
                    }
                }
            }
        };
        let mut result = Scalar { read: value.read, ..Scalar::derived(bits, [value]) };
        if matches!(op, FpTrunc | UiToFp | SiToFp) {
            let source = (op == FpTrunc).then(|| Format::of(types, from)).transpose()?;
            let operands = Vec::from_iter(source.map(|format| format.decode(&value.bits)));
            let what = || source.map_or(value.bits.read(from_width, signed).to_string(), |it| it.spell(&value.bits));
            let describe = || format!("converting {} to `{}`", what(), types.spell(to));
            float_faults::check_result(self.judge(), Format::of(types, to)?, &operands, &mut result, &describe)?;
        }
        if matches!(op, PtrToInt | IntToPtr) && from_width == width {
            result.provenance = value.provenance;
        }
        for signed in wrap_checks(flags) {
            let exact = value.bits.read(from_width, signed);
            if !exact.fits(width, signed) {
                self.judge().spoil_by_wrapping(&mut result, signed, &|| misfit(&exact, width, signed))?;
            }
        }
        if flags.nneg && value.bits.bit(from_width - 1) {
            let detail = || format!("{} is negative, but the conversion is `nneg`", value.bits.read(from_width, true));
            self.judge().spoil(&mut result, CheckKind::Poison, detail)?;
        }
        Ok(if op == IntToPtr { self.memory.resolve(result) } else { result })
    }

    /// A scalar stands for every lane.
    fn lane(&mut self, operand: Operand, position: usize, lane: usize) -> Flow<Scalar> {
        let mut value = self.operand(operand, position)?;
        Ok(value.swap_remove(if value.len() == 1 { 0 } else { lane }))
    }

    fn element_pointer(
        &mut self,
        flags: Flags,
        mut ty: TypeId,
        base: Operand,
        indices: &[Operand],
        lane: usize,
    ) -> Flow<Scalar> {
        let types = self.here.types();
        self.here.code.require_modelled(ty)?;
        let mut pointer = self.lane(base, 0, lane)?;
        let mut strides = smallvec::SmallVec::<[Stride; 4]>::new();
        for (position, &operand) in indices.iter().enumerate() {
            let (written, width) =
                (self.lane(operand, position + 1, lane)?, self.here.code.width(self.here.type_of(operand)));
            let mut index = written.bits.read(width, true);
            let size = match types[ty] {
                _ if position == 0 => types.allocation_size(ty),
                Type::Array { element, .. } | Type::Vector { element, .. } => {
                    types.member(std::mem::replace(&mut ty, element), 1).1
                }
                _ => {
                    let (field, offset) = types.member(ty, index.low());
                    (ty, index) = (field, offset.into());
                    1
                }
            };
            strides.push(Stride { index, width, size });
            pointer.poison = pointer.poison.or(written.poison);
        }
        if self.checks_pointers() {
            self.check_move(&pointer, &strides)?;
        }
        if self.here.code.program.poison == PoisonMode::Deferred
            && let Some(detail) = stray_step(self.here.code, self.memory, &pointer, &strides, flags)
        {
            self.judge().spoil(&mut pointer, CheckKind::Poison, || detail)?;
        }
        let advance = |address: u64, it: &Stride| address.wrapping_add(it.index.low().wrapping_mul(it.size));
        let address = strides.iter().fold(pointer.bits.low(), advance);
        Ok(Scalar { bits: Number::from(address).wrap(types.pointer_width()), read: None, ..pointer })
    }

    /// Which leaves of an aggregate belong to one member.
    fn leaves_at(&self, mut ty: TypeId, path: &[u32]) -> Flow<Range<usize>> {
        let types = self.here.types();
        let mut start = 0;
        for &index in path {
            for earlier in 0..index {
                start += self.here.code.leaves(types.member(ty, earlier.into()).0)?.len();
            }
            ty = types.member(ty, index.into()).0;
        }
        Ok(start..start + self.here.code.leaves(ty)?.len())
    }

    fn missing_lane(&mut self, ty: TypeId, index: &Scalar, count: usize) -> Flow<Value> {
        let detail = format!("a vector of {count} lanes has no lane {}", index.bits);
        let leaves = self.here.code.leaves(ty)?;
        lanes(leaves.len(), |leaf| {
            let key = self.reads.result_key(self.here, leaf);
            Ok(poisoned_by(self.arbitrary(key, leaves[leaf], true, CheckKind::Poison, &detail)?, index))
        })
    }
}

fn poisoned_by(scalar: Scalar, cause: &Scalar) -> Scalar {
    Scalar { poison: cause.poison.clone().or(scalar.poison), ..scalar }
}
