//! Reads and type-checks the operations that only compute, as instructions and as constant expressions.

use super::keywords::is_fast_math_flag;
use super::types::is_type_word;
use super::{Kind, Parser, Result, Token};
use crate::ir::*;
use num_traits::ToPrimitive;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Instruction,
    /// The operands are constants, in parentheses and each with its type.
    Expression,
}

/// Whether the opcode may have the flag, or `None` for a flag that is not known.
fn takes_flag(opcode: &str, flag: &str) -> Option<bool> {
    Some(match flag {
        "nsw" => matches!(opcode, "add" | "sub" | "mul" | "shl" | "trunc"),
        "nuw" => matches!(opcode, "add" | "sub" | "mul" | "shl" | "trunc" | "getelementptr"),
        "exact" => matches!(opcode, "udiv" | "sdiv" | "lshr" | "ashr"),
        "disjoint" => opcode == "or",
        "nneg" => matches!(opcode, "zext" | "uitofp"),
        "samesign" => opcode == "icmp",
        "inbounds" | "nusw" | "inrange" => opcode == "getelementptr",
        _ if is_fast_math_flag(flag) => is_float_arithmetic(opcode) || matches!(opcode, "fneg" | "select" | "phi"),
        _ => return None,
    })
}

fn is_float_arithmetic(opcode: &str) -> bool {
    matches!(opcode, "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fcmp" | "fptrunc" | "fpext")
}

/// Makes the operation unsupported if there is an obstacle.
pub(super) fn refuse(operation: Operation, obstacle: Option<String>) -> Operation {
    let Some(construct) = obstacle else { return operation };
    // The operands of a phi need not be defined on every path to it.
    let operands = if matches!(operation, Operation::Phi(_)) { Vec::new() } else { operation.operands().into_vec() };
    Operation::Unsupported { construct, operands }
}

