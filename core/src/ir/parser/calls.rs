//! Reads calls.

use super::attributes::FunctionTraits;
use super::keywords::{is_fast_math_flag, is_opcode};
use super::operations::refuse;
use super::outline::Symbol;
use super::{Kind, Parser, Result, Token};
use crate::ir::*;

/// Intrinsics and the spellings of test harnesses need no declaration.
fn may_be_undeclared(name: &str) -> bool {
    const PREFIXES: &[&str] = &["llvm.", "nondet_", "__CPROVER_", "__VERIFIER_", "__llbmc_", "__ESBMC_", "klee_"];
    const NAMES: &[&str] = &[
        "assert",
        "assume",
        "sassert",
        "nd",
        "reach_error",
        "assume_abort_if_not",
        "__assert_fail",
        "__assert_rtn",
        "__assert_func",
        "_wassert",
    ];
    NAMES.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl Parser<'_> {
    /// Reads `call`, or `invoke` or `callbr` up to its targets.
    pub(super) fn call(&mut self) -> Result<(Operation, TypeId)> {
        self.module.optimiser_marks |= self.word() == "tail";
        if self.eat_word("tail") || self.eat_word("musttail") || self.eat_word("notail") {
            self.expect_word("call")?;
        } else {
            self.advance();
        }
        let mut flags = Flags::default();
        while is_fast_math_flag(self.word()) {
            flags.fast_math |= self.word() != "contract";
            self.advance();
        }
        let promises = self.promises()?;
        let callee_type = self.address_space()?;
        let signature = self.any_type()?;
        let result = match self.module.types[signature] {
            Type::Function { result, .. } => result,
            _ => signature,
        };
        let result_attributes = self.attributes_for(promises, result)?;

        let callee_start = self.token;
        let name = if self.at(Kind::Global) { self.contents(callee_start) } else { "".into() };
        let undeclared = (may_be_undeclared(&name) && !self.outline.symbols.contains_key(&name)).then(|| {
            let function = self.add_function(&name, callee_start.span);
            self.outline.symbols.insert(name.clone(), Symbol::Function(function));
            function
        });
        let mut obstacle = None;
        let callee = self.callee(callee_type, &mut obstacle)?;
        let (arguments, forwards_extras) = self.parameter_list(Self::argument)?;
        self.check_arguments(signature, &arguments, callee_start)?;
        if let Some(function) = undeclared {
            self.declare_from_call(function, signature, &arguments);
        }
        while self.on_same_line()
            && !(self.word() == "to" || is_opcode(self.word()))
            && self.function_attribute(&mut FunctionTraits::default())?
        {}
        // The bundles of an assumption only add promises, which need not be relied on.
        if self.operand_bundles()? && name != "llvm.assume" {
            obstacle = Some("operand bundles".into());
        }
        if forwards_extras {
            obstacle = Some("a call that forwards variadic arguments".into());
        }
        if self.outline.assembly_words.contains(&*name) && !name.is_empty() {
            obstacle = Some(format!("the function `{name}`, which module-level assembly may define"));
        }
        flags.fast_math |=
            self.body.flushes_subnormals && name.starts_with("llvm.") && self.is_float(self.shape(result).1);
        if name == "llvm.experimental.noalias.scope.decl" && result == self.types.void {
            return Ok((Operation::Nothing, result));
        }
        let call = Call { callee, arguments, result_attributes, flags };
        Ok((refuse(Operation::Call(Box::new(call)), obstacle), result))
    }

    fn callee(&mut self, ty: TypeId, obstacle: &mut Option<String>) -> Result<Operand> {
        if !self.eat_word("asm") {
            // A direct call does not depend on the address space that holds the code.
            return self.operand(if self.at(Kind::Global) { self.types.pointer } else { ty });
        }
        while self.eat(Kind::Word) {}
        self.expect(Kind::String)?;
        self.expect(Kind::Comma)?;
        self.expect(Kind::String)?;
        let construct = obstacle.insert("inline assembly".into()).clone();
        Ok(Operand::Constant(self.add_constant(ty, ConstantKind::Unsupported(construct))))
    }

    fn argument(&mut self) -> Result<(Operand, Attributes)> {
        if self.eat_word("metadata") {
            self.metadata_operand()?;
            let ty = self.unsized_type("metadata");
            return Ok((Operand::Constant(self.add_constant(ty, ConstantKind::Undef)), Attributes::default()));
        }
        let ty = self.value_type()?;
        let attributes = self.value_attributes(ty)?;
        Ok((self.operand(ty)?, attributes))
    }

    /// Compares the arguments with the function type, if the call spells one out.
    fn check_arguments(&self, signature: TypeId, arguments: &[(Operand, Attributes)], callee: Token) -> Result<()> {
        let Type::Function { parameters, variadic, .. } = &self.module.types[signature] else { return Ok(()) };
        let count_suits = arguments.len() == parameters.len() || (*variadic && arguments.len() > parameters.len());
        if count_suits && parameters.iter().zip(arguments).all(|(&ty, &(value, _))| self.operand_type(value) == ty) {
            return Ok(());
        }
        self.fail(self.since(callee), format!("these arguments do not suit the type {}", self.spell(signature)))
    }

    fn declare_from_call(&mut self, id: FunctionId, signature: TypeId, arguments: &[(Operand, Attributes)]) {
        let (result, parameters, variadic) = match &self.module.types[signature] {
            Type::Function { result, parameters, variadic } => (*result, parameters.clone(), *variadic),
            _ => (signature, arguments.iter().map(|&(value, _)| self.operand_type(value)).collect(), false),
        };
        self.outline.unread_functions.remove(&id);
        let function = &mut self.module.functions[id];
        function.result = result;
        function.variadic = variadic;
        for (number, ty) in parameters.into_iter().enumerate() {
            function.parameters.push(Attributes::default());
            function.registers.push(Register { name: number.to_string(), ty, definition: None });
        }
    }

    /// Says whether there are any.
    fn operand_bundles(&mut self) -> Result<bool> {
        if !self.eat(Kind::OpenBracket) {
            return Ok(false);
        }
        self.list(Kind::CloseBracket, |parser| {
            parser.expect(Kind::String)?;
            parser.parameter_list(Self::argument)
        })?;
        Ok(true)
    }
}
