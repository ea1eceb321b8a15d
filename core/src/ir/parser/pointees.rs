//! Reads the forms in which older IR leaves a type to be told from a typed pointer.

use super::outline::Symbol;
use super::{Kind, Parser, Result};
use crate::ir::{Type, TypeId};

impl Parser<'_> {
    /// The type that a `load` or `getelementptr` works on. Goes on to the pointer, which before LLVM 3.7 came alone.
    pub(super) fn accessed_type(&mut self) -> Result<TypeId> {
        let first = self.token;
        let ty = self.sized_type()?;
        let Some(pointee) = self.types.pointee.filter(|_| !self.at(Kind::Comma)) else {
            return self.expect(Kind::Comma).map(|_| ty);
        };
        self.require_size(pointee, self.since(first))?;
        self.types.are_left_to_pointers = true;
        self.seek(first);
        Ok(pointee)
    }

    /// The result or the whole type of the callee that follows. Before LLVM 3.7 the latter was written as a pointer,
    /// which now would be the result.
    pub(super) fn called_type(&mut self) -> Result<TypeId> {
        let written = self.any_type()?;
        let Some(pointee) = self.types.pointee else { return Ok(written) };
        let Type::Function { result, variadic, .. } = self.module.types[pointee] else { return Ok(written) };
        let callee = self.at(Kind::Global).then(|| self.outline.symbols.get(&self.contents(self.token))).flatten();
        let returns_pointer = match callee {
            _ if result == written => true,
            Some(Symbol::Function(id)) if self.outline.unread_functions.contains(id) => {
                let header = self.text[..self.module.functions[*id].span.start as usize].trim_end();
                header.ends_with('*') || header.ends_with("ptr")
            }
            Some(&Symbol::Function(id)) => self.module.functions[id].result == written,
            _ => !variadic && !self.types.are_left_to_pointers,
        };
        Ok(if returns_pointer { written } else { pointee })
    }

    /// What follows `byval` or `sret`. Before LLVM 9 nothing did, and the type was the one that the value points to.
    pub(super) fn passed_type(&mut self, pointee: Option<TypeId>) -> Result<TypeId> {
        let attribute = self.previous;
        let ty = match pointee {
            Some(pointee) if !self.at(Kind::OpenParen) => self.require_size(pointee, attribute).map(|()| pointee)?,
            _ => self.parenthesised(Self::object_type)?,
        };
        if self.lacks_definition(ty) {
            return self
                .fail(attribute, format!("this needs the size of {}, but a definition is missing", self.spell(ty)));
        }
        Ok(ty)
    }
}