impl Parser<'_> {
    /// Also returns an obstacle, if a flag is unknown or has no place in the operation.
    pub(super) fn flags(&mut self, opcode: &str) -> Result<(Flags, Option<String>)> {
        let mut flags = Flags::default();
        let mut obstacle = None;
        loop {
            let word = self.word();
            if word.is_empty() || is_type_word(word) {
                break;
            }
            match takes_flag(opcode, word) {
                Some(true) => {}
                Some(false) => return self.fail(self.token.span, format!("`{opcode}` cannot have the flag `{word}`")),
                None if !self.at_unknown_flag(opcode) => break,
                None => obstacle = Some(format!("the flag {} of `{opcode}`", self.quote(self.token.span))),
            }
            self.advance();
            match word {
                "nsw" | "nusw" => flags.nsw = true,
                "inbounds" => (flags.inbounds, flags.nsw) = (true, true),
                "nuw" => flags.nuw = true,
                "exact" => flags.exact = true,
                "disjoint" => flags.disjoint = true,
                "nneg" => flags.nneg = true,
                "samesign" => flags.samesign = true,
                "inrange" => self.skip_group()?,
                _ if is_fast_math_flag(word) => obstacle = self.fast_math_flag(opcode, word).or(obstacle),
                _ => {}
            }
        }
        if self.body.flushes_subnormals && is_float_arithmetic(opcode) {
            obstacle = Some("float arithmetic that flushes subnormal numbers".into());
        }
        Ok((flags, obstacle))
    }

    /// Notes it for the instruction. One that lets arithmetic be rewritten is an obstacle.
    pub(super) fn fast_math_flag(&mut self, opcode: &str, flag: &str) -> Option<String> {
        let (noted, is) = (&mut self.body.fast_math, |name| flag == name || flag == "fast");
        noted.nnan |= is("nnan");
        noted.ninf |= is("ninf");
        noted.nsz |= is("nsz") && opcode != "fcmp";
        let is_exact = matches!(flag, "nnan" | "ninf" | "nsz") || matches!(opcode, "select" | "phi" | "fcmp");
        (!is_exact).then(|| format!("the fast-math flag `{flag}`"))
    }

    /// Tells a flag from a predicate or a misspelled type by what follows it.
    fn at_unknown_flag(&mut self, opcode: &str) -> bool {
        if matches!(opcode, "icmp" | "fcmp") && self.word().parse::<FloatPredicate>().is_ok() {
            return false;
        }
        let next = self.peek();
        match next.kind {
            Kind::Word if matches!(opcode, "icmp" | "fcmp") => !is_type_word(self.slice(next.span)),
            _ if matches!(opcode, "icmp" | "fcmp") => false,
            Kind::Local => self.outline.types.contains_key(&self.contents(next)),
            kind => kind == Kind::Word || kind.closer().is_some(),
        }
    }

    pub(super) fn computation(&mut self, form: Form) -> Result<(Operation, TypeId)> {
        let opcode = self.word();
        let first = self.advance();
        let (flags, obstacle) = self.flags(opcode)?;
        let predicate = matches!(opcode, "icmp" | "fcmp").then(|| self.advance());
        if form == Form::Expression {
            self.expect(Kind::OpenParen)?;
        }
        let (operation, ty) = match opcode {
            "getelementptr" => self.element_pointer(flags, form),
            "select" => self.select(form),
            "extractvalue" | "insertvalue" => self.aggregate_operation(opcode, form),
            "extractelement" | "insertelement" => self.lane_operation(opcode, form),
            "shufflevector" => self.shuffle(form),
            "freeze" => self.typed(form).map(|(value, ty)| (Operation::Freeze(value), ty)),
            "fneg" => (self.typed_lanes(form, Self::is_float, "a float"))
                .map(|(value, ty)| (Operation::FloatNegate { flags, value }, ty)),
            _ => match (predicate, opcode.parse()) {
                (Some(predicate), _) => self.comparison(opcode, predicate, flags, form),
                (None, Ok(op)) => self.binary(op, flags, form),
                (None, Err(_)) => self.cast(first, flags, form),
            },
        }?;
        if form == Form::Expression {
            self.expect(Kind::CloseParen)?;
        }
        Ok((refuse(operation, obstacle), ty))
    }

    fn value(&mut self, ty: TypeId, form: Form) -> Result<Operand> {
        match form {
            Form::Instruction => self.operand(ty),
            Form::Expression => self.constant(ty).map(Operand::Constant),
        }
    }

    fn typed(&mut self, form: Form) -> Result<(Operand, TypeId)> {
        let ty = self.value_type()?;
        Ok((self.value(ty, form)?, ty))
    }

    /// Reads a type that must pass a test, and a value.
    pub(super) fn typed_as(
        &mut self,
        form: Form,
        suits: impl Fn(&Self, TypeId) -> bool,
        what: &str,
    ) -> Result<(Operand, TypeId)> {
        let first = self.token;
        let ty = self.value_type()?;
        if !suits(self, ty) {
            return self.fail(self.since(first), format!("expected {what} type, found {}", self.spell(ty)));
        }
        Ok((self.value(ty, form)?, ty))
    }

    /// Like `typed_as`, but a vector of such values will do.
    pub(super) fn typed_lanes(
        &mut self,
        form: Form,
        suits: impl Fn(&Self, TypeId) -> bool,
        what: &str,
    ) -> Result<(Operand, TypeId)> {
        self.typed_as(form, |parser, ty| suits(parser, parser.shape(ty).1), what)
    }

    /// Reads a comma, the given type and a value.
    pub(super) fn next_of_type(&mut self, ty: TypeId, form: Form) -> Result<Operand> {
        self.expect(Kind::Comma)?;
        self.expect_type(ty)?;
        self.value(ty, form)
    }

    fn right_operand(&mut self, ty: TypeId, form: Form) -> Result<Operand> {
        if form == Form::Expression {
            return self.next_of_type(ty, form);
        }
        self.expect(Kind::Comma)?;
        self.operand(ty)
    }

    fn binary(&mut self, op: BinaryOp, flags: Flags, form: Form) -> Result<(Operation, TypeId)> {
        use BinaryOp::*;
        let (left, ty) = match op {
            FAdd | FSub | FMul | FDiv | FRem => self.typed_lanes(form, Self::is_float, "a float")?,
            _ => self.typed_lanes(form, Self::is_integer, "an integer")?,
        };
        Ok((Operation::Binary { op, flags, left, right: self.right_operand(ty, form)? }, ty))
    }

    fn comparison(&mut self, opcode: &str, predicate: Token, flags: Flags, form: Form) -> Result<(Operation, TypeId)> {
        let (operation, ty) = if opcode == "icmp" {
            let predicate = self.visit(predicate, |parser| parser.parsed("a predicate such as `eq` or `slt`"))?;
            let comparable = |parser: &Self, ty| parser.is_integer(ty) || parser.is_pointer(ty);
            let (left, ty) = self.typed_lanes(form, comparable, "an integer or pointer")?;
            (Operation::Compare { predicate, flags, left, right: self.right_operand(ty, form)? }, ty)
        } else {
            let predicate = self.visit(predicate, |parser| parser.parsed("a predicate such as `oeq` or `olt`"))?;
            let (left, ty) = self.typed_lanes(form, Self::is_float, "a float")?;
            (Operation::FloatCompare { predicate, flags, left, right: self.right_operand(ty, form)? }, ty)
        };
        Ok((operation, self.shaped(self.shape(ty).0, self.types.boolean)?))
    }

    fn cast(&mut self, opcode: Token, flags: Flags, form: Form) -> Result<(Operation, TypeId)> {
        let (value, from) = self.typed(form)?;
        self.expect_word("to")?;
        let to = self.value_type()?;
        let name = self.slice(opcode.span);
        let Ok(op) = name.parse() else {
            return Ok((Operation::Unsupported { construct: name.into(), operands: vec![value] }, to));
        };
        if !self.can_cast(op, from, to) {
            return self
                .fail(self.since(opcode), format!("`{op}` cannot turn {} into {}", self.spell(from), self.spell(to)));
        }
        Ok((Operation::Cast { op, flags, value }, to))
    }

    fn can_cast(&self, op: CastOp, from: TypeId, to: TypeId) -> bool {
        let ((from_lanes, source), (to_lanes, target)) = (self.shape(from), self.shape(to));
        let bits = |ty| self.module.types.extent(ty).map(|extent| extent.bits);
        let integers = self.is_integer(source) && self.is_integer(target);
        let floats = self.is_float(source) && self.is_float(target);
        let lanes_suit = match op {
            CastOp::Trunc => integers && bits(source) > bits(target),
            CastOp::ZExt | CastOp::SExt => integers && bits(source) < bits(target),
            CastOp::FpTrunc => floats && bits(source) > bits(target),
            CastOp::FpExt => floats && bits(source) < bits(target),
            CastOp::FpToUi | CastOp::FpToSi => self.is_float(source) && self.is_integer(target),
            CastOp::UiToFp | CastOp::SiToFp => self.is_integer(source) && self.is_float(target),
            CastOp::PtrToInt => self.is_pointer(source) && self.is_integer(target),
            CastOp::IntToPtr => self.is_integer(source) && self.is_pointer(target),
            CastOp::Bitcast => {
                let is_aggregate = |ty| self.module.types.member_count(ty).is_some();
                let has_pointers = self.is_pointer(source) || self.is_pointer(target);
                let same_kind =
                    if has_pointers { source == target } else { !is_aggregate(source) && !is_aggregate(target) };
                return same_kind && bits(from) == bits(to);
            }
        };
        lanes_suit && from_lanes == to_lanes
    }

    fn select(&mut self, form: Form) -> Result<(Operation, TypeId)> {
        let first = self.token;
        let (condition, condition_type) =
            self.typed_lanes(form, |parser, ty| ty == parser.types.boolean, "the `i1`")?;
        self.expect(Kind::Comma)?;
        let (then, ty) = self.typed(form)?;
        let otherwise = self.next_of_type(ty, form)?;
        let lanes = self.shape(condition_type).0;
        if lanes.is_some() && lanes != self.shape(ty).0 {
            return self.fail(self.since(first), "the condition and the values must have equally many lanes");
        }
        Ok((Operation::Select { condition, then, otherwise }, ty))
    }

    fn aggregate_operation(&mut self, opcode: &str, form: Form) -> Result<(Operation, TypeId)> {
        let (aggregate, ty) = self.typed(form)?;
        let mut inserted = None;
        if opcode == "insertvalue" {
            self.expect(Kind::Comma)?;
            inserted = Some((self.token, self.typed(form)?));
        }
        let (mut path, mut member) = (Vec::new(), ty);
        self.expect(Kind::Comma)?;
        while path.is_empty() || self.eat_operand_comma() {
            let index: u32 = self.parsed("an index")?;
            let count = self.module.types.member_count(member).filter(|_| self.shape(member).0.is_none());
            if count.is_none_or(|count| u64::from(index) >= count) {
                return self.fail(self.previous, format!("{} has no member {index}", self.spell(member)));
            }
            member = self.module.types.member(member, index.into()).0;
            path.push(index);
        }
        match inserted {
            None => Ok((Operation::ExtractValue { aggregate, path }, member)),
            Some((_, (value, found))) if found == member => Ok((Operation::InsertValue { aggregate, value, path }, ty)),
            Some((first, (_, found))) => {
                self.fail(first.span, format!("expected the type {}, found {}", self.spell(member), self.spell(found)))
            }
        }
    }

    fn vector(&mut self, form: Form) -> Result<(Operand, TypeId)> {
        self.typed_as(form, |parser, ty| parser.shape(ty).0.is_some(), "a vector")
    }

    fn lane_operation(&mut self, opcode: &str, form: Form) -> Result<(Operation, TypeId)> {
        let (vector, ty) = self.vector(form)?;
        let lane = self.shape(ty).1;
        let inserted = if opcode == "insertelement" { Some(self.next_of_type(lane, form)?) } else { None };
        self.expect(Kind::Comma)?;
        let (index, _) = self.typed_as(form, Self::is_integer, "an integer")?;
        Ok(match inserted {
            Some(value) => (Operation::InsertElement { vector, value, index }, ty),
            None => (Operation::ExtractElement { vector, index }, lane),
        })
    }

    fn shuffle(&mut self, form: Form) -> Result<(Operation, TypeId)> {
        let (left, ty) = self.vector(form)?;
        let right = self.next_of_type(ty, form)?;
        self.expect(Kind::Comma)?;
        let first = self.token;
        let mask_type = self.value_type()?;
        let mask = self.constant(mask_type)?;
        let malformed = |parser: &Self| {
            parser.fail(parser.since(first), "a shuffle mask must be a vector of `i32` that name lanes of the operands")
        };
        let ((Some(inputs), lane), (Some(outputs), index_type)) = (self.shape(ty), self.shape(mask_type)) else {
            return malformed(self);
        };
        let constants = &self.module.constants;
        let index = |&lane: &ConstantId| match &constants[lane].kind {
            ConstantKind::Undef | ConstantKind::Poison => Some(None),
            _ => self
                .literal(Operand::Constant(lane))
                .filter(|&index| index < 2 * u64::from(inputs.length))
                .map(|index| Some(index as u32)),
        };
        let mask = match &constants[mask].kind {
            _ if self.module.types[index_type] != Type::Int(32) || inputs.scalable != outputs.scalable => None,
            _ if outputs.scalable => Some(Vec::new()),
            ConstantKind::Aggregate(lanes) => lanes.iter().map(index).collect(),
            ConstantKind::Zero => Some(self.repeat(Some(0), outputs.length)?),
            ConstantKind::Undef | ConstantKind::Poison => Some(self.repeat(None, outputs.length)?),
            _ => None,
        };
        let Some(mask) = mask else { return malformed(self) };
        Ok((Operation::ShuffleVector { left, right, mask }, self.shaped(Some(outputs), lane)?))
    }

    /// The value of an integer literal, read as unsigned.
    pub(super) fn literal(&self, operand: Operand) -> Option<u64> {
        let Operand::Constant(constant) = operand else { return None };
        match &self.module.constants[constant].kind {
            ConstantKind::Bits(bits) => bits.to_u64(),
            _ => None,
        }
    }
}
