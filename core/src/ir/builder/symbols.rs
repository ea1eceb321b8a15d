//! Adds variables and functions.

use super::{Builder, Draft};
use crate::ir::{Attributes, Function, FunctionId, Global, GlobalId, Linkage, Operand, Register, TypeId};

impl Builder<'_> {
    /// A variable with arbitrary contents. There is one for each name, and it is never one of the old module's.
    pub fn external_variable(&mut self, name: &str, ty: TypeId) -> GlobalId {
        let (first, span) = (self.old.globals.len(), self.current_span());
        let globals = &mut self.module.globals;
        GlobalId::new((first..globals.len()).find(|&index| globals[index].name == name).unwrap_or_else(|| {
            globals.push(Global {
                name: name.into(),
                ty,
                initialiser: None,
                constant: false,
                linkage: Linkage::External,
                thread_local: false,
                alignment: self.module.types.alignment(ty),
                library: false,
                span,
            });
            globals.len() - 1
        }))
    }

    /// A variable of the module's own, which starts as this constant.
    pub fn variable(&mut self, name: &str, initialiser: Operand, is_constant: bool) -> GlobalId {
        let Operand::Constant(initialiser) = initialiser else { panic!("a constant is needed") };
        let id = self.external_variable(name, self.module.constants[initialiser].ty);
        let global = &mut self.module.globals[id];
        global.linkage = if is_constant { Linkage::Private } else { Linkage::Internal };
        (global.initialiser, global.constant) = (Some(initialiser), is_constant);
        id
    }

    /// A function with no body so far. There is one for each name, and it is never one of the old module's.
    pub fn declare(&mut self, name: &str, result: TypeId, parameters: &[TypeId]) -> FunctionId {
        let (first, span) = (self.old.functions.len(), self.current_span());
        let functions = &mut self.module.functions;
        FunctionId::new((first..functions.len()).find(|&index| functions[index].name == name).unwrap_or_else(|| {
            let register = |(number, &ty): (usize, _)| Register { name: number.to_string(), ty, definition: None };
            functions.push(Function {
                parameters: vec![Attributes::default(); parameters.len()],
                registers: parameters.iter().enumerate().map(register).collect(),
                ..Function::blank(name, result, span)
            });
            self.drafts.push(Draft::default());
            functions.len() - 1
        }))
    }

    /// Has `write` fill the entry block of a function from `declare`, unless it has one, and returns to this position.
    pub fn define(&mut self, function: FunctionId, purpose: &'static str, write: &dyn Fn(&mut Self)) {
        if self.module.functions[function].has_body() {
            return;
        }
        let outer = (self.function, self.position, std::mem::take(&mut self.prefix), self.register_count);
        self.work_in(function, "new".into());
        let entry = self.block("entry", purpose, None);
        self.append_to(entry);
        write(self);
        (self.function, self.position, self.prefix, self.register_count) = outer;
    }
}
