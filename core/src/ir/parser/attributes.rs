//! Reads attributes. Each LLVM release adds some, so those that do not matter here are skipped by their shape.

use super::keywords::{is_constant_word, is_pledge};
use super::types::is_type_word;
use super::{Kind, Parser, Result, literals};
use crate::ir::{Attributes, Pledges, Span, Type, TypeId};
use num_bigint::BigUint;

/// The attributes of a function that matter here.
#[derive(Clone, Default)]
pub(super) struct FunctionTraits {
    pub optnone: bool,
    pub noreturn: bool,
    pub nomerge: bool,
    /// It has one that no front end gives to a definition.
    pub inferred: bool,
    pub null_is_valid: bool,
    pub flushes_subnormals: bool,
    pub pledges: Pledges,
}

impl FunctionTraits {
    pub fn include(&mut self, other: &Self) {
        self.pledges.extend_from_slice(&other.pledges);
        self.optnone |= other.optnone;
        self.inferred |= other.inferred;
        self.noreturn |= other.noreturn;
        self.nomerge |= other.nomerge;
        self.null_is_valid |= other.null_is_valid;
        self.flushes_subnormals |= other.flushes_subnormals;
    }
}

/// Attributes whose type is yet to be checked against the value's.
pub(super) struct Promises {
    attributes: Attributes,
    range: Option<(TypeId, Span)>,
    excluded_floats: u64,
}

