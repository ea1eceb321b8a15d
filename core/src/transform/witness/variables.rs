//! The program's variables: scalars that are only ever loaded and stored by name, so that no pointer can change them.

use crate::analysis::Program;
use crate::ir::{
    CastOp, Constant, ConstantKind, FunctionId, GlobalId, Module, Operand, Operation, RegisterId, Type, TypeId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Variable {
    /// Of the function in question.
    Local(RegisterId),
    Global(GlobalId),
}

pub(super) struct Variables<'a> {
    pub program: &'a Program,
    pub module: &'a Module,
    /// By global.
    is_variable: Vec<bool>,
}

impl<'a> Variables<'a> {
    pub fn of(program: &'a Program) -> Self {
        let module = &program.module;
        let scalars =
            module.globals.iter().map(|it| !it.linkage.may_be_null() && module.types.scalar_width(it.ty).is_some());
        let mut is_variable: Vec<bool> = scalars.collect();
        let mut note_use = |operand, whole_access: Option<TypeId>| {
            if let Some(global) = global_named(module, operand) {
                is_variable[global.index()] &= whole_access == Some(module.globals[global].ty);
            }
        };
        for Constant { kind, .. } in &module.constants {
            match kind {
                ConstantKind::Aggregate(parts) => parts.iter().for_each(|&it| note_use(Operand::Constant(it), None)),
                ConstantKind::Expression(operation) => operation.operands().iter().for_each(|&it| note_use(it, None)),
                _ => {}
            }
        }
        module.globals.iter().filter_map(|it| it.initialiser).for_each(|it| note_use(Operand::Constant(it), None));
        for instruction in &module.instructions {
            match instruction.operation {
                Operation::Load { pointer, volatile: false, .. } => note_use(pointer, Some(instruction.ty)),
                Operation::Store { value, pointer, volatile: false } => {
                    note_use(value, None);
                    note_use(pointer, Some(module.type_of(instruction.function, value)));
                }
                ref operation => operation.operands().iter().for_each(|&it| note_use(it, None)),
            }
        }
        Self { program, module, is_variable }
    }

    /// The variable whose address an operand is.
    pub fn at(&self, function: FunctionId, pointer: Operand) -> Option<Variable> {
        match pointer {
            Operand::Register(local) => {
                self.program.analysis(function).promotable.contains(&local).then_some(Variable::Local(local))
            }
            _ => global_named(self.module, pointer).filter(|it| self.is_variable[it.index()]).map(Variable::Global),
        }
    }

    pub fn type_of(&self, function: FunctionId, variable: Variable) -> TypeId {
        match variable {
            Variable::Global(global) => self.module.globals[global].ty,
            Variable::Local(local) => match self.definition(function, Operand::Register(local)) {
                Some(&Operation::Alloca { element, .. }) => element,
                _ => unreachable!("only allocas are promotable"),
            },
        }
    }

    /// The instruction or constant expression that computes an operand.
    pub fn definition(&self, function: FunctionId, operand: Operand) -> Option<&'a Operation> {
        let module = self.module;
        match operand {
            Operand::Register(register) => {
                module.functions[function].registers[register].definition.map(|id| &module.instructions[id].operation)
            }
            Operand::Constant(constant) => match &module.constants[constant].kind {
                ConstantKind::Expression(operation) => Some(operation),
                _ => None,
            },
        }
    }

    /// The pointer that an address is an offset from. Both point into the same object.
    pub fn root(&self, function: FunctionId, mut pointer: Operand) -> Operand {
        for _ in 0..super::LONGEST_CHAIN {
            let base = |it| self.offset_from(function, it).or_else(|| self.global_returned(it));
            match self.definition(function, pointer).and_then(base) {
                Some(base) => pointer = base,
                None => break,
            }
        }
        pointer
    }

    /// The global whose address is all that a call gives, as with the function behind `errno`.
    fn global_returned(&self, operation: &Operation) -> Option<Operand> {
        let Operation::Call(call) = operation else { return None };
        let callee = self.module.direct_callee(call.callee).filter(|&callee| self.program.builtin(callee).is_none())?;
        let first = self.module.functions[callee].instructions().next()?;
        let Operation::Return(Some(result)) = self.module.instructions[first].operation else { return None };
        global_named(self.module, result).map(|_| result)
    }

    pub fn offset_from(&self, function: FunctionId, operation: &Operation) -> Option<Operand> {
        let (Operation::GetElementPtr { base, .. } | Operation::Cast { op: CastOp::Bitcast, value: base, .. }) =
            *operation
        else {
            return None;
        };
        (self.module.types[self.module.type_of(function, base)] == Type::Pointer).then_some(base)
    }
}

pub(super) fn global_named(module: &Module, operand: Operand) -> Option<GlobalId> {
    let Operand::Constant(constant) = operand else { return None };
    match module.constants[constant].kind {
        ConstantKind::Global(global) => Some(global),
        _ => None,
    }
}
