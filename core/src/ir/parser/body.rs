//! Reads the body of a function: its blocks, registers and the frame of each instruction.

use super::keywords::{is_expression_opcode, is_terminator};
use super::operations::{Form, refuse};
use super::{Kind, Parser, Result, Token};
use crate::ir::wording::{Gap, Phrase};
use crate::ir::*;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

#[derive(Clone, PartialEq, Eq, Hash)]
enum LocalName<'a> {
    Number(u32),
    Text(Cow<'a, str>),
}

#[derive(Clone, Copy)]
enum Local {
    Register(RegisterId),
    /// Blocks are numbered in the order of their first mention until the function ends.
    Label(BlockId),
}

pub(super) struct Label {
    pub first_mention: Token,
    pub block: Option<BlockId>,
}

/// The use of a register as an operand.
pub(super) struct Use {
    pub register: RegisterId,
    pub span: Span,
    pub user: User,
}

#[derive(Clone, Copy)]
pub(super) enum User {
    Instruction(InstructionId),
    /// A phi reads its operand at the end of the block with this label.
    EndOf(BlockId),
    DebugInfo,
}

/// The function being read.
#[derive(Default)]
pub(super) struct Body<'a> {
    pub result: Option<TypeId>,
    pub registers: Vec<Register>,
    pub blocks: Vec<Block>,
    pub bindings: Vec<DebugBinding>,
    pub debug_records: Vec<(InstructionId, Phrase)>,
    pub labels: Vec<Label>,
    pub uses: Vec<Use>,
    /// Every edge as written, those of unsupported terminators included: a block, a label and where it is named.
    pub edges: Vec<(BlockId, BlockId, Span)>,
    /// Why the function cannot be checked at all.
    pub entry_obstacle: Option<String>,
    pub flushes_subnormals: bool,
    /// Of the instruction being read.
    pub atomic: Option<Atomic>,
    pub fast_math: FastMath,
    pub pledges: Pledges,
    pub alignment: Option<u64>,
    names: FxHashMap<LocalName<'a>, Local>,
    /// Registers that are used but not yet defined.
    undefined: FxHashMap<RegisterId, Token>,
    next_number: u32,
}

impl Body<'_> {
    pub fn reset(&mut self, result: TypeId) {
        *self = Self { result: Some(result), ..Self::default() };
    }
}