impl Parser<'_> {
    /// Reads the attributes after the type of a parameter or argument.
    pub(super) fn value_attributes(&mut self, ty: TypeId) -> Result<Attributes> {
        let promises = self.promises()?;
        self.attributes_for(promises, ty)
    }

    /// Reads up to a type or a value. Linkage and calling conventions have the shape of attributes, and go too.
    pub(super) fn promises(&mut self) -> Result<Promises> {
        let (mut attributes, pointee) = (Attributes::default(), self.types.pointee);
        let (mut range, mut excluded_floats) = (None, 0);
        loop {
            let word = self.word();
            if self.eat(Kind::String) {
                if self.eat(Kind::Equals) {
                    self.expect(Kind::String)?;
                }
                continue;
            }
            if word.is_empty() || word == "addrspace" || is_type_word(word) || is_constant_word(word) {
                return Ok(Promises { attributes, range, excluded_floats });
            }
            let first = self.advance();
            match word {
                "noundef" => attributes.noundef = true,
                "nonnull" => attributes.nonnull = true,
                "noalias" => attributes.noalias = true,
                "zeroext" => attributes.zeroext = true,
                "signext" => attributes.signext = true,
                "align" if self.at(Kind::OpenParen) => {
                    attributes.alignment = Some(self.parenthesised(Self::alignment)?)
                }
                "align" => attributes.alignment = Some(self.alignment()?),
                "dereferenceable" | "dereferenceable_or_null" => {
                    attributes
                        .make_dereferenceable(word, self.parenthesised(|parser| parser.parsed("a number of bytes"))?);
                }
                "nofpclass" => excluded_floats = self.parenthesised(Self::float_classes)?,
                "byval" => attributes.byval = Some(self.passed_type(pointee)?),
                "sret" => attributes.sret = Some(self.passed_type(pointee)?),
                "range" => {
                    self.expect(Kind::OpenParen)?;
                    let ty = self.value_type()?;
                    let low = self.range_bound(ty)?;
                    self.expect(Kind::Comma)?;
                    let high = self.range_bound(ty)?;
                    self.expect(Kind::CloseParen)?;
                    attributes.ranges = vec![(low, high)];
                    range = Some((ty, self.since(first)));
                }
                "cc" => _ = self.parsed::<u32>("the number of a calling convention")?,
                _ => {
                    if self.at(Kind::OpenParen) {
                        self.skip_group()?;
                    }
                    attributes.pledges.extend(is_pledge(word).then(|| self.slice(self.since(first)).into()));
                }
            }
        }
    }

    fn float_classes(&mut self) -> Result<u64> {
        const NAMES: &str = "snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf";
        if self.at(Kind::Integer) {
            return self.parsed("a mask of classes");
        }
        let mut mask = 0;
        while !self.at(Kind::CloseParen) {
            // With no first letter, a name stands for both of its kind.
            let covers = |name: &str| [name, &name[1..], "all"].contains(&self.word());
            match NAMES.split(' ').zip(0..).filter(|it| covers(it.0)).map(|it| 1 << it.1).sum::<u64>() {
                0 => return self.expected("a class of floats, such as `nan` or `pinf`"),
                classes => mask |= classes,
            }
            self.advance();
        }
        Ok(mask)
    }

    pub(super) fn attributes_for(&self, promises: Promises, ty: TypeId) -> Result<Attributes> {
        let Promises { mut attributes, range, excluded_floats } = promises;
        match self.module.types[self.module.types.lane(ty)] {
            _ if excluded_floats == 0 => {}
            Type::Float(kind) if kind.width() <= 64 => attributes.excluded_floats = Some((excluded_floats, kind)),
            _ => attributes.pledges.push(format!("nofpclass({excluded_floats})")),
        }
        if let Some((range_type, span)) = range
            && range_type != self.shape(ty).1
        {
            return self.fail(span, format!("this range does not suit a value of the type {}", self.spell(ty)));
        }
        let needs_pointer = attributes.byval.or(attributes.sret).is_some() || attributes.dereferenceable.is_some();
        if needs_pointer && !self.is_pointer(ty) {
            let message = format!("`byval`, `sret` and `dereferenceable` need a pointer, not {}", self.spell(ty));
            return self.fail(self.previous, message);
        }
        Ok(attributes)
    }

    pub(super) fn range_bound(&mut self, ty: TypeId) -> Result<BigUint> {
        let bits = match self.module.types[ty] {
            Type::Int(width) => literals::integer_bits(self.slice(self.token.span), width),
            _ => self.is_integer(ty).then_some(BigUint::ZERO),
        };
        match bits {
            Some(bits) if self.eat(Kind::Integer) => Ok(bits),
            _ if ty == self.types.boolean && matches!(self.word(), "true" | "false") => {
                let bit = self.word() == "true";
                self.advance();
                Ok(bit.into())
            }
            _ => self.expected(&format!("an integer of the type {}", self.spell(ty))),
        }
    }

    pub(super) fn parenthesised<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(Kind::OpenParen)?;
        let value = read(self)?;
        self.expect(Kind::CloseParen)?;
        Ok(value)
    }

    pub(super) fn alignment(&mut self) -> Result<u64> {
        let bytes: u64 = self.parsed("an alignment")?;
        if !bytes.is_power_of_two() || bytes > 1 << 32 {
            return self.fail(self.previous, "an alignment must be a power of two, at most 2^32");
        }
        Ok(bytes)
    }

    pub(super) fn attribute_group(&mut self) -> Result<FunctionTraits> {
        let mut traits = FunctionTraits::default();
        self.expect(Kind::OpenBrace)?;
        while !self.eat(Kind::CloseBrace) {
            if !self.function_attribute(&mut traits)? {
                return self.expected("an attribute or `}`");
            }
        }
        Ok(traits)
    }

    /// Reads one attribute of a function or call, if there is one.
    pub(super) fn function_attribute(&mut self, traits: &mut FunctionTraits) -> Result<bool> {
        if !matches!(self.token.kind, Kind::AttributeGroup | Kind::Word | Kind::String) {
            return Ok(false);
        }
        let first = self.advance();
        if first.kind == Kind::AttributeGroup {
            // LLVM too takes an undefined group for an empty one.
            self.outline.attribute_groups.get(self.bare(first)).into_iter().for_each(|group| traits.include(group));
            return Ok(true);
        }
        let name = self.slice(first.span);
        if self.eat(Kind::Equals) || self.at(Kind::OpenParen) || self.at(Kind::Integer) {
            self.skip_group()?;
        }
        traits.pledges.extend(is_pledge(name).then(|| self.slice(self.since(first)).into()));
        match name {
            "optnone" => traits.optnone = true,
            "local_unnamed_addr" | "nofree" | "nosync" => traits.inferred = true,
            "noreturn" => traits.noreturn = true,
            "nomerge" => traits.nomerge = true,
            "null_pointer_is_valid" => traits.null_is_valid = true,
            "\"target-features\"" => self.module.has_fma |= self.slice(self.since(first)).contains("+fma"),
            _ if name.trim_start_matches('"').starts_with("denormal") => {
                let whole = self.slice(self.since(first));
                traits.flushes_subnormals |=
                    ["preserve", "positive", "dynamic"].iter().any(|mode| whole.contains(mode));
            }
            _ => {}
        }
        Ok(true)
    }
}
