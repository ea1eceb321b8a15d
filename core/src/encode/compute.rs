//! The operations that only make a value, whether as an instruction or in a constant.

use super::value::{Scalar, Value, lane_count, leaf_types};
use super::{Encoder, Flow};
use crate::ilr::{Op, TermId};
use crate::ir::{CastOp, Flags, Operation, Predicate, Type, TypeId};
use crate::memory::ObjectId;
use crate::options::{CheckKind, PoisonMode};

impl Encoder<'_> {
    /// Builds a value lane by lane.
    pub fn lanes(&mut self, count: usize, mut lane: impl FnMut(&mut Self, usize) -> Flow<Scalar>) -> Flow<Value> {
        if count == 1 { lane(self, 0).map(Value::One) } else { (0..count).map(|index| lane(self, index)).collect() }
    }

    pub fn refuse_fast_math(&mut self, flags: Flags) -> Flow {
        if flags.fast_math { self.unsupported("fast-math flags") } else { Ok(()) }
    }

    pub fn compute(&mut self, operation: &Operation, ty: TypeId) -> Flow<Value> {
        let types = &self.module.types;
        if let Operation::Unsupported { construct, .. } = operation {
            return self.unsupported(construct);
        }
        let operands = operation.operands();
        let values = operands.iter().enumerate().map(|(position, &operand)| self.operand(operand, position));
        let values: smallvec::SmallVec<[Value; 3]> = values.collect::<Flow<_>>()?;
        let from = operands.first().map_or(ty, |&operand| self.type_of(operand));
        match (operation, &values[..]) {
            (&Operation::Binary { op, flags, left, right }, [a, b]) => self.lanes(a.len(), |this, lane| {
                if !matches!(types[types.lane(ty)], Type::Int(_)) {
                    return this.float_binary(op, flags, ty, a[lane], b[lane]);
                }
                if std::ptr::eq(operation, &this.instruction().operation) {
                    this.check_unsigned(op, flags, [(left, a[lane].term), (right, b[lane].term)])?;
                }
                this.integer_binary(op, flags, a[lane], b[lane])
            }),
            (&Operation::FloatNegate { flags, .. }, [a]) => {
                self.lanes(a.len(), |this, lane| this.negate(flags, a[lane]))
            }
            (&Operation::Compare { predicate, flags, .. }, [a, b]) => {
                self.lanes(a.len(), |this, lane| this.compare(predicate, flags, a[lane], b[lane]))
            }
            (&Operation::FloatCompare { predicate, flags, .. }, [a, b]) => {
                self.lanes(a.len(), |this, lane| this.float_compare(predicate, flags, from, a[lane], b[lane]))
            }
            (Operation::Cast { op: CastOp::Bitcast, .. }, [a]) => {
                self.sensitivity.sees_float_signs |= matches!(types[types.lane(from)], Type::Float(_));
                Ok(match lane_count(types, ty) {
                    count if types[types.lane(ty)] == Type::Pointer || count == 1 && a.len() == 1 => a.clone(),
                    count => self.build.repack(a, count, self.width(ty), types.big_endian()),
                })
            }
            (&Operation::Cast { op, flags, .. }, [a]) => {
                self.refuse_fast_math(flags)?;
                self.lanes(a.len(), |this, lane| this.convert(op, flags, a[lane], lane, from, types.lane(ty)))
            }
            (Operation::Select { .. }, [conditions, then, otherwise]) => self.lanes(then.len(), |this, leaf| {
                let condition = conditions.get(leaf).unwrap_or(&conditions[0]);
                let chosen = this.choose(condition.term, then[leaf], otherwise[leaf]);
                Ok(this.poisoned_by(chosen, condition))
            }),
            (Operation::Freeze(_), [value]) => {
                let leaves = leaf_types(types, ty);
                self.lanes(value.len(), |this, leaf| Ok(this.freeze(value[leaf], leaf, leaves[leaf])))
            }
            (Operation::GetElementPtr { .. }, _) if types[ty] != Type::Pointer => {
                self.unsupported("vectors of pointers in `getelementptr`")
            }
            (&Operation::GetElementPtr { flags, element, .. }, [base, indices @ ..]) => {
                self.element_pointer(flags, element, base[0], indices).map(Value::One)
            }
            (Operation::ExtractValue { path, .. }, [whole]) => {
                Ok(whole[self.leaves_at(from, path)].iter().copied().collect())
            }
            (Operation::InsertValue { path, .. }, [whole, part]) => {
                let mut leaves = whole.to_vec();
                leaves[self.leaves_at(from, path)].copy_from_slice(part);
                Ok(leaves.into_iter().collect())
            }
            (Operation::ExtractElement { .. }, [vector, index]) => {
                let chosen = (1..vector.len()).fold(vector[0], |others, lane| {
                    let is_lane = self.is_lane(Op::Eq, index[0].term, lane);
                    self.choose(is_lane, vector[lane], others)
                });
                self.within_vector(chosen, 0, ty, index[0], vector.len()).map(Value::One)
            }
            (Operation::InsertElement { .. }, [vector, value, index]) => self.lanes(vector.len(), |this, lane| {
                let is_lane = this.is_lane(Op::Eq, index[0].term, lane);
                let chosen = this.choose(is_lane, value[0], vector[lane]);
                this.within_vector(chosen, lane, types.lane(ty), index[0], vector.len())
            }),
            (Operation::ShuffleVector { mask, .. }, [a, b]) => self.lanes(mask.len(), |this, lane| {
                match mask[lane].and_then(|source| a.iter().chain(b.iter()).nth(source as usize)) {
                    Some(&source) => Ok(source),
                    None => {
                        this.sensitivity.poison = true;
                        this.undefined(
                            this.result_key(lane),
                            types.lane(ty),
                            this.program.poison == PoisonMode::Deferred,
                        )
                    }
                }
            }),
            _ => self.unsupported("this instruction in a constant"),
        }
    }

    fn poisoned_by(&mut self, scalar: Scalar, cause: &Scalar) -> Scalar {
        Scalar { poison: self.build.or(scalar.poison, cause.poison), ..scalar }
    }

    fn freeze(&mut self, scalar: Scalar, leaf: usize, ty: TypeId) -> Scalar {
        if scalar.poison == TermId::FALSE {
            return scalar;
        }
        let arbitrary = self.input(self.result_key(leaf), ty, ObjectId::NOWHERE, "frozen");
        self.choose(scalar.poison, arbitrary, Scalar { poison: TermId::FALSE, ..scalar })
    }

    /// Compares an index with a lane's number, which may not fit the index's type.
    fn is_lane(&mut self, comparison: Op, index: TermId, lane: usize) -> TermId {
        let index = self.build.resize(index, self.build.width(index).max(32), false);
        let holds = self.build.against(comparison, index, lane as u64);
        self.build.decided(holds).map_or(holds, |holds| self.build.number(1, holds.into()))
    }

    fn within_vector(&mut self, usual: Scalar, leaf: usize, ty: TypeId, index: Scalar, count: usize) -> Flow<Scalar> {
        let result = match self.is_lane(Op::Uge, index.term, count) {
            TermId::FALSE => usual,
            outside => self.unless(outside, CheckKind::Poison, self.result_key(leaf), ty, usual)?,
        };
        Ok(self.poisoned_by(result, &index))
    }

    fn compare(&mut self, predicate: Predicate, flags: Flags, a: Scalar, b: Scalar) -> Flow<Scalar> {
        use Predicate::*;
        let are_pointers = self.build.width(a.term) == 0;
        let holds = if are_pointers {
            let signed = matches!(predicate, Sgt | Sge | Slt | Sle).into();
            let relation = match predicate {
                Eq | Ne => self.same_place(a.term, b.term),
                Ult | Slt | Uge | Sge => self.build.with_parameter(Op::Below, signed, &[a.term, b.term]),
                Ugt | Sgt | Ule | Sle => self.build.with_parameter(Op::Below, signed, &[b.term, a.term]),
            };
            if matches!(predicate, Ne | Uge | Sge | Ule | Sle) { self.build.not(relation) } else { relation }
        } else {
            let op = match predicate {
                Eq => Op::Eq,
                Ne => Op::Ne,
                Ugt => Op::Ugt,
                Uge => Op::Uge,
                Ult => Op::Ult,
                Ule => Op::Ule,
                Sgt => Op::Sgt,
                Sge => Op::Sge,
                Slt => Op::Slt,
                Sle => Op::Sle,
            };
            self.build.op(op, &[a.term, b.term])
        };
        let mut result = self.build.derived(holds, [&a, &b]);
        if flags.samesign {
            self.spoil(&mut result, CheckKind::Poison, |this| {
                let bits = [a.term, b.term].map(|term| if are_pointers { this.address_of(term) } else { term });
                let signs = bits.map(|term| this.build.sign(term));
                this.build.op(Op::Xor, &signs)
            })?;
        }
        Ok(result)
    }

    fn convert(
        &mut self,
        op: CastOp,
        flags: Flags,
        value: Scalar,
        lane: usize,
        from: TypeId,
        to: TypeId,
    ) -> Flow<Scalar> {
        let (from_width, width) = (self.width(from), self.width(to));
        let term = match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => self.build.resize(value.term, width, op == CastOp::SExt),
            CastOp::PtrToInt => {
                let address = self.address_of(value.term);
                let origin = (from_width == width).then_some(value.term);
                return Ok(Scalar { term: self.build.resize(address, width, false), origin, ..value });
            }
            CastOp::IntToPtr => {
                let address = self.build.resize(value.term, width, false);
                self.pointer_from(address, value.origin.filter(|_| from_width == width))
            }
            CastOp::FpToUi | CastOp::FpToSi => {
                return self.float_to_integer(op == CastOp::FpToSi, value, lane, from, to);
            }
            _ => self.convert_to_float(op, value.term, from, to)?,
        };
        let mut result = self.build.derived(term, [&value]);
        for (promised, signed, kind) in
            [(flags.nsw, true, CheckKind::SignedOverflow), (flags.nuw, false, CheckKind::Poison)]
        {
            if promised {
                self.spoil(&mut result, kind, |this| {
                    let restored = this.build.resize(term, from_width, signed);
                    this.build.op(Op::Ne, &[restored, value.term])
                })?;
            }
        }
        if flags.nneg {
            self.spoil(&mut result, CheckKind::Poison, |this| this.build.against(Op::Slt, value.term, 0))?;
        }
        Ok(result)
    }

    fn element_pointer(&mut self, flags: Flags, mut ty: TypeId, base: Scalar, indices: &[Value]) -> Flow<Scalar> {
        let types = &self.module.types;
        if let Type::Unsupported(_) = types[ty] {
            return self.unsupported(format!("a value of type `{}`", types.spell(ty)));
        }
        let (mut pointer, mut fixed, mut steps) = (base, 0u64, smallvec::SmallVec::<[_; 4]>::new());
        for (position, index) in indices.iter().map(|index| index[0]).enumerate() {
            pointer = self.poisoned_by(pointer, &index);
            let stride;
            (ty, stride) = match types[ty] {
                _ if position == 0 => (ty, types.allocation_size(ty)),
                Type::Array { .. } | Type::Vector { .. } => types.member(ty, 1),
                _ => {
                    let field = self.build.known(index.term).expect("the parser demands a constant for a field");
                    let (member, offset) = types.member(ty, field);
                    (ty, fixed) = (member, fixed.wrapping_add(offset));
                    steps.push((self.offset(offset), 1));
                    continue;
                }
            };
            steps.push((index.term, stride));
            match self.build.rewriter.terms.value(index.term).filter(|word| word.width() <= 64) {
                Some(word) => {
                    let count = i64::try_from(word.signed()).expect("it has at most 64 bits");
                    fixed = fixed.wrapping_add((count as u64).wrapping_mul(stride));
                }
                None => {
                    let count = self.build.resize(index.term, types.pointer_width(), true);
                    let distance = if stride == 1 { count } else { self.build.against(Op::Mul, count, stride) };
                    pointer.term = self.build.op(Op::Advance, &[pointer.term, distance]);
                }
            }
        }
        self.sensitivity.poison |= flags.nsw || flags.nuw;
        if (flags.nsw || flags.nuw) && self.program.poison == PoisonMode::Deferred {
            self.spoil(&mut pointer, CheckKind::Poison, |this| this.strays(base.term, &steps, flags))?;
        }
        Ok(Scalar { term: self.advance(pointer.term, fixed), ..pointer })
    }

    /// Which leaves of an aggregate belong to one member.
    fn leaves_at(&self, mut ty: TypeId, path: &[u32]) -> std::ops::Range<usize> {
        let (types, mut start) = (&self.module.types, 0);
        for index in path.iter().map(|&index| u64::from(index)) {
            start += (0..index).map(|earlier| leaf_types(types, types.member(ty, earlier).0).len()).sum::<usize>();
            ty = types.member(ty, index).0;
        }
        start..start + leaf_types(types, ty).len()
    }
}
