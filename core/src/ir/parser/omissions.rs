//! Stands in for what was cut from the text before it was pasted: metadata, the definitions of types, and globals.
//!
//! What only describes the program is done without. What would decide a verdict becomes something that is not modelled.

use super::outline::Symbol;
use super::{Author, Kind, Parser, Result, Token};
use crate::ir::{ConstantKind, Instruction, Operand, Operation, Type, TypeId};

/// How compilers name data of their own.
const DATA_PREFIXES: &str = ".str str. alloc_ anon. __const. __func__. __PRETTY_FUNCTION__. __anon_";

impl Parser<'_> {
    pub(super) fn is_cut(&self, reference: Token) -> bool {
        let is_defined =
            || self.bare(reference).parse().is_ok_and(|number| self.outline.metadata.get(number).is_some());
        reference.kind == Kind::MetadataNumber && !is_defined()
    }

    /// Debug info is read only if none of its nodes lacks a part.
    pub(super) fn has_debug_node(&self, reference: Token) -> bool {
        !self.outline.ignores_debug_info && !self.is_cut(reference)
    }

    /// The instruction has metadata with this name that made a promise, and nothing says which.
    pub(super) fn do_without_promise(&self, name: &str, instruction: &mut Instruction) {
        // It is needed where it may narrow an input. Elsewhere it only says what the program has brought about.
        let is_needed = match &instruction.operation {
            &Operation::Load { pointer, .. } => !self.is_own_memory(pointer),
            call => !self.module.callee_name(call).starts_with("llvm."),
        };
        if is_needed {
            let (construct, operands) =
                (format!("`!{name}` metadata that has been cut"), instruction.operation.operands());
            instruction.operation = Operation::Unsupported { construct, operands: operands.into_vec() };
        }
    }

    fn is_own_memory(&self, mut pointer: Operand) -> bool {
        // In dead code the chain may be a circle.
        for _ in 0..16 {
            let operation = match pointer {
                Operand::Register(register) => match self.body.registers[register].definition {
                    Some(definition) => &self.module.instructions[definition].operation,
                    None => return false,
                },
                Operand::Constant(constant) => match &self.module.constants[constant].kind {
                    ConstantKind::Expression(operation) => operation,
                    &ConstantKind::Global(global) => return self.module.globals[global].initialiser.is_some(),
                    _ => return false,
                },
            };
            match *operation {
                Operation::GetElementPtr { base, .. } => pointer = base,
                _ => return matches!(operation, Operation::Alloca { .. }),
            }
        }
        false
    }

    /// For a name that has no definition: a type with no size, which may stand wherever a struct does.
    pub(super) fn missing_type(&mut self, name: Token) -> Result<TypeId> {
        if self.author == Author::Library || self.is_local(name) {
            return self.fail(name.span, format!("expected a type, but no type is named {}", self.quote(name.span)));
        }
        let ty = self.unsized_type(self.slice(name.span));
        self.types.missing.insert(ty);
        Ok(ty)
    }

    /// Whether the type, or a part of it, has no definition.
    pub(super) fn lacks_definition(&self, ty: TypeId) -> bool {
        self.module.types.unsupported_part(ty).is_some_and(|part| self.types.missing.contains(&part))
    }

    /// That of an external variable whose address can be passed on, but whose bytes cannot be touched.
    pub(super) fn type_of_unknown_size(&mut self) -> Result<TypeId> {
        let element = self.intern(Type::Int(8))?;
        self.intern(Type::Array { length: 0, element })
    }

    /// The address of a symbol that is not declared. It may be a function, an alias or null, unless its name says not.
    pub(super) fn missing_symbol(&mut self, name: Token) -> Result<ConstantKind> {
        let key = self.contents(name);
        if self.author == Author::Library {
            return self.fail(name.span, format!("{} is not declared", self.quote(name.span)));
        }
        if DATA_PREFIXES.split(' ').any(|prefix| key.starts_with(prefix)) {
            self.reserve_symbol(name, "global")?;
            if let Symbol::Global(global) = self.outline.symbols[&key] {
                self.module.globals[global].ty = self.type_of_unknown_size()?;
                return Ok(ConstantKind::Global(global));
            }
        }
        Ok(ConstantKind::Unsupported(format!("{}, which is not declared", self.quote(name.span))))
    }
}
