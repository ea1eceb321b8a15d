//! A function's body, with the users of each register and what they do with an address.

use super::source::Position;
use crate::arrange::Arrange;
use crate::ir::*;

pub(super) struct Body<'a> {
    pub module: &'a Module,
    pub id: FunctionId,
    pub function: &'a Function,
    users: Vec<Vec<InstructionId>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Use {
    Read,
    Write,
    /// The address goes where it cannot be followed.
    Escape,
    LifetimeMarker,
}

impl<'a> Body<'a> {
    pub fn all(module: &'a Module) -> Vec<Self> {
        let body = |(index, function): (usize, &'a Function)| {
            let mut users = vec![Vec::new(); function.registers.len()];
            for id in function.instructions() {
                for operand in module.instructions[id].operation.operands() {
                    if let Operand::Register(register) = operand {
                        users[register.index()].push(id);
                    }
                }
            }
            Self { module, id: FunctionId::new(index), function, users }
        };
        module.functions.iter().enumerate().filter(|(_, function)| function.has_body()).map(body).collect()
    }

    pub fn instructions(&self) -> impl Iterator<Item = (InstructionId, &'a Instruction)> + use<'a> {
        let module = self.module;
        self.function.instructions().map(|id| (id, &module.instructions[id]))
    }

    pub fn name(&self, register: RegisterId) -> &'a str {
        &self.function.registers[register].name
    }

    pub fn users(&self, register: RegisterId) -> &[InstructionId] {
        &self.users[register.index()]
    }

    /// The register that an operand is, and the operation that makes it.
    pub fn definition(&self, operand: Operand) -> Option<(RegisterId, &'a Operation)> {
        let Operand::Register(register) = operand else { return None };
        Some((register, &self.module.instructions[self.function.registers[register].definition?].operation))
    }

    /// The type of a local of fixed size: an `alloca`, or a parameter that is the callee's copy.
    pub fn local_type(&self, register: RegisterId) -> Option<TypeId> {
        match self.definition(Operand::Register(register)) {
            Some((_, &Operation::Alloca { element, count: None, .. })) => Some(element),
            _ => self.function.parameters.get(register.index())?.byval,
        }
    }

    /// The variables that live in memory, each with its address.
    pub fn declarations(&self) -> impl Iterator<Item = (RegisterId, &'a DebugBinding)> + use<'a> {
        self.function.bindings.iter().filter_map(|binding| match binding.place {
            Place::Address(Operand::Register(register)) => Some((register, binding)),
            _ => None,
        })
    }

    /// What is done with an address and with those computed from it, in the order of the text.
    pub fn uses(&self, root: RegisterId) -> Vec<(InstructionId, Use)> {
        let (mut addresses, mut uses, mut next) = (vec![root], Vec::new(), 0);
        while let Some(&address) = addresses.get(next) {
            next += 1;
            for &id in self.users(address) {
                let instruction = &self.module.instructions[id];
                match self.use_by(&instruction.operation, Operand::Register(address)) {
                    Some(kind) => uses.push((id, kind)),
                    None if matches!(instruction.operation, Operation::Phi(_)) => {
                        addresses.extend(instruction.result.filter(|it| !addresses.contains(it)));
                    }
                    None => addresses.extend(instruction.result),
                }
            }
        }
        uses.arrange_by_key(|&(id, _)| id);
        uses
    }

    /// `None` if it only computes another address.
    fn use_by(&self, operation: &Operation, address: Operand) -> Option<Use> {
        Some(match operation {
            Operation::GetElementPtr { .. }
            | Operation::Cast { op: CastOp::Bitcast, .. }
            | Operation::Phi(_)
            | Operation::Select { .. } => return None,
            Operation::Load { .. } | Operation::Compare { .. } => Use::Read,
            Operation::Store { value, .. } if *value != address => Use::Write,
            Operation::Call(call) => {
                let callee = self.module.callee_name(operation);
                let mut passed = call.arguments.iter().filter(|(value, _)| *value == address);
                match () {
                    () if callee.starts_with("llvm.lifetime.") => Use::LifetimeMarker,
                    () if callee.starts_with("llvm.mem") && call.arguments[0].0 == address => Use::Write,
                    () if passed.clone().any(|(_, attributes)| attributes.sret.is_some()) => Use::Write,
                    () if callee.starts_with("llvm.mem") || passed.all(|(_, it)| it.byval.is_some()) => Use::Read,
                    () => Use::Escape,
                }
            }
            _ => Use::Escape,
        })
    }
}

/// The file of a location, and the position in it.
pub(super) fn place(module: &Module, location: Option<LocationId>) -> Option<(&str, Position)> {
    let location = Some(&module.debug.locations[location?]).filter(|location| location.line > 0)?;
    Some((&module.debug.file_of(location).name, (location.line, location.column)))
}
