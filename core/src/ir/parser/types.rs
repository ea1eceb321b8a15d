//! Reads types.

use super::lexer::abridge;
use super::{Author, Kind, Lazy, Parser, Result, Token};
use crate::ir::{FloatKind, MAX_INTEGER_WIDTH, Span, Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

const LLVM_MAX_INTEGER_WIDTH: u32 = 1 << 23;

/// Instructions on larger values are unsupported, since each scalar becomes a term.
const MAX_SCALARS_IN_VALUE: u64 = 1 << 16;

pub(super) struct TypeCache {
    pub void: TypeId,
    pub boolean: TypeId,
    pub pointer: TypeId,
    /// The length and lane type of each scalable vector.
    scalable: FxHashMap<TypeId, (u32, TypeId)>,
    in_definition: bool,
    /// If the type that was last read is a typed pointer, what it points to.
    pub pointee: Option<TypeId>,
    /// Whether a `load` or `getelementptr` has been written as before LLVM 3.7.
    pub are_left_to_pointers: bool,
    /// Those that are named but not defined.
    pub missing: FxHashSet<TypeId>,
}

impl Default for TypeCache {
    fn default() -> Self {
        let unset = TypeId(u32::MAX);
        let (scalable, in_definition, pointee, are_left_to_pointers, missing) = Default::default();
        Self {
            void: unset,
            boolean: unset,
            pointer: unset,
            scalable,
            in_definition,
            pointee,
            are_left_to_pointers,
            missing,
        }
    }
}

fn integer_width(word: &str) -> Option<&str> {
    word.strip_prefix('i').filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

pub(super) fn is_type_word(word: &str) -> bool {
    integer_width(word).is_some()
        || matches!(word, "ptr" | "void" | "label" | "metadata" | "token" | "x86_mmx" | "x86_amx" | "target")
        || word.parse::<FloatKind>().is_ok()
}

impl Parser<'_> {
    pub(super) fn intern_common_types(&mut self) -> Result<()> {
        self.types.void = self.intern(Type::Void)?;
        self.types.boolean = self.intern(Type::Int(1))?;
        self.types.pointer = self.intern(Type::Pointer)?;
        Ok(())
    }

    pub(super) fn intern(&mut self, ty: Type) -> Result<TypeId> {
        self.module.types.intern(ty).or_else(|limit| self.fail(self.previous, limit.to_string()))
    }

    pub(super) fn unsized_type(&mut self, spelling: &str) -> TypeId {
        self.module.types.intern_unsupported(spelling.into(), None)
    }

    pub(super) fn spell(&self, ty: TypeId) -> String {
        format!("`{}`", abridge(&self.module.types.spell(ty)))
    }

    pub(super) fn any_type(&mut self) -> Result<TypeId> {
        if self.types.in_definition
            && let Some(pointer) = self.skip_typed_pointer()?
        {
            return Ok(pointer);
        }
        let (mut ty, mut pointee) = (self.nested(Self::type_without_suffix)?, None);
        loop {
            (ty, pointee) = match self.token.kind {
                Kind::OpenParen => (self.nested(|parser| parser.function_type(ty))?, None),
                _ if self.at(Kind::Star) || self.word() == "addrspace" => (self.pointer_suffix()?, Some(ty)),
                _ => break,
            };
        }
        self.types.pointee = pointee;
        Ok(ty)
    }

    /// A type that a register can have.
    pub(super) fn value_type(&mut self) -> Result<TypeId> {
        let first = self.token;
        let ty = self.any_type()?;
        if matches!(self.module.types[ty], Type::Void | Type::Function { .. }) {
            return self.fail(self.since(first), format!("no value has the type {}", self.spell(ty)));
        }
        Ok(ty)
    }

    /// A type that memory can hold.
    pub(super) fn sized_type(&mut self) -> Result<TypeId> {
        let first = self.token;
        let ty = self.value_type()?;
        self.require_size(ty, self.since(first))?;
        Ok(ty)
    }

    pub(super) fn require_size(&self, ty: TypeId, span: Span) -> Result<()> {
        let types = &self.module.types;
        let sized_by_target = |part| matches!(&types[part], Type::Unsupported(name) if name.contains(['<', '(']));
        if types.extent(ty).is_none()
            && !types.unsupported_part(ty).is_some_and(sized_by_target)
            && !self.lacks_definition(ty)
        {
            return self.fail(span, format!("the type {} has no size", self.spell(ty)));
        }
        Ok(())
    }

    /// Why an instruction with a value of this type cannot be checked.
    pub(super) fn type_obstacle(&self, ty: TypeId) -> Option<String> {
        if let Some(part) = self.module.types.unsupported_part(ty) {
            let remark = if self.lacks_definition(part) { ", which is not defined" } else { "" };
            return Some(format!("the type {}{remark}", self.spell(part)));
        }
        (self.module.types.scalar_count(ty) > MAX_SCALARS_IN_VALUE)
            .then(|| format!("a value with more than {MAX_SCALARS_IN_VALUE} elements"))
    }

    /// A named type may point to itself, so in a definition what a typed pointer points to must not be looked up.
    fn skip_typed_pointer(&mut self) -> Result<Option<TypeId>> {
        let first = self.token;
        let mut pointer = None;
        self.skip_group()?;
        loop {
            if self.at(Kind::OpenParen) {
                self.skip_group()?;
                pointer = None;
            } else if self.slice(first.span) == "ptr" || !(self.at(Kind::Star) || self.word() == "addrspace") {
                break;
            } else {
                pointer = Some(self.pointer_suffix()?);
            }
        }
        if pointer.is_none() {
            self.seek(first);
        }
        Ok(pointer)
    }

    fn pointer_suffix(&mut self) -> Result<TypeId> {
        let pointer = self.address_space()?;
        if self.eat(Kind::Star) { Ok(pointer) } else { self.expected("`*`") }
    }

    /// Reads an optional `addrspace(N)`, and gives the type of pointers into it.
    pub(super) fn address_space(&mut self) -> Result<TypeId> {
        if !self.eat_word("addrspace") {
            return Ok(self.types.pointer);
        }
        self.expect(Kind::OpenParen)?;
        let space: u64 = self.parsed("the number of an address space")?;
        self.expect(Kind::CloseParen)?;
        if space == 0 {
            return Ok(self.types.pointer);
        }
        let extent = self.module.types.layout.pointer(space);
        Ok(self.module.types.intern_unsupported(format!("ptr addrspace({space})"), Some(extent)))
    }

    fn type_without_suffix(&mut self) -> Result<TypeId> {
        match self.token.kind {
            Kind::Word if is_type_word(self.word()) => self.keyword_type(),
            Kind::Local => {
                let name = self.advance();
                self.named_type(name)
            }
            Kind::OpenBrace => self.struct_type(false),
            Kind::OpenBracket => {
                self.advance();
                let length = self.parsed("the length of the array")?;
                self.expect_word("x")?;
                let element = self.value_type()?;
                self.expect(Kind::CloseBracket)?;
                self.intern(Type::Array { length, element })
            }
            Kind::OpenAngle => {
                self.advance();
                let ty = if self.at(Kind::OpenBrace) { self.struct_type(true)? } else { self.vector_type()? };
                self.expect(Kind::CloseAngle)?;
                Ok(ty)
            }
            _ => self.expected("a type"),
        }
    }

    fn keyword_type(&mut self) -> Result<TypeId> {
        let word = self.word();
        let first = self.advance();
        if let Some(digits) = integer_width(word) {
            return match digits.parse() {
                Ok(width @ 1..=MAX_INTEGER_WIDTH) => self.intern(Type::Int(width)),
                Ok(width @ 1..=LLVM_MAX_INTEGER_WIDTH) => {
                    let extent = self.module.types.layout.integer(width);
                    Ok(self.module.types.intern_unsupported(format!("i{width}"), Some(extent)))
                }
                _ => self.fail(first.span, format!("an integer type has 1 to {LLVM_MAX_INTEGER_WIDTH} bits")),
            };
        }
        match word {
            "ptr" => self.address_space(),
            "void" => Ok(self.types.void),
            "x86_mmx" | "x86_amx" => {
                let extent = self.module.types.layout.vector(if word == "x86_mmx" { 64 } else { 8192 });
                Ok(self.module.types.intern_unsupported(word.into(), Some(extent)))
            }
            "target" => {
                self.skip_group()?;
                Ok(self.unsized_type(self.slice(self.since(first))))
            }
            _ => match word.parse() {
                Ok(kind) => self.intern(Type::Float(kind)),
                Err(_) => Ok(self.unsized_type(word)),
            },
        }
    }

    pub(super) fn named_type(&mut self, name: Token) -> Result<TypeId> {
        let key = self.contents(name);
        let definition = match self.outline.types.get(&key) {
            Some(&Lazy::Read(ty)) => return Ok(ty),
            Some(&Lazy::Unread(definition)) => definition,
            Some(Lazy::Reading) => {
                return self.fail(name.span, format!("the type {} contains itself", self.quote(name.span)));
            }
            None => return self.missing_type(name),
        };
        self.outline.types.insert(key.clone(), Lazy::Reading);
        // The struct that follows counts as this level.
        let is_struct = u32::from(matches!(definition.kind, Kind::OpenBrace | Kind::OpenAngle)).min(self.depth);
        self.depth -= is_struct;
        let ty = self.visit(definition, |parser| parser.type_definition(name));
        self.depth += is_struct;
        let ty = ty?;
        if self.author == Author::User {
            self.module.types.name_struct(ty, self.slice(name.span));
        }
        self.outline.types.insert(key, Lazy::Read(ty));
        Ok(ty)
    }

    /// Reads what follows `%name = type`.
    pub(super) fn type_definition(&mut self, name: Token) -> Result<TypeId> {
        if self.eat_word("opaque") {
            return Ok(self.unsized_type(self.slice(name.span)));
        }
        let outer = std::mem::replace(&mut self.types.in_definition, true);
        let ty = self.any_type();
        self.types.in_definition = outer;
        ty
    }

    fn struct_type(&mut self, packed: bool) -> Result<TypeId> {
        self.advance();
        let fields = self.list(Kind::CloseBrace, Self::value_type)?;
        self.intern(Type::Struct { fields, packed })
    }

    fn vector_type(&mut self) -> Result<TypeId> {
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let length: std::num::NonZeroU32 = self.parsed("the length of the vector")?;
        self.expect_word("x")?;
        let element = self.value_type()?;
        if !(self.is_integer(element) || self.is_float(element) || self.is_pointer(element)) {
            return self.fail(self.previous, "a vector holds integers, floats or pointers");
        }
        self.shaped(Some(Lanes { length: length.get(), scalable }), element)
    }

    fn function_type(&mut self, result: TypeId) -> Result<TypeId> {
        if matches!(self.module.types[result], Type::Function { .. }) {
            return self.fail(self.token.span, "a function cannot return a function");
        }
        let (parameters, variadic) = self.parameter_list(Self::value_type)?;
        self.intern(Type::Function { result, parameters, variadic })
    }

    /// Also says whether the list ends in `...`.
    pub(super) fn parameter_list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<(Vec<T>, bool)> {
        self.expect(Kind::OpenParen)?;
        let mut items = Vec::new();
        let mut variadic = false;
        self.list(Kind::CloseParen, |parser| {
            variadic = parser.eat(Kind::Ellipsis);
            if !variadic {
                items.push(item(parser)?);
            } else if !parser.at(Kind::CloseParen) {
                return parser.expected("`)` after `...`");
            }
            Ok(())
        })?;
        Ok((items, variadic))
    }

    /// Splits a type into its lanes, if it is a vector, and their type.
    pub(super) fn shape(&self, ty: TypeId) -> (Option<Lanes>, TypeId) {
        match self.module.types[ty] {
            Type::Vector { length, element } => (Some(Lanes { length, scalable: false }), element),
            Type::Unsupported(_) => match self.types.scalable.get(&ty) {
                Some(&(length, element)) => (Some(Lanes { length, scalable: true }), element),
                None => (None, ty),
            },
            _ => (None, ty),
        }
    }

    /// The inverse of `shape`.
    pub(super) fn shaped(&mut self, lanes: Option<Lanes>, element: TypeId) -> Result<TypeId> {
        match lanes {
            None => Ok(element),
            Some(Lanes { length, scalable: false }) => self.intern(Type::Vector { length, element }),
            Some(Lanes { length, scalable: true }) => {
                let ty = self.unsized_type(&format!("<vscale x {length} x {}>", self.module.types.spell(element)));
                self.types.scalable.insert(ty, (length, element));
                Ok(ty)
            }
        }
    }

    pub(super) fn is_integer(&self, ty: TypeId) -> bool {
        match &self.module.types[ty] {
            Type::Unsupported(spelling) => integer_width(spelling).is_some(),
            other => matches!(other, Type::Int(_)),
        }
    }

    pub(super) fn is_float(&self, ty: TypeId) -> bool {
        matches!(self.module.types[ty], Type::Float(_))
    }

    pub(super) fn is_pointer(&self, ty: TypeId) -> bool {
        match &self.module.types[ty] {
            Type::Unsupported(spelling) => spelling.starts_with("ptr "),
            other => matches!(other, Type::Pointer),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Lanes {
    pub length: u32,
    pub scalable: bool,
}
