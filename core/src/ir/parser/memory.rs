//! Reads and type-checks the operations on memory and addresses.

use super::operations::{Form, refuse};
use super::types::is_type_word;
use super::{Kind, Parser, Result};
use crate::ir::{Atomic, AtomicAction, ConstantKind, Flags, MemoryOrdering, Operand, Operation, Type, TypeId};

impl Parser<'_> {
    pub(super) fn pointer_operand(&mut self) -> Result<Operand> {
        Ok(self.typed_as(Form::Instruction, Self::is_pointer, "a pointer")?.0)
    }

    /// Skips the opcode and `atomic`, and says whether the access is volatile.
    fn access_prefix(&mut self) -> bool {
        self.advance();
        self.eat_word("atomic");
        self.eat_word("volatile")
    }

    /// Notes the first ordering and the alignment, and returns the last ordering.
    fn access_suffix(&mut self) -> Result<Option<MemoryOrdering>> {
        let narrow_scope = self.eat_word("syncscope");
        if narrow_scope {
            self.skip_group()?;
        }
        let mut last = None;
        while let Ok(ordering) = self.word().parse() {
            self.advance();
            self.body.atomic.get_or_insert(Atomic { action: AtomicAction::Plain, ordering, narrow_scope });
            last = Some(ordering);
        }
        if self.eat_operand_comma() {
            self.expect_word("align")?;
            self.body.alignment = Some(self.alignment()?);
        }
        Ok(last)
    }

    pub(super) fn load(&mut self) -> Result<(Operation, TypeId)> {
        let volatile = self.access_prefix();
        let ty = self.accessed_type()?;
        let pointer = self.pointer_operand()?;
        self.access_suffix()?;
        Ok((Operation::Load { pointer, volatile, promises: None }, ty))
    }

    pub(super) fn store(&mut self) -> Result<(Operation, TypeId)> {
        let volatile = self.access_prefix();
        let ty = self.sized_type()?;
        let value = self.operand(ty)?;
        self.expect(Kind::Comma)?;
        let pointer = self.pointer_operand()?;
        self.access_suffix()?;
        Ok((Operation::Store { value, pointer, volatile }, self.types.void))
    }

    pub(super) fn alloca(&mut self) -> Result<(Operation, TypeId)> {
        self.advance();
        self.eat_word("inalloca");
        self.eat_word("swifterror");
        let element = self.object_type()?;
        let (mut count, mut alignment, mut ty) = (None, None, self.types.pointer);
        while self.eat_operand_comma() {
            if self.eat_word("align") {
                alignment = Some(self.alignment()?);
            } else if self.word() == "addrspace" {
                ty = self.address_space()?;
            } else if count.is_none() {
                count = Some(self.typed_as(Form::Instruction, Self::is_integer, "an integer")?.0);
            } else {
                return self.expected("`align`");
            }
        }
        let alignment = alignment.unwrap_or(self.module.types.alignment(element));
        Ok((refuse(Operation::Alloca { element, count, alignment }, self.size_obstacle(element)), ty))
    }

    fn size_obstacle(&self, ty: TypeId) -> Option<String> {
        self.type_obstacle(ty).filter(|_| self.module.types.extent(ty).is_none())
    }

    /// `fence`, `atomicrmw`, `cmpxchg` and `va_arg`.
    pub(super) fn special_access(&mut self) -> Result<(Operation, TypeId)> {
        let opcode = self.word();
        self.advance();
        if opcode == "fence" {
            self.access_suffix()?;
            return Ok((Operation::Nothing, self.types.void));
        }
        let (weak, volatile, update) = (self.eat_word("weak"), self.eat_word("volatile"), self.word().parse().ok());
        while !is_type_word(self.word()) && self.eat(Kind::Word) {}
        let mut operands = vec![self.pointer_operand()?];
        self.expect(Kind::Comma)?;
        let mut ty = self.sized_type()?;
        if opcode != "va_arg" {
            operands.push(self.operand(ty)?);
            if opcode == "cmpxchg" {
                operands.push(self.next_of_type(ty, Form::Instruction)?);
                ty = self.intern(Type::Struct { fields: vec![ty, self.types.boolean], packed: false })?;
            }
            let action = match self.access_suffix()? {
                Some(on_failure) if opcode == "cmpxchg" => Some(AtomicAction::Exchange { on_failure, weak, volatile }),
                _ => update.map(|op| AtomicAction::Update { op, volatile }),
            };
            self.body.atomic = self.body.atomic.zip(action).map(|(atomic, action)| Atomic { action, ..atomic });
        }
        Ok((Operation::Unsupported { construct: opcode.into(), operands }, ty))
    }

    pub(super) fn element_pointer(&mut self, flags: Flags, form: Form) -> Result<(Operation, TypeId)> {
        let element = self.accessed_type()?;
        let (base, base_type) = self.typed_lanes(form, Self::is_pointer, "a pointer")?;
        let (mut lanes, pointer) = self.shape(base_type);
        let mut obstacle = self.size_obstacle(element);
        let (mut indices, mut current) = (Vec::new(), element);
        while self.eat_operand_comma() {
            self.eat_word("inrange");
            let first = self.token;
            let (index, index_type) = self.typed_lanes(form, Self::is_integer, "an integer")?;
            if let Some(index_lanes) = self.shape(index_type).0
                && lanes.replace(index_lanes).is_some_and(|earlier| earlier != index_lanes)
            {
                return self.fail(self.since(first), "the vectors in a `getelementptr` must have equally many lanes");
            }
            if !indices.is_empty() {
                if let (Some(_), lane) = self.shape(current)
                    && self.module.types.extent(lane).is_some_and(|lane| lane.bits != lane.allocation_size() * 8)
                {
                    obstacle = Some(format!("`getelementptr` into {}", self.spell(current)));
                }
                current = self.indexed_type(current, index).or_else(|message| self.fail(self.since(first), message))?;
            }
            indices.push(index);
        }
        Ok((refuse(Operation::GetElementPtr { flags, element, base, indices }, obstacle), self.shaped(lanes, pointer)?))
    }

    fn indexed_type(&self, aggregate: TypeId, index: Operand) -> std::result::Result<TypeId, String> {
        match &self.module.types[aggregate] {
            Type::Array { element, .. } => Ok(*element),
            Type::Unsupported(_) if self.lacks_definition(aggregate) => Ok(aggregate),
            Type::Struct { fields, .. } => {
                let is_i32 = self.module.types[self.shape(self.operand_type(index)).1] == Type::Int(32);
                let field =
                    self.first_lane(index).filter(|_| is_i32).ok_or("a field's index must be an `i32` literal")?;
                let missing = || format!("{} has no field {field}", self.spell(aggregate));
                fields.get(field as usize).copied().ok_or_else(missing)
            }
            _ => match self.shape(aggregate) {
                (Some(_), lane) => Ok(lane),
                (None, _) => Err(format!("this index is one too many: {} has no members", self.spell(aggregate))),
            },
        }
    }

    fn first_lane(&self, index: Operand) -> Option<u64> {
        let Operand::Constant(constant) = index else { return None };
        match &self.module.constants[constant].kind {
            ConstantKind::Aggregate(lanes) => self.literal(Operand::Constant(lanes[0])),
            ConstantKind::Zero => Some(0),
            _ => self.literal(index),
        }
    }
}
