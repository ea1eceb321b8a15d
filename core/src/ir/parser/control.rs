//! Reads phis, terminators and exception handling.

use super::body::User;
use super::operations::{Form, refuse};
use super::{Kind, Parser, Result};
use crate::ir::wording::Gap;
use crate::ir::{BlockId, ConstantKind, Operation, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

impl Parser<'_> {
    /// Reads `label %name`, as an edge out of the current block.
    fn target(&mut self) -> Result<BlockId> {
        self.expect_word("label")?;
        let label = self.label(Gap::Target)?;
        self.body.edges.push((BlockId::new(self.body.blocks.len()), label, self.previous));
        Ok(label)
    }

    fn next_target(&mut self) -> Result<BlockId> {
        self.expect(Kind::Comma)?;
        self.target()
    }

    fn targets(&mut self) -> Result<Vec<BlockId>> {
        self.expect(Kind::OpenBracket)?;
        self.list(Kind::CloseBracket, Self::target)
    }

    pub(super) fn phi(&mut self) -> Result<(Operation, TypeId)> {
        self.advance();
        let (_, obstacle) = self.flags("phi")?;
        let ty = self.value_type()?;
        let mut incoming = Vec::new();
        let mut spellings = FxHashMap::default();
        let mut more = self.at(Kind::OpenBracket);
        while more {
            self.expect(Kind::OpenBracket)?;
            let (first, earlier_uses) = (self.token, self.body.uses.len());
            let value = self.operand(ty)?;
            let spelling = self.slice(self.since(first));
            self.expect(Kind::Comma)?;
            let label = self.label(Gap::Source)?;
            if let Some(operand_use) = self.body.uses.get_mut(earlier_uses) {
                operand_use.user = User::EndOf(label);
            }
            // LLVM repeats a block once for each edge from it.
            match spellings.insert(label, spelling) {
                None => incoming.push((value, label)),
                Some(earlier) if earlier == spelling => {}
                Some(_) => return self.fail(self.since(first), "this phi already has another value for this block"),
            }
            self.expect(Kind::CloseBracket)?;
            more = self.eat_operand_comma();
        }
        Ok((refuse(Operation::Phi(incoming), obstacle), ty))
    }

    pub(super) fn terminator(&mut self) -> Result<Operation> {
        let opcode = self.word();
        self.advance();
        Ok(match opcode {
            "ret" => {
                let first = self.token;
                let ty = self.any_type()?;
                if let Some(result) = self.body.result.filter(|&result| result != ty) {
                    let message = format!("the function returns {}, not {}", self.spell(result), self.spell(ty));
                    return self.fail(self.since(first), message);
                }
                Operation::Return(if ty == self.types.void { None } else { Some(self.operand(ty)?) })
            }
            "br" if self.word() == "label" => Operation::Jump(self.target()?),
            "br" => {
                self.expect_type(self.types.boolean)?;
                let condition = self.operand(self.types.boolean)?;
                Operation::Branch { condition, then: self.next_target()?, otherwise: self.next_target()? }
            }
            "switch" => self.switch()?,
            "indirectbr" => {
                let address = self.pointer_operand()?;
                self.expect(Kind::Comma)?;
                Operation::IndirectBranch { address, targets: self.targets()? }
            }
            _ => Operation::Unreachable,
        })
    }

    fn switch(&mut self) -> Result<Operation> {
        let (value, ty) = self.typed_as(Form::Instruction, Self::is_integer, "an integer")?;
        let default = self.next_target()?;
        self.expect(Kind::OpenBracket)?;
        let mut cases = Vec::new();
        let mut seen = FxHashSet::default();
        while !self.eat(Kind::CloseBracket) {
            let first = self.token;
            let case = self.typed_constant(ty)?;
            match &self.module.constants[case].kind {
                ConstantKind::Bits(bits) if seen.insert(bits.clone()) => {}
                ConstantKind::Bits(_) => return self.fail(self.since(first), "the switch already has this case"),
                _ if self.type_obstacle(ty).is_some() => {}
                _ => return self.fail(self.since(first), "a case must be an integer literal"),
            }
            cases.push((case, self.next_target()?));
        }
        Ok(Operation::Switch { value, default, cases })
    }

    /// Returns the normal successor.
    pub(super) fn invoke_targets(&mut self) -> Result<BlockId> {
        self.expect_word("to")?;
        let normal = self.target()?;
        self.expect_word("unwind")?;
        self.target()?;
        Ok(normal)
    }

    pub(super) fn call_with_branch(&mut self) -> Result<(Operation, TypeId)> {
        let (call, ty) = self.call()?;
        self.expect_word("to")?;
        self.target()?;
        self.targets()?;
        Ok((refuse(call, Some("inline assembly".into())), ty))
    }

    pub(super) fn exception_handling(&mut self) -> Result<(Operation, TypeId)> {
        let opcode = self.word();
        self.advance();
        let mut operands = Vec::new();
        let mut ty = self.types.void;
        match opcode {
            "resume" => operands.push(self.typed_operand()?.0),
            "landingpad" => {
                ty = self.value_type()?;
                if self.eat_word("personality") {
                    self.typed_operand()?;
                }
                self.eat_word("cleanup");
                while self.eat_word("catch") || self.eat_word("filter") {
                    operands.push(self.typed_operand()?.0);
                }
            }
            _ => {
                let token = self.unsized_type("token");
                let returns = opcode.ends_with("ret");
                self.expect_word(if returns { "from" } else { "within" })?;
                operands.push(self.operand(token)?);
                ty = if returns { ty } else { token };
                if opcode.ends_with("pad") {
                    self.expect(Kind::OpenBracket)?;
                    operands.extend(self.list(Kind::CloseBracket, |parser| Ok(parser.typed_operand()?.0))?);
                } else {
                    self.funclet_targets(opcode)?;
                }
            }
        }
        Ok((Operation::Unsupported { construct: format!("exceptions (`{opcode}`)"), operands }, ty))
    }

    fn funclet_targets(&mut self, opcode: &str) -> Result<()> {
        if opcode == "catchswitch" {
            self.targets()?;
        }
        self.expect_word(if opcode == "catchret" { "to" } else { "unwind" })?;
        if self.eat_word("to") { self.expect_word("caller") } else { self.target().map(drop) }
    }
}
