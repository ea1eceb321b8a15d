//! The strings of `argv`. The start-up code makes each a local of arbitrary bytes, with a length that is an input too.

use super::Names;
use crate::ir::{FunctionId, Operand, Operation, RegisterId, Variable};
use crate::replay::memory::Kind;
use crate::replay::source_types::CType;

impl<'a> Names<'a> {
    /// Which element of `argv` points to the object.
    pub fn argument_number(&self, kind: &Kind) -> Option<u64> {
        let &Kind::Local(function, register) = kind else { return None };
        let function = Some(&self.module.functions[function]).filter(|function| function.library)?;
        function.registers[register].name.strip_prefix("argv.")?.parse().ok()
    }

    /// Whether the object is what `argv` points to: the array that the start-up code ends with a null pointer.
    pub fn is_argument_vector(&self, kind: &Kind) -> bool {
        let &Kind::Local(function, register) = kind else { return false };
        let function = &self.module.functions[function];
        let end = function.library.then(|| function.registers.iter().find(|it| it.name == "argv.end")).flatten();
        let end = end.and_then(|end| end.definition).map(|id| &self.module.instructions[id].operation);
        matches!(end, Some(Operation::GetElementPtr { base, .. }) if *base == Operand::Register(register))
    }

    /// The second parameter of `main`.
    fn argv(&self) -> Option<&'a Variable> {
        let debug = &self.module.debug;
        let in_main =
            |it: &Variable| it.scope.is_some_and(|it| debug.subprograms[debug.scopes[it].subprogram].name == "main");
        debug.variables.iter().find(|variable| variable.argument == Some(2) && in_main(variable))
    }

    pub fn argument_name(&self, number: u64) -> String {
        format!("{}[{number}]", self.argv().map_or("argv", |argv| &argv.name))
    }

    /// For the block that a pointer argument of a pair starts with, the function and the parameter that it is passed as.
    pub fn passed_as(&self, kind: &Kind) -> Option<(FunctionId, RegisterId)> {
        let &Kind::Local(function, register) = kind else { return None };
        let (module, function) = (self.module, Some(&self.module.functions[function]).filter(|it| it.library)?);
        let is_made_by_call =
            matches!(module.instructions[function.registers[register].definition?].operation, Operation::Call(_));
        function.instructions().filter(|_| is_made_by_call).find_map(|id| {
            let Operation::Call(call) = &module.instructions[id].operation else { return None };
            let position = call.arguments.iter().position(|it| it.0 == Operand::Register(register))?;
            Some((self.callee(id).filter(|&it| !module.functions[it].library)?, RegisterId::new(position)))
        })
    }

    /// That of the elements, for `argv` and its strings.
    pub fn argument_type(&self, kind: &Kind) -> Option<CType> {
        let pointee = |ty: CType| ty.pointee(&self.module.debug).map(CType::from);
        let string = || pointee(self.argv()?.ty?.into());
        match self.argument_number(kind) {
            Some(_) => pointee(string()?),
            None => self.is_argument_vector(kind).then(string)?,
        }
    }
}
