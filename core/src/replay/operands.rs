//! The values of operands: registers, constants, and the initialisers of globals.

use super::Outcome;
use super::contents::{Cause, Contents, Source};
use super::machine::{Flow, Machine, unsupported};
use super::memory::{Kind, ObjectId};
use super::value::{Provenance, Scalar, Value, leaves};
use crate::inputs::{InputKey, Site};
use crate::ir::{CastOp, ConstantId, ConstantKind, FunctionId, GlobalId, Operand, Operation, Type, TypeId};
use crate::options::{CheckKind, PoisonMode};
use smallvec::{SmallVec, smallvec};

impl Machine<'_> {
    /// `position` is the operand's among those of the current instruction.
    #[inline]
    pub fn operand(&mut self, operand: Operand, position: usize) -> Flow<Value> {
        let known = match operand {
            Operand::Register(register) => &self.state.frame.registers[register.index()],
            Operand::Constant(constant) => match &self.constants[constant.index()] {
                Some(known) => known,
                None => return self.constant(constant, position as u32),
            },
        };
        Ok(if let [scalar] = &known[..] { scalar.clone().into_value() } else { known.clone() })
    }

    #[inline]
    pub fn scalar(&mut self, operand: Operand, position: usize) -> Flow<Scalar> {
        self.operand(operand, position)?.pop().map_or_else(|| unsupported("an operand that has no value"), Ok)
    }

    pub fn leaves(&self, ty: TypeId) -> Flow<SmallVec<[TypeId; 2]>> {
        leaves(&self.module.types, ty).or_else(unsupported)
    }

    pub fn zero(&self, ty: TypeId) -> Flow<Value> {
        let zero = |ty| if self.module.types[ty] == Type::Pointer { Scalar::null() } else { Scalar::plain(0) };
        Ok(self.leaves(ty)?.into_iter().map(zero).collect())
    }

    fn constant(&mut self, whole: ConstantId, position: u32) -> Flow<Value> {
        let module = self.module;
        let mut value = Value::new();
        let mut same_each_time = true;
        let mut pending: SmallVec<[ConstantId; 4]> = smallvec![whole];
        while let Some(id) = pending.pop() {
            let ty = module.constants[id].ty;
            let leaves = self.leaves(ty)?;
            match &module.constants[id].kind {
                ConstantKind::Bits(bits) => value.push(Scalar::plain(bits)),
                ConstantKind::Zero => value.extend(self.zero(ty)?),
                ConstantKind::Bytes(bytes) => value.extend(bytes.iter().map(|&byte| Scalar::plain(u64::from(byte)))),
                ConstantKind::Aggregate(members) => pending.extend(members.iter().rev().copied()),
                kind @ (ConstantKind::Undef | ConstantKind::Poison) => {
                    same_each_time = false;
                    let lasting = &self.program.analysis(self.state.frame.function).lasting_undefs;
                    let (poison, detail) = match kind {
                        ConstantKind::Poison => (self.poison_counts(whole), "the constant `poison` is used"),
                        _ => {
                            let lasts = lasting.contains(&(self.state.frame.at, position as usize));
                            (lasts && self.program.poison == PoisonMode::Deferred, "the constant `undef` is used")
                        }
                    };
                    for ty in leaves {
                        let key = InputKey::Undef { site: self.site(), operand: position, leaf: value.len() as u32 };
                        value.push(self.arbitrary(key, ty, poison, CheckKind::Poison, detail)?);
                    }
                }
                &ConstantKind::Global(id) => {
                    let global = &module.globals[id];
                    value.push(self.symbol(self.global_object(id), global.weak_external, &global.name)?);
                }
                &ConstantKind::Function(id) => {
                    let function = &module.functions[id];
                    value.push(self.symbol(ObjectId(id.0), function.weak_external, &function.name)?);
                }
                ConstantKind::BlockAddress(function, block) => {
                    value.push(self.state.memory.pointer(ObjectId(function.0), u64::from(block.0) + 1));
                }
                // The parser limits how deeply expressions nest.
                ConstantKind::Expression(operation) => {
                    value.extend(self.compute(operation, ty)?);
                    let cached =
                        |operand| matches!(operand, Operand::Constant(id) if self.constants[id.index()].is_some());
                    // What an address finds depends on the objects made so far.
                    same_each_time &= !matches!(**operation, Operation::Cast { op: CastOp::IntToPtr, .. })
                        && operation.operands().into_iter().all(cached);
                }
                ConstantKind::Unsupported(construct) => return unsupported(construct),
            }
        }
        if same_each_time {
            self.constants[whole.index()] = Some(value.clone());
        }
        Ok(value)
    }

    fn symbol(&self, object: ObjectId, weak: bool, name: &str) -> Flow<Scalar> {
        if weak {
            return unsupported(format!("the address of the weak symbol `{name}`"));
        }
        Ok(self.state.memory.pointer(object, 0))
    }

    /// Whether `poison` in this operand of the current instruction is poison, and not just arbitrary.
    fn poison_counts(&self, operand: ConstantId) -> bool {
        use Operation::*;
        self.program.poison == PoisonMode::Deferred
            || match self.instruction().operation {
                Phi(_) | Freeze(_) => false,
                InsertValue { .. } | InsertElement { .. } | ShuffleVector { .. } => {
                    self.module.types.member_count(self.module.constants[operand].ty).is_none()
                }
                _ => true,
            }
    }

    /// A scalar that is poison if it is `faulty` and the check is on, and otherwise an input.
    pub fn arbitrary(
        &mut self,
        key: InputKey,
        ty: TypeId,
        faulty: bool,
        kind: CheckKind,
        detail: &str,
    ) -> Flow<Scalar> {
        let is_fatal = faulty && self.is_on(kind) && !self.options.keep_going;
        let mut scalar = if is_fatal { self.zero(ty)?.remove(0) } else { self.input(key, ty, Provenance::Nowhere) };
        if faulty {
            self.spoil(&mut scalar, kind, || detail.into())?;
        }
        Ok(scalar)
    }

    pub fn global_object(&self, global: GlobalId) -> ObjectId {
        ObjectId::new(self.module.functions.len() + global.index())
    }

    pub fn make_globals(&mut self) {
        let module = self.module;
        for id in (0..module.functions.len()).map(FunctionId::new) {
            let placement = self.placement(Site::Function(id), 1);
            self.state.memory.add(Kind::Function(id), 1, placement);
        }
        let globals = || module.globals.iter().enumerate().map(|(index, global)| (GlobalId::new(index), global));
        for (id, global) in globals() {
            let placement = self.placement(Site::Global(id), global.alignment);
            self.state.memory.add(Kind::Global(id), module.types.allocation_size(global.ty), placement);
        }
        for (id, global) in globals() {
            let object = self.global_object(id);
            match global.initialiser {
                Some(constant) => self.state.memory[object].contents = self.initial_contents(constant),
                None => self.forget(object, Site::Global(id), Cause::External),
            }
        }
    }

    fn initial_contents(&mut self, initialiser: ConstantId) -> Contents {
        let (constants, types) = (&self.module.constants, &self.module.types);
        let size = types.allocation_size(constants[initialiser].ty);
        let mut contents = Contents::filled(size, Source::Repeated(Scalar::plain(0)));
        let mut pending = vec![(initialiser, 0)];
        while let Some((id, offset)) = pending.pop() {
            let ty = constants[id].ty;
            match &constants[id].kind {
                ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {}
                ConstantKind::Bytes(bytes) => {
                    contents.write(offset, bytes.len() as u64, Source::Text(bytes[..].into()))
                }
                ConstantKind::Aggregate(members) if types.lane(ty) == ty => {
                    pending
                        .extend(members.iter().zip(0..).map(|(&id, index)| (id, offset + types.member(ty, index).1)));
                }
                _ => {
                    let written = self.initial_value(id).and_then(|value| {
                        super::access::write(types, &mut contents, offset, ty, &value).or_else(unsupported)
                    });
                    if let Err(outcome) = written {
                        let construct = match *outcome {
                            Outcome::Unsupported(construct) => construct,
                            _ => "an initialiser whose value is undefined".into(),
                        };
                        contents.write(offset, types.store_size(ty), Source::Unsupported(construct.into()));
                    }
                }
            }
        }
        contents
    }

    /// Of a scalar or a vector.
    fn initial_value(&mut self, id: ConstantId) -> Flow<Value> {
        let constants = &self.module.constants;
        let ConstantKind::Aggregate(lanes) = &constants[id].kind else { return self.constant(id, 0) };
        let lane = |&lane: &ConstantId| match constants[lane].kind {
            ConstantKind::Undef | ConstantKind::Poison => Ok(Scalar::plain(0)),
            _ => self.scalar(Operand::Constant(lane), 0),
        };
        lanes.iter().map(lane).collect()
    }
}
