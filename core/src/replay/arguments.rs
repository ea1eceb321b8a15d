//! The strings of `argv`. The start-up code makes each a local of arbitrary bytes, with a length that is an input too.

use super::contents::{Arbitrary, Cause};
use super::machine::Machine;
use super::memory::{Kind, ObjectId};
use super::names::Names;
use super::source_types::CType;
use super::text::string_literal;
use crate::inputs::InputKey;
use crate::ir::{Operand, Operation, Variable};

/// Stands for a byte that the run never looks at, and so can be anything.
pub(super) const ANY_BYTE: u8 = b'?';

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

impl Machine<'_> {
    /// Whether the start-up code made it, to pass it to the entry function.
    pub fn is_argument(&self, id: ObjectId) -> bool {
        matches!(self.state.memory[id].kind, Kind::Local(function, _) if function == self.program.start)
    }

    /// Whether an arbitrary byte has a value that means something: not so, if it was only left unset and is never read.
    pub fn is_given(&self, source: &Arbitrary, offset: u64) -> bool {
        source.cause != Cause::Uninitialised
            || self.inputs.values.contains_key(&InputKey::Byte { site: source.site, offset })
    }

    /// As far as the run reads it, and at most `longest` bytes. Needs the inputs of a recorded run.
    pub fn spell_argument(&self, id: ObjectId, longest: u64) -> String {
        let object = &self.state.memory[id];
        let byte = |offset| {
            let found = object.contents.read(offset, 1, false, false, self.inputs).ok()?;
            let is_given = found.arbitrary.iter().all(|(source, offset, _)| self.is_given(source, *offset));
            is_given.then(|| found.scalar.bits.low() as u8)
        };
        let mut bytes: Vec<Option<u8>> =
            (0..object.size.min(longest)).map(byte).take_while(|&it| it != Some(0)).collect();
        let is_cut = bytes.len() as u64 == longest && bytes.last().is_some_and(Option::is_some);
        while bytes.pop_if(|last| last.is_none()).is_some() {}
        let bytes: Vec<u8> = bytes.into_iter().map(|byte| byte.unwrap_or(ANY_BYTE)).collect();
        string_literal(&bytes) + if is_cut { "…" } else { "" }
    }
}
