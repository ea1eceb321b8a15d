//! What a function's attributes allow it to do to memory, and where its pointers may come from.

use crate::ir::{CastOp, ConstantKind, FunctionId, Module, Operand, Operation, Type};

/// Of the memory that arguments point to. Shifted, they stand for the other kinds.
pub(super) const READ: u8 = 1;
pub(super) const WRITE: u8 = 2;
pub(super) const TO_OTHER: u8 = 2;
/// Memory that the module cannot name.
pub(super) const TO_HIDDEN: u8 = 4;
const OF_EVERY_KIND: u8 = 0b10101;
const ANYTHING: u8 = 0b111111;

/// What one pledge leaves allowed.
pub(super) fn allowed_by(pledge: &str) -> u8 {
    let Some(list) = pledge.strip_prefix("memory") else {
        return match pledge {
            "readnone" => 0,
            "readonly" => READ * OF_EVERY_KIND,
            "writeonly" => WRITE * OF_EVERY_KIND,
            "argmemonly" => 0b000011,
            "inaccessiblememonly" => 0b110000,
            "inaccessiblemem_or_argmemonly" => 0b110011,
            _ => ANYTHING,
        };
    };
    list.split(',').fold(0, |allowed, part| {
        let access = u8::from(part.contains("read")) * READ + u8::from(part.contains("write")) * WRITE;
        let kinds = match () {
            () if part.contains("argmem") => 1,
            () if part.contains("inaccessiblemem") => 1 << TO_HIDDEN,
            // `errno` is one of the others, so it may add to what is allowed but not take from it.
            () if part.contains(':') => return allowed | access << TO_OTHER,
            () => OF_EVERY_KIND,
        };
        allowed & !(kinds * (READ | WRITE)) | (kinds * access)
    })
}

pub(super) fn allowed(pledges: &[String]) -> u8 {
    pledges.iter().fold(ANYTHING, |allowed, pledge| allowed & allowed_by(pledge))
}

/// A set of places that a pointer may come from. Below these, each bit is a parameter; the last stands for the rest.
pub(super) type Sources = u64;
pub(super) const LOCAL: Sources = 1 << 61;
/// One that can be written.
pub(super) const GLOBAL: Sources = 1 << 62;
pub(super) const UNKNOWN: Sources = 1 << 63;

pub(super) fn parameter(index: usize) -> Sources {
    if index < 60 { 1 << index } else { 1 << 60 | UNKNOWN }
}

/// Whether the result of an operation points where its operands do.
pub(super) fn passes_on(operation: &Operation) -> bool {
    use Operation::*;
    matches!(operation, GetElementPtr { .. } | Select { .. } | Phi(_) | Freeze(_) | Cast { op: CastOp::Bitcast, .. })
}

pub(super) struct Origins<'a> {
    module: &'a Module,
    /// By register.
    sources: Vec<Sources>,
}

impl<'a> Origins<'a> {
    pub fn of(module: &'a Module, id: FunctionId) -> Self {
        let function = &module.functions[id];
        let mut origins = Self { module, sources: vec![0; function.registers.len()] };
        let mut users = vec![Vec::new(); function.registers.len()];
        let mut pending = Vec::new();
        for (index, register) in function.registers.iter().enumerate() {
            match register.definition.map(|id| &module.instructions[id].operation) {
                _ if module.types[module.types.lane(register.ty)] != Type::Pointer => {}
                None => pending.push((index, parameter(index))),
                Some(Operation::Alloca { .. }) => pending.push((index, LOCAL)),
                Some(operation) if passes_on(operation) => operation.operands().into_iter().for_each(|it| match it {
                    Operand::Register(register) => users[register.index()].push(index),
                    constant => pending.push((index, origins.get(constant))),
                }),
                Some(_) => pending.push((index, UNKNOWN)),
            }
        }
        while let Some((index, more)) = pending.pop() {
            if more & !origins.sources[index] != 0 {
                origins.sources[index] |= more;
                pending.extend(users[index].iter().map(|&user| (user, more)));
            }
        }
        origins
    }

    /// None for what is no pointer, or points to nothing that can change.
    pub fn get(&self, operand: Operand) -> Sources {
        match operand {
            Operand::Register(register) => self.sources[register.index()],
            Operand::Constant(id) => match &self.module.constants[id].kind {
                _ if self.module.types[self.module.types.lane(self.module.constants[id].ty)] != Type::Pointer => 0,
                &ConstantKind::Global(id) if !self.module.globals[id].constant => GLOBAL,
                // The parser limits how deeply constants nest.
                ConstantKind::Expression(operation) if let Operation::GetElementPtr { base, .. } = **operation => {
                    self.get(base)
                }
                ConstantKind::Expression(_) | ConstantKind::Aggregate(_) => UNKNOWN,
                _ => 0,
            },
        }
    }
}