impl<'a> Parser<'a> {
    fn local_name(&self, token: Token) -> LocalName<'a> {
        self.bare(token).parse().map_or_else(|_| LocalName::Text(self.contents(token)), LocalName::Number)
    }

    pub(super) fn is_local(&self, name: Token) -> bool {
        self.body.names.contains_key(&self.local_name(name))
    }

    /// The name that a definition introduces; one without a name takes the next number.
    fn new_name(&mut self, token: Option<Token>) -> Result<(LocalName<'a>, String)> {
        let next = self.body.next_number;
        let name = token.map_or(LocalName::Number(next), |token| self.local_name(token));
        let spelling = match name {
            LocalName::Text(ref text) => text.to_string(),
            LocalName::Number(number) if (next..u32::MAX).contains(&number) => {
                self.body.next_number = number + 1;
                number.to_string()
            }
            LocalName::Number(_) => {
                let message = format!(
                    "numbers must increase, and the next free one is {next}: unnamed parameters, blocks and results \
                     take one each"
                );
                return self.fail(token.unwrap_or(self.token).span, message);
            }
        };
        Ok((name, spelling))
    }

    fn add_register(&mut self, key: LocalName<'a>, name: String, ty: TypeId) -> RegisterId {
        let register = RegisterId::new(self.body.registers.len());
        self.body.registers.push(Register { name, ty, definition: None });
        self.body.names.insert(key, Local::Register(register));
        register
    }

    pub(super) fn define_register(&mut self, token: Option<Token>, ty: TypeId) -> Result<RegisterId> {
        let (key, name) = self.new_name(token)?;
        match self.body.names.get(&key) {
            None => Ok(self.add_register(key, name, ty)),
            Some(&Local::Register(register)) => {
                let Some(first_use) = self.body.undefined.remove(&register) else {
                    return self.defined_twice(token.unwrap_or(self.token));
                };
                let used_as = self.body.registers[register].ty;
                if used_as != ty {
                    return self.wrong_type(first_use, ty, used_as);
                }
                self.body.registers[register].name = name;
                Ok(register)
            }
            Some(Local::Label(_)) => {
                self.fail(token.unwrap_or(self.token).span, format!("`%{name}` is both a block and a value"))
            }
        }
    }

    fn wrong_type<T>(&self, name: Token, actual: TypeId, expected: TypeId) -> Result<T> {
        let (actual, expected) = (self.spell(actual), self.spell(expected));
        self.fail(name.span, format!("{} has the type {actual}, but is used as {expected}", self.quote(name.span)))
    }

    pub(super) fn operand(&mut self, ty: TypeId) -> Result<Operand> {
        if !self.at(Kind::Local) {
            return self.constant(ty).map(Operand::Constant);
        }
        let token = self.advance();
        let key = self.local_name(token);
        let register = match self.body.names.get(&key) {
            Some(&Local::Register(register)) => register,
            Some(Local::Label(_)) => {
                return self.fail(token.span, format!("{} is a block, not a value", self.quote(token.span)));
            }
            None => {
                let register = self.add_register(key, String::new(), ty);
                self.body.undefined.insert(register, token);
                register
            }
        };
        if self.body.registers[register].ty != ty {
            return self.wrong_type(token, self.body.registers[register].ty, ty);
        }
        self.body.uses.push(Use { register, span: token.span, user: User::Instruction(self.next_instruction()) });
        self.gap(token.span, Gap::Register(register));
        Ok(Operand::Register(register))
    }

    pub(super) fn typed_operand(&mut self) -> Result<(Operand, TypeId)> {
        let ty = self.value_type()?;
        Ok((self.operand(ty)?, ty))
    }

    pub(super) fn operand_type(&self, operand: Operand) -> TypeId {
        match operand {
            Operand::Register(register) => self.body.registers[register].ty,
            Operand::Constant(constant) => self.module.constants[constant].ty,
        }
    }

    fn label_named(&mut self, key: LocalName<'a>, token: Token) -> Result<BlockId> {
        let next = BlockId::new(self.body.labels.len());
        let Local::Label(label) = *self.body.names.entry(key).or_insert(Local::Label(next)) else {
            return self.fail(token.span, format!("{} is a value, not a block", self.quote(token.span)));
        };
        if label == next {
            self.body.labels.push(Label { first_mention: token, block: None });
        }
        Ok(label)
    }

    pub(super) fn label(&mut self, role: fn(BlockId) -> Gap) -> Result<BlockId> {
        let token = self.expect(Kind::Local)?;
        let label = self.label_named(self.local_name(token), token)?;
        self.gap(token.span, role(label));
        Ok(label)
    }

    pub(super) fn next_instruction(&self) -> InstructionId {
        InstructionId::new(self.module.instructions.len())
    }

    /// Reads what follows the `{`.
    pub(super) fn function_body(&mut self, function: FunctionId) -> Result<()> {
        loop {
            self.block(function)?;
            while self.eat_word("uselistorder") {
                self.skip_use_list_order()?;
            }
            if self.eat(Kind::CloseBrace) {
                break;
            }
            if matches!(self.word(), "define" | "declare" | "attributes") || self.at(Kind::End) {
                return self.expected("`}`");
            }
        }
        let registers = self.body.undefined.values().copied();
        let labels = self.body.labels.iter().filter(|label| label.block.is_none()).map(|label| label.first_mention);
        match registers.chain(labels).min_by_key(|token| token.span.start) {
            Some(undefined) => self.not_defined(undefined),
            None => self.verify_body(),
        }
    }

    fn block(&mut self, function: FunctionId) -> Result<()> {
        let first = self.token;
        let written = self.at(Kind::Label).then(|| self.advance());
        let (key, name) = self.new_name(written)?;
        let label = self.label_named(key, first)?;
        let block = BlockId::new(self.body.blocks.len());
        if self.body.labels[label.index()].block.replace(block).is_some() {
            return self.defined_twice(first);
        }
        let start = self.next_instruction().0;
        let (ty, span, keeps_wording) = (self.types.void, self.token.span, self.keeps_wording());
        let blank = move |operation| Instruction {
            operation,
            ty,
            result: None,
            function,
            block,
            instrumentation: false,
            atomic: None,
            fast_math: FastMath::default(),
            pledges: Vec::new(),
            alignment: None,
            location: None,
            span,
            phrase: keeps_wording.then(Box::default),
        };
        // What cannot be checked waits until the phis are over.
        let mut waiting = Vec::new();
        if let Some(construct) = self.body.entry_obstacle.take() {
            waiting.push(blank(Operation::Unsupported { construct, operands: Vec::new() }));
        }
        let mut in_phis = true;
        loop {
            self.step()?;
            let first = self.token;
            let result = self.result_name()?;
            let opcode = self.word();
            if opcode != "phi" {
                in_phis = false;
                waiting.drain(..).for_each(|instruction| self.emit(instruction));
            } else if !in_phis {
                return self.fail(self.token.span, "a phi must come before the other instructions of its block");
            }
            if self.at(Kind::CloseBrace) || self.at(Kind::Label) {
                let message = format!("the block `{name}` must end with a terminator such as `ret` or `br`");
                return self.fail(self.previous, message);
            }
            if result.is_none() && self.debug_binding()? {
                let record = self.phrase_from(first.span.start).map(|phrase| (self.next_instruction(), phrase));
                self.body.debug_records.extend(record);
                continue;
            }
            let mut instruction = blank(Operation::Nothing);
            let jump = self.instruction(&mut instruction, first, result)?;
            if in_phis && !matches!(instruction.operation, Operation::Phi(_)) {
                waiting.push(instruction);
                continue;
            }
            let (location, span) = (instruction.location, instruction.span);
            self.emit(instruction);
            if let Some(target) = jump {
                self.emit(Instruction { location, span, ..blank(Operation::Jump(target)) });
            }
            if is_terminator(opcode) {
                self.body.blocks.push(Block { name, range: start..self.next_instruction().0 });
                return Ok(());
            }
        }
    }

    fn result_name(&mut self) -> Result<Option<Token>> {
        if !self.at(Kind::Local) {
            return Ok(None);
        }
        let name = self.advance();
        self.expect(Kind::Equals)?;
        Ok(Some(name))
    }

    fn emit(&mut self, instruction: Instruction) {
        if let Some(register) = instruction.result {
            self.body.registers[register].definition = Some(self.next_instruction());
        }
        self.module.instructions.push(instruction);
    }

    /// Fills in `instruction`. For an `invoke`, returns the label that a jump after it must go to.
    fn instruction(
        &mut self,
        instruction: &mut Instruction,
        first: Token,
        name: Option<Token>,
    ) -> Result<Option<BlockId>> {
        let (opcode, mut jump) = (self.token, None);
        let (operation, ty) = match self.word() {
            "load" => self.load()?,
            "store" => self.store()?,
            "alloca" => self.alloca()?,
            "fence" | "atomicrmw" | "cmpxchg" | "va_arg" => self.special_access()?,
            "phi" => self.phi()?,
            "call" | "tail" | "musttail" | "notail" => self.call()?,
            "invoke" => {
                let call = self.call()?;
                jump = Some(self.invoke_targets()?);
                call
            }
            "callbr" => self.call_with_branch()?,
            "ret" | "br" | "switch" | "indirectbr" | "unreachable" => (self.terminator()?, self.types.void),
            "landingpad" | "resume" | "catchswitch" | "catchret" | "cleanupret" | "catchpad" | "cleanuppad" => {
                self.exception_handling()?
            }
            word if word == "freeze" || is_expression_opcode(word) => self.computation(Form::Instruction)?,
            _ => return self.expected("an instruction"),
        };
        instruction.operation = self.checkable(operation, ty);
        let is_refused = matches!(instruction.operation, Operation::Unsupported { .. });
        instruction.atomic = self.body.atomic.take().filter(|it| !is_refused || it.action != AtomicAction::Plain);
        instruction.alignment = self.body.alignment.take().filter(|_| !is_refused || instruction.atomic.is_some());
        instruction.fast_math =
            Some(std::mem::take(&mut self.body.fast_math)).filter(|_| !is_refused).unwrap_or_default();
        instruction.pledges = std::mem::take(&mut self.body.pledges);
        instruction.ty = ty;
        instruction.span = self.since(first);
        if ty != self.types.void {
            let result = *instruction.result.insert(self.define_register(name, ty)?);
            if matches!(instruction.operation, Operation::Alloca { .. }) {
                self.note_local(result);
            }
        } else if let Some(name) = name {
            return self.fail(name.span, "this instruction has no result to name");
        }
        while self.eat(Kind::Comma) {
            self.instruction_attachment(instruction)?;
        }
        if let Some(phrase) = &mut instruction.phrase {
            **phrase = self.phrase(opcode.span.start, self.previous.end);
        }
        Ok(jump)
    }

    /// Replaces an operation on values that cannot be checked, so that no later stage meets one.
    pub(super) fn checkable(&self, operation: Operation, ty: TypeId) -> Operation {
        if matches!(operation, Operation::Unsupported { .. }) {
            return operation;
        }
        let operand_types = operation.operands().into_iter().map(|operand| self.operand_type(operand));
        let obstacle = std::iter::once(ty).chain(operand_types).find_map(|ty| self.type_obstacle(ty));
        refuse(operation, obstacle)
    }
}
