//! The variables and types that the source has for what instructions handle. They are only for showing terms.

use crate::analysis::Program;
use crate::ilr::Reading;
use crate::ir::{
    BinaryOp, ConstantKind, FunctionId, GlobalId, InstructionId, Module, Operand, Operation, Place, RegisterId, Shape,
    SourceType, SourceTypeId, Type, Variable, VariableId,
};
use crate::library::Builtin;
use rustc_hash::FxHashMap;

/// Debug info may have cycles, and a chain of loads any length, so each walk stops after this many steps.
const LONGEST_WALK: usize = 32;
/// A declared function has no debug info, but input functions are named after their types.
const UNSIGNED_INPUTS: [&str; 10] =
    ["unsigned", "uint", "ulong", "ushort", "uchar", "size_t", "u8", "u16", "u32", "u64"];
/// Where clang keeps a function's result until it returns.
pub(super) const RESULT: &str = "retval";

pub(crate) struct SourceTypes<'a> {
    program: &'a Program,
    module: &'a Module,
    /// The variable that lives at the address in a register.
    addresses: FxHashMap<(FunctionId, RegisterId), VariableId>,
    /// The first variable that a register's value is put in.
    holders: FxHashMap<(FunctionId, RegisterId), VariableId>,
    globals: FxHashMap<GlobalId, VariableId>,
}

impl<'a> SourceTypes<'a> {
    pub fn new(program: &'a Program) -> Self {
        let module = &program.module;
        let (mut addresses, mut holders) = (FxHashMap::default(), FxHashMap::default());
        for binding in module.functions.iter().flat_map(|function| &function.bindings).rev() {
            let function = module.instructions[binding.before].function;
            match binding.place {
                Place::Address(Operand::Register(it)) => addresses.insert((function, it), binding.variable),
                Place::Value(Operand::Register(it)) => holders.insert((function, it), binding.variable),
                _ => None,
            };
        }
        for instruction in &module.instructions {
            if let Operation::Store { value: Operand::Register(value), pointer: Operand::Register(pointer), .. } =
                instruction.operation
                && let Some(&variable) = addresses.get(&(instruction.function, pointer))
            {
                holders.entry((instruction.function, value)).or_insert(variable);
            }
        }
        Self { program, module, addresses, holders, globals: module.debug.globals.iter().copied().collect() }
    }

