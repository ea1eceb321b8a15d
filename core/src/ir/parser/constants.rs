//! Reads constants, and the symbols that they name.

use super::keywords::is_expression_opcode;
use super::lexer::unescape;
use super::operations::Form;
use super::outline::Symbol;
use super::{Kind, Lazy, Parser, Result, Token, literals};
use crate::ir::wording::Gap;
use crate::ir::{BlockId, CastOp, Constant, ConstantId, ConstantKind, Linkage, Operand, Operation, Type, TypeId};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

/// A few bytes of `splat` stand for any number of lanes.
const MAX_SPLAT_LANES: u64 = 1 << 22;

#[derive(Default)]
pub(super) struct ConstantCache {
    /// The names in each `blockaddress`, which wait until every function is read.
    block_addresses: Vec<(ConstantId, Token, Token)>,
    splat_lanes: u64,
    in_alias: bool,
}

impl Parser<'_> {
    pub(super) fn add_constant(&mut self, ty: TypeId, kind: ConstantKind) -> ConstantId {
        let kind = match self.module.types[ty] {
            Type::Unsupported(_) => ConstantKind::Unsupported(format!("the type {}", self.spell(ty))),
            _ => kind,
        };
        self.module.constants.push(Constant { ty, kind });
        ConstantId::new(self.module.constants.len() - 1)
    }

    /// Reads a type, which must be `ty`, and a constant.
    pub(super) fn typed_constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        self.expect_type(ty)?;
        self.constant(ty)
    }

    pub(super) fn expect_type(&mut self, expected: TypeId) -> Result<()> {
        let first = self.token;
        let found = self.any_type()?;
        if found != expected {
            let message = format!("expected the type {}, found {}", self.spell(expected), self.spell(found));
            return self.fail(self.since(first), message);
        }
        Ok(())
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        let token = self.token;
        let is_scalar = matches!(token.kind, Kind::Integer | Kind::Float | Kind::Global);
        let text = self.slice(token.span);
        if is_scalar && let Some(&known) = self.scalars.get(&(ty, text)) {
            if token.kind == Kind::Global {
                self.symbol_gap(token);
            }
            self.advance();
            return Ok(known);
        }
        let constant = match token.kind {
            Kind::Global if self.is_pointer(ty) => self.symbol_address(ty)?,
            Kind::Word if is_expression_opcode(text) => self.nested(|parser| parser.expression(ty))?,
            Kind::OpenBrace | Kind::OpenBracket | Kind::OpenAngle => self.nested(|parser| parser.aggregate(ty))?,
            Kind::Word if text == "splat" => self.nested(|parser| parser.splat(ty))?,
            _ => self.simple_constant(ty)?,
        };
        if is_scalar && !self.constants.in_alias {
            self.scalars.insert((ty, text), constant);
        }
        Ok(constant)
    }

    fn not_of_type<T>(&self, ty: TypeId) -> Result<T> {
        self.expected(&format!("a value of the type {}", self.spell(ty)))
    }

    fn simple_constant(&mut self, ty: TypeId) -> Result<ConstantId> {
        let Token { kind, span } = self.token;
        let text = self.slice(span);
        let kind = match (kind, text, &self.module.types[ty]) {
            (Kind::Integer, _, &Type::Int(width)) => match literals::integer_bits(text, width) {
                Some(bits) => ConstantKind::Bits(bits),
                None => return self.fail(span, format!("{} does not fit in `i{width}`", self.quote(span))),
            },
            (Kind::Float, _, &Type::Float(format)) => match literals::float_bits(text, format) {
                Ok(bits) => ConstantKind::Bits(bits.into()),
                Err(reason) => return self.fail(span, format!("{} {reason}", self.quote(span))),
            },
            (Kind::Bytes, _, &Type::Array { length, element }) if self.module.types[element] == Type::Int(8) => {
                let bytes = unescape(&text[2..text.len() - 1]);
                if bytes.len() as u64 != length {
                    return self
                        .fail(span, format!("this string has {} bytes, but its type has {length}", bytes.len()));
                }
                ConstantKind::Bytes(bytes)
            }
            (Kind::Word, "true" | "false", Type::Int(1)) => ConstantKind::Bits(BigUint::from(text == "true")),
            (Kind::Word, "undef", _) => ConstantKind::Undef,
            (Kind::Word, "poison", _) => ConstantKind::Poison,
            (Kind::Word, "zeroinitializer", Type::Int(_) | Type::Float(_)) => ConstantKind::Bits(BigUint::ZERO),
            (Kind::Word, "zeroinitializer", _) | (Kind::Word, "none", Type::Unsupported(_)) => ConstantKind::Zero,
            (Kind::Integer, _, Type::Unsupported(_)) if self.is_integer(ty) => ConstantKind::Zero,
            (Kind::Word, "null", _) if self.is_pointer(ty) => ConstantKind::Zero,
            (Kind::Word, "blockaddress", _) if self.is_pointer(ty) => return self.block_address(ty),
            (Kind::Word, "dso_local_equivalent" | "no_cfi", _) if self.is_pointer(ty) => {
                self.advance();
                return self.symbol_address(ty);
            }
            (Kind::Word, "ptrauth", _) if self.is_pointer(ty) => {
                self.advance();
                self.skip_group()?;
                return Ok(self.add_constant(ty, ConstantKind::Unsupported("a signed pointer".into())));
            }
            (Kind::Local, ..) => return self.expected("a constant"),
            _ => return self.not_of_type(ty),
        };
        self.advance();
        Ok(self.add_constant(ty, kind))
    }

    fn aggregate(&mut self, ty: TypeId) -> Result<ConstantId> {
        let first = self.token;
        let (opener, closer, packed) = match self.module.types[ty] {
            Type::Array { .. } => (Kind::OpenBracket, Kind::CloseBracket, false),
            Type::Vector { .. } => (Kind::OpenAngle, Kind::CloseAngle, false),
            Type::Struct { packed, .. } => (Kind::OpenBrace, Kind::CloseBrace, packed),
            _ if self.lacks_definition(ty) => {
                return self.skip_group().map(|()| self.add_constant(ty, ConstantKind::Zero));
            }
            _ => return self.not_of_type(ty),
        };
        if (packed && !self.eat(Kind::OpenAngle)) || !self.eat(opener) {
            return self.not_of_type(ty);
        }
        let count = self.module.types.member_count(ty).unwrap_or(0);
        let mut index = 0;
        let members = self.list(closer, |parser| {
            if index == count {
                return parser.fail(parser.token.span, format!("{} has only {count} members", parser.spell(ty)));
            }
            parser.step()?;
            index += 1;
            parser.typed_constant(parser.module.types.member(ty, index - 1).0)
        })?;
        if index != count {
            return self.fail(self.since(first), format!("{} has {count} members, not {index}", self.spell(ty)));
        }
        if packed {
            self.expect(Kind::CloseAngle)?;
        }
        Ok(self.add_constant(ty, ConstantKind::Aggregate(members)))
    }

    fn splat(&mut self, ty: TypeId) -> Result<ConstantId> {
        let (Some(lanes), element) = self.shape(ty) else { return self.not_of_type(ty) };
        self.advance();
        self.expect(Kind::OpenParen)?;
        let lane = self.typed_constant(element)?;
        self.expect(Kind::CloseParen)?;
        let members = self.repeat(lane, lanes.length)?;
        Ok(self.add_constant(ty, ConstantKind::Aggregate(members)))
    }

    pub(super) fn repeat<T: Clone>(&mut self, lane: T, length: u32) -> Result<Vec<T>> {
        self.constants.splat_lanes += u64::from(length);
        if self.constants.splat_lanes > MAX_SPLAT_LANES {
            let message = format!("the splats in this module have more than the limit of {MAX_SPLAT_LANES} lanes");
            return self.fail(self.previous, message);
        }
        Ok(vec![lane; length as usize])
    }

    fn expression(&mut self, ty: TypeId) -> Result<ConstantId> {
        let first = self.token;
        let constant = self.untyped_expression()?;
        let found = self.module.constants[constant].ty;
        if found != ty {
            let message = format!("this expression has the type {}, not {}", self.spell(found), self.spell(ty));
            return self.fail(self.since(first), message);
        }
        Ok(constant)
    }

    fn untyped_expression(&mut self) -> Result<ConstantId> {
        let (operation, ty) = self.computation(Form::Expression)?;
        let kind = match self.checkable(operation, ty) {
            Operation::Unsupported { construct, .. } => ConstantKind::Unsupported(construct),
            Operation::Cast { op: CastOp::Bitcast, value: Operand::Constant(value), .. }
                if self.module.constants[value].ty == ty =>
            {
                return Ok(value);
            }
            operation => ConstantKind::Expression(Box::new(operation)),
        };
        Ok(self.add_constant(ty, kind))
    }

    fn symbol_address(&mut self, ty: TypeId) -> Result<ConstantId> {
        let name = self.expect(Kind::Global)?;
        self.symbol_gap(name);
        let kind = match self.outline.symbols.get(&self.contents(name)) {
            Some(&Symbol::Function(function)) => ConstantKind::Function(function),
            Some(&Symbol::Global(global)) => ConstantKind::Global(global),
            Some(Symbol::IndirectFunction) => ConstantKind::Unsupported(format!("the ifunc {}", self.quote(name.span))),
            Some(&Symbol::Alias(state)) => {
                let target = self.alias(name, state)?;
                let Constant { ty: target_type, kind } = &self.module.constants[target];
                // Expressions that share expressions could grow without limit.
                if *target_type == ty && !(self.constants.in_alias && matches!(kind, ConstantKind::Expression(_))) {
                    return Ok(target);
                }
                ConstantKind::Unsupported(format!("the alias {}", self.quote(name.span)))
            }
            Some(Symbol::Ambiguous) => ConstantKind::Unsupported(format!(
                "{}, a name that demangling has given to several symbols",
                self.quote(name.span)
            )),
            None => self.missing_symbol(name)?,
        };
        Ok(self.add_constant(ty, kind))
    }

    fn alias(&mut self, name: Token, state: Lazy<ConstantId>) -> Result<ConstantId> {
        let definition = match state {
            Lazy::Read(target) => return Ok(target),
            Lazy::Reading => {
                return self.fail(name.span, format!("the alias {} refers to itself", self.quote(name.span)));
            }
            Lazy::Unread(definition) => definition,
        };
        self.outline.symbols.insert(self.contents(name), Symbol::Alias(Lazy::Reading));
        let target = self.visit(definition, |parser| parser.nested(Self::alias_target))?;
        self.outline.symbols.insert(self.contents(name), Symbol::Alias(Lazy::Read(target)));
        Ok(target)
    }

    /// Reads what follows `alias` or `ifunc`.
    pub(super) fn alias_target(&mut self) -> Result<ConstantId> {
        // Older IR has the linkage here, and no type but the target's.
        if self.word().parse::<Linkage>().is_ok() {
            self.advance();
        }
        let start = self.token;
        if !is_expression_opcode(self.word()) && self.any_type().map(|_| !self.eat(Kind::Comma))? {
            self.seek(start);
        }
        let first = self.token;
        let outer = std::mem::replace(&mut self.constants.in_alias, true);
        let target = if is_expression_opcode(self.word()) {
            self.untyped_expression()?
        } else {
            let ty = self.value_type()?;
            self.constant(ty)?
        };
        self.constants.in_alias = outer;
        if !self.is_pointer(self.module.constants[target].ty) {
            return self.fail(self.since(first), "an alias must stand for a pointer");
        }
        Ok(target)
    }

    fn block_address(&mut self, ty: TypeId) -> Result<ConstantId> {
        let first = self.advance();
        self.expect(Kind::OpenParen)?;
        let function = self.expect(Kind::Global)?;
        self.expect(Kind::Comma)?;
        let block = self.expect(Kind::Local)?;
        self.expect(Kind::CloseParen)?;
        let constant = self.add_constant(ty, ConstantKind::Zero);
        self.constants.block_addresses.push((constant, function, block));
        if ty == self.types.pointer {
            self.gap(self.since(first), Gap::BlockAddress(constant));
        }
        Ok(constant)
    }

    pub(super) fn resolve_block_addresses(&mut self) -> Result<()> {
        let mut blocks_by_function = FxHashMap::default();
        for (constant, function_name, block_name) in std::mem::take(&mut self.constants.block_addresses) {
            let Some(&Symbol::Function(function)) = self.outline.symbols.get(&self.contents(function_name)) else {
                return self.fail(function_name.span, format!("{} is not a function", self.quote(function_name.span)));
            };
            let blocks = blocks_by_function.entry(function).or_insert_with(|| {
                let names = self.module.functions[function].blocks.iter().map(|block| block.name.clone());
                names.zip(0..).collect::<FxHashMap<String, u32>>()
            });
            let block = match blocks.get(&*self.contents(block_name)) {
                None => return self.not_defined(block_name),
                Some(0) => return self.fail(block_name.span, "the entry block has no address"),
                Some(&block) => BlockId(block),
            };
            if self.module.constants[constant].ty == self.types.pointer {
                self.module.constants[constant].kind = ConstantKind::BlockAddress(function, block);
            }
        }
        Ok(())
    }
}
