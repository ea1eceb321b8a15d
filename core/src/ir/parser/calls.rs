//! Reads calls.

use super::attributes::FunctionTraits;
use super::keywords::{is_fast_math_flag, is_opcode};
use super::operations::refuse;
use super::outline::Symbol;
use super::{Author, Kind, Parser, Result, Token};
use crate::ir::*;
use crate::ir::{Atomic, AtomicAction, MemoryOrdering};

type Argument = (Operand, Attributes);

impl Parser<'_> {
    /// Reads `call`, or `invoke` or `callbr` up to its targets.
    pub(super) fn call(&mut self) -> Result<(Operation, TypeId)> {
        let mut traits = FunctionTraits::default();
        if self.word() == "tail" {
            self.module.optimiser_marks = true;
            traits.pledges.push("tail".into());
        }
        if self.eat_word("tail") || self.eat_word("musttail") || self.eat_word("notail") {
            self.expect_word("call")?;
        } else {
            self.advance();
        }
        let mut obstacle = None;
        while is_fast_math_flag(self.word()) {
            obstacle = self.fast_math_flag("call", self.word()).or(obstacle);
            self.advance();
        }
        let promises = self.promises()?;
        let callee_type = self.address_space()?;
        let signature = self.called_type()?;
        let result = match self.module.types[signature] {
            Type::Function { result, .. } => result,
            _ => signature,
        };
        let result_attributes = self.attributes_for(promises, result)?;

        let callee_start = self.token;
        let name = if self.at(Kind::Global) { self.contents(callee_start) } else { "".into() };
        // A function needs no declaration: the library knows what its name means, if anything.
        let may_be_undeclared = self.at(Kind::Global) && (self.author == Author::User || name.starts_with("llvm."));
        let undeclared = (may_be_undeclared && !self.outline.symbols.contains_key(&name)).then(|| {
            let function = self.add_function(&name, callee_start.span);
            self.outline.symbols.insert(name.clone(), Symbol::Function(function));
            function
        });
        let (callee, idle_constraints) = self.callee(callee_type, &mut obstacle)?;
        let (mut arguments, forwards_extras) = self.parameter_list(Self::argument)?;
        self.check_arguments(signature, &arguments, callee_start)?;
        if let Some(function) = undeclared {
            self.declare_from_call(function, signature, &arguments);
        }
        while self.on_same_line()
            && !(self.word() == "to" || is_opcode(self.word()))
            && self.function_attribute(&mut traits)?
        {}
        for (tag, operands) in self.operand_bundles()? {
            match name == "llvm.assume" {
                true => match self.assumption(&tag, &operands) {
                    Some(argument) => arguments.extend(argument),
                    None => traits.pledges.push(format!("\"{tag}\"")),
                },
                false => obstacle = Some("operand bundles".into()),
            }
        }
        traits.pledges.extend(traits.noreturn.then(|| "noreturn".into()));
        self.body.pledges = traits.pledges;
        match (idle_constraints.as_deref(), &arguments[..]) {
            (Some(text), _) if result == self.types.void && !text.replace("=*m", "").contains('=') => {
                return Ok((Operation::Nothing, result));
            }
            // The output is tied to the only input.
            (Some(text), &[(value, _)])
                if text.split(',').nth(1) == Some("0") && self.operand_type(value) == result =>
            {
                return Ok((Operation::Cast { op: CastOp::Bitcast, flags: Flags::default(), value }, result));
            }
            _ => {}
        }
        if forwards_extras {
            obstacle = Some("a call that forwards variadic arguments".into());
        }
        if self.outline.assembly_words.contains(&*name) && !name.is_empty() {
            obstacle = Some(format!("the function `{name}`, which module-level assembly may define"));
        }
        if self.body.flushes_subnormals && name.starts_with("llvm.") && self.is_float(self.shape(result).1) {
            obstacle = Some("float arithmetic that flushes subnormal numbers".into());
        }
        if self.body.fast_math != FastMath::default() && !name.starts_with("llvm.") {
            obstacle = Some("fast-math flags on a call of a function".into());
        }
        if name == "llvm.experimental.noalias.scope.decl" && result == self.types.void {
            return Ok((Operation::Nothing, result));
        }
        let call = Call { callee, arguments, result_attributes };
        Ok((refuse(Operation::Call(Box::new(call)), obstacle), result))
    }

    /// For assembly that has no text, or is a fence or a hint, also its constraints.
    fn callee(&mut self, ty: TypeId, obstacle: &mut Option<String>) -> Result<(Operand, Option<String>)> {
        if !self.eat_word("asm") {
            // A direct call does not depend on the address space that holds the code.
            return Ok((self.operand(if self.at(Kind::Global) { self.types.pointer } else { ty })?, None));
        }
        while self.eat(Kind::Word) {}
        let text = self.expect(Kind::String)?;
        self.expect(Kind::Comma)?;
        let constraints = self.expect(Kind::String)?;
        let words = self.contents(text).trim().to_owned();
        if words == "mfence" {
            let (action, ordering) = (AtomicAction::Plain, MemoryOrdering::SeqCst);
            self.body.atomic = Some(Atomic { action, ordering, narrow_scope: false });
        }
        let constraints = matches!(&*words, "" | "mfence" | "pause").then(|| self.contents(constraints).into_owned());
        let construct = obstacle.insert("inline assembly".into()).clone();
        Ok((Operand::Constant(self.add_constant(ty, ConstantKind::Unsupported(construct))), constraints))
    }

    /// A bundle of `llvm.assume` as one more argument, whose attributes say the same; `None` if none can.
    fn assumption(&self, tag: &str, operands: &[Argument]) -> Option<Option<Argument>> {
        let mut promises = Attributes { noundef: true, ..Attributes::default() };
        let number = |position: usize| self.module.integer_literal(operands[position].0);
        let is_pointer = operands.first().is_some_and(|it| self.operand_type(it.0) == self.types.pointer);
        match (tag, operands.len()) {
            ("cold" | "ignore", _) => return Some(None),
            ("noundef", 1) => {}
            _ if !is_pointer => return None,
            ("nonnull", 1) => promises.nonnull = true,
            ("align", 2) => promises.alignment = Some(number(1).filter(|&it| it.is_power_of_two() && it <= 1 << 32)?),
            ("dereferenceable" | "dereferenceable_or_null", 2) => promises.make_dereferenceable(tag, number(1)?),
            _ => return None,
        }
        Some(Some((operands[0].0, promises)))
    }

    fn argument(&mut self) -> Result<Argument> {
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

    /// Each with its tag.
    fn operand_bundles(&mut self) -> Result<Vec<(String, Vec<Argument>)>> {
        if !self.eat(Kind::OpenBracket) {
            return Ok(Vec::new());
        }
        self.list(Kind::CloseBracket, |parser| {
            let tag = parser.expect(Kind::String)?;
            Ok((parser.contents(tag).into_owned(), parser.parameter_list(Self::argument)?.0))
        })
    }
}