    /// The variable that an operand is the address of.
    pub fn variable_at(&self, function: FunctionId, pointer: Operand) -> Option<&'a Variable> {
        match pointer {
            Operand::Register(register) => {
                Some(&self.module.debug.variables[*self.addresses.get(&(function, register))?])
            }
            Operand::Constant(constant) => match self.module.constants[constant].kind {
                ConstantKind::Global(global) => self.global(global),
                _ => None,
            },
        }
    }

    pub fn global(&self, global: GlobalId) -> Option<&'a Variable> {
        Some(&self.module.debug.variables[*self.globals.get(&global)?])
    }

    /// The variable that takes the input which an instruction makes or stores.
    pub fn holder(&self, id: InstructionId) -> Option<&'a Variable> {
        let instruction = &self.module.instructions[id];
        let call = match &instruction.operation {
            Operation::Call(call) => call,
            Operation::Store { pointer, .. } => return self.variable_at(instruction.function, *pointer),
            _ => return self.variable_at(instruction.function, Operand::Register(instruction.result?)),
        };
        let register = match self.program.builtin(self.module.direct_callee(call.callee)?) {
            Some(&Builtin::Argument(index)) => (self.program.entry, RegisterId(index)),
            _ => (instruction.function, instruction.result?),
        };
        Some(&self.module.debug.variables[*self.holders.get(&register)?]).filter(|it| !it.name.is_empty())
    }

    /// The scalar type of that variable.
    pub fn type_of_input(&self, id: InstructionId) -> Option<&'a SourceType> {
        Some(&self.module.debug.types[self.scalar_in(self.holder(id)?.ty?, 0)?])
    }

    pub fn reading_of_input(&self, id: InstructionId) -> Option<Reading> {
        let held = || self.reading_of_type(self.scalar_in(self.holder(id)?.ty?, 0)?);
        held().or_else(|| self.reading(id))
    }

    /// Of what an instruction gives, stores or compares.
    pub fn reading(&self, id: InstructionId) -> Option<Reading> {
        let instruction = &self.module.instructions[id];
        let function = instruction.function;
        match instruction.operation {
            Operation::Store { pointer, .. } => self.reading_of_type(self.type_at(function, pointer, LONGEST_WALK)?),
            Operation::Return(_) => self.reading_of_type(self.result_of(function)?),
            Operation::Compare { left, right, .. } => {
                self.reading_of_value(function, left).or_else(|| self.reading_of_value(function, right))
            }
            _ => self.reading_of_value(function, Operand::Register(instruction.result?)),
        }
    }

    fn reading_of_value(&self, function: FunctionId, value: Operand) -> Option<Reading> {
        let is_as_written = self.module.functions[function].optnone;
        let by_operation = || match *self.definition(function, value)? {
            // Only C's signed arithmetic may not wrap.
            Operation::Binary { op: BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, flags, .. } if is_as_written => {
                let is_promoted = self.module.types.scalar_width(self.module.type_of(function, value))? >= 32;
                is_promoted.then_some(if flags.nsw { Reading::Signed } else { Reading::Unsigned })
            }
            Operation::Call(ref call) => {
                let callee = &self.module.functions[self.module.direct_callee(call.callee)?];
                let is_named_so = !callee.has_body() && UNSIGNED_INPUTS.iter().any(|it| callee.name.contains(it));
                (is_named_so || call.result_attributes.zeroext).then_some(Reading::Unsigned)
            }
            _ => None,
        };
        match self.type_of(function, value, LONGEST_WALK) {
            Some(ty) => self.reading_of_type(ty),
            None => by_operation(),
        }
    }

    fn reading_of_type(&self, ty: SourceTypeId) -> Option<Reading> {
        match self.plain(ty).shape {
            Shape::Signed | Shape::Character { signed: true } => Some(Reading::Signed),
            Shape::Unsigned | Shape::Character { signed: false } | Shape::Boolean => Some(Reading::Unsigned),
            Shape::Float => Some(Reading::Float),
            _ => None,
        }
    }

    fn definition(&self, function: FunctionId, value: Operand) -> Option<&'a Operation> {
        match value {
            Operand::Register(register) => Some(
                &self.module.instructions[self.module.functions[function].registers[register].definition?].operation,
            ),
            Operand::Constant(constant) => match &self.module.constants[constant].kind {
                ConstantKind::Expression(operation) => Some(operation),
                _ => None,
            },
        }
    }

    fn type_of(&self, function: FunctionId, value: Operand, steps: usize) -> Option<SourceTypeId> {
        let (module, Operand::Register(register)) = (self.module, value) else { return None };
        let own = match self.definition(function, value) {
            Some(&Operation::Load { pointer, .. }) => self.type_at(function, pointer, steps.checked_sub(1)?),
            Some(Operation::Call(call)) => module.direct_callee(call.callee).and_then(|it| self.result_of(it)),
            // Unoptimised arithmetic tells its own type, which need not be that of the variable that takes it.
            Some(Operation::Binary { .. }) if module.functions[function].optnone => return None,
            _ => None,
        };
        own.or_else(|| module.debug.variables[*self.holders.get(&(function, register))?].ty)
    }

    fn result_of(&self, function: FunctionId) -> Option<SourceTypeId> {
        self.module.debug.subprograms[self.module.functions[function].subprogram?].result
    }

    /// Of the scalar that a pointer points to.
    fn type_at(&self, function: FunctionId, mut pointer: Operand, steps: usize) -> Option<SourceTypeId> {
        let (types, mut offset) = (&self.module.types, 0u64);
        for _ in 0..LONGEST_WALK {
            let Some(Operation::GetElementPtr { element, base, indices, .. }) = self.definition(function, pointer)
            else {
                break;
            };
            // All elements of an array have one type, so only fields and steps in bytes count.
            let mut ty = *element;
            for (position, &index) in indices.iter().enumerate() {
                let index = self.module.literal(index).unwrap_or(0);
                let step;
                (ty, step) = match types[ty] {
                    Type::Int(8) => (ty, index),
                    _ if position == 0 => (ty, 0),
                    Type::Struct { .. } => types.member(ty, index),
                    Type::Array { .. } | Type::Vector { .. } => types.member(ty, 0),
                    _ => return None,
                };
                offset = offset.wrapping_add(step);
            }
            pointer = *base;
        }
        let registers = &self.module.functions[function].registers;
        let whole = match self.variable_at(function, pointer) {
            Some(variable) => variable.ty?,
            None if matches!(pointer, Operand::Register(it) if registers[it].name == RESULT) => {
                self.result_of(function)?
            }
            None => match self.plain(self.type_of(function, pointer, steps)?).shape {
                Shape::Pointer(target) => target?,
                _ => return None,
            },
        };
        self.scalar_in(whole, offset)
    }

    /// The type that lies so many bytes into a run of values of another.
    fn scalar_in(&self, mut ty: SourceTypeId, mut offset: u64) -> Option<SourceTypeId> {
        for _ in 0..LONGEST_WALK {
            let plain = self.plain(ty);
            offset = offset.checked_rem(plain.bits / 8).unwrap_or(offset);
            match &plain.shape {
                Shape::Array { element, .. } => ty = *element,
                Shape::Record { union: false, members } => {
                    let member = members.iter().rfind(|member| member.offset_bits / 8 <= offset)?;
                    (ty, offset) = (member.ty, offset - member.offset_bits / 8);
                }
                Shape::Record { .. } => return None,
                _ => return Some(ty),
            }
        }
        None
    }

    /// Looks through typedefs and qualifiers.
    fn plain(&self, ty: SourceTypeId) -> &'a SourceType {
        let types = &self.module.debug.types;
        let target = |id: &SourceTypeId| if let Shape::Alias(target) = types[*id].shape { target } else { None };
        &types[std::iter::successors(Some(ty), target).take(LONGEST_WALK).last().unwrap_or(ty)]
    }
}
