//! C types from debug info: their names, their parts, and how their values are written and read back.

use super::float::Format;
use super::number::Number;
use super::rare_floats::RareFloat;
use super::text::{unescape, without_backticks};
use crate::ir::{DebugInfo, FloatKind, Member, Shape, SourceTypeId, Type, TypeId, Types};
use num_bigint::BigInt;
use num_traits::Num;

/// Debug info is not checked for cycles, so each walk over types stops after this many steps.
pub(super) const DEEPEST_TYPE: usize = 32;

/// A source type, or what is left of an array type after some subscripts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct CType {
    id: SourceTypeId,
    subscripted: usize,
}

pub(super) enum Parts<'a> {
    /// The length is `None` where it is not constant.
    Elements(CType, Option<u64>),
    Members(&'a [Member]),
    None,
}

impl From<SourceTypeId> for CType {
    fn from(id: SourceTypeId) -> Self {
        Self { id, subscripted: 0 }
    }
}

impl CType {
    /// Looks through typedefs and qualifiers.
    fn plain(self, debug: &DebugInfo) -> SourceTypeId {
        let target = |id: &SourceTypeId| if let Shape::Alias(target) = debug.types[*id].shape { target } else { None };
        std::iter::successors(Some(self.id), target).take(DEEPEST_TYPE).last().unwrap_or(self.id)
    }

    pub fn parts(self, debug: &DebugInfo) -> Parts<'_> {
        let id = self.plain(debug);
        match &debug.types[id].shape {
            Shape::Array { element, lengths } => {
                let rest = Self { id, subscripted: self.subscripted + 1 };
                let element = if rest.subscripted < lengths.len() { rest } else { (*element).into() };
                Parts::Elements(element, lengths.get(self.subscripted).copied().flatten())
            }
            Shape::Record { members, .. } => Parts::Members(members),
            _ => Parts::None,
        }
    }

    /// In bytes; `None` if it is not constant, or zero.
    pub fn size(mut self, debug: &DebugInfo) -> Option<u64> {
        let mut count = 1u64;
        for _ in 0..DEEPEST_TYPE {
            let Parts::Elements(element, length) = self.parts(debug) else { break };
            (self, count) = (element, count.checked_mul(length?)?);
        }
        count.checked_mul(debug.types[self.plain(debug)].bits.div_ceil(8)).filter(|&size| size > 0)
    }

    /// The size of a scalar without the padding that a `long double` may have.
    pub fn value_size(self, debug: &DebugInfo) -> Option<u64> {
        match self.notation(debug) {
            Some(Notation::RareFloat(format)) => Some(u64::from(format.width() / 8)),
            _ => self.size(debug),
        }
    }

    pub fn is_union(self, debug: &DebugInfo) -> bool {
        matches!(debug.types[self.plain(debug)].shape, Shape::Record { union: true, .. })
    }

    pub fn is_plain_char(self, debug: &DebugInfo) -> bool {
        debug.types[self.plain(debug)].name == "char" && self.size(debug) == Some(1)
    }

    /// What a pointer points to, unless that has no size.
    pub fn pointee(self, debug: &DebugInfo) -> Option<SourceTypeId> {
        let Shape::Pointer(target) = debug.types[self.plain(debug)].shape else { return None };
        target.filter(|&target| Self::from(target).size(debug).is_some())
    }

    pub fn spell(mut self, debug: &DebugInfo) -> String {
        let mut declarator = String::new();
        for _ in 0..DEEPEST_TYPE {
            let ty = &debug.types[self.id];
            let next = match (&ty.shape, self.parts(debug)) {
                (Shape::Array { .. }, Parts::Elements(element, length)) => {
                    if declarator.starts_with('*') {
                        declarator = format!("({declarator})");
                    }
                    declarator += &length.map_or("[]".into(), |length| format!("[{length}]"));
                    Some(element)
                }
                (Shape::Pointer(target), _) if ty.name.is_empty() => {
                    declarator.insert(0, '*');
                    target.map(Self::from)
                }
                (Shape::Alias(target), _) if ty.name.is_empty() => target.map(Self::from),
                _ => break,
            };
            match next {
                Some(next) => self = next,
                None => return format!("void {declarator}").trim_end().into(),
            }
        }
        let ty = &debug.types[self.id];
        let keyword = match ty.shape {
            Shape::Record { union: true, .. } => "union",
            Shape::Record { .. } => "struct",
            Shape::Enumeration(_) => "enum",
            Shape::Other if ty.name.is_empty() => "function",
            _ => "",
        };
        let name = [keyword, &ty.name].join(" ");
        let space = if declarator.starts_with(['*', '(']) { " " } else { "" };
        format!("{}{space}{declarator}", name.trim())
    }

    /// `None` unless it is a scalar.
    pub fn notation(self, debug: &DebugInfo) -> Option<Notation> {
        let id = self.plain(debug);
        Some(match debug.types[id].shape {
            Shape::Signed => Notation::Signed,
            Shape::Unsigned | Shape::Boolean => Notation::Unsigned,
            Shape::Character { signed } => Notation::Character { signed },
            Shape::Float => debug.types[id].float.map_or(Notation::Hexadecimal, Notation::of_float),
            Shape::Pointer(_) => Notation::Pointer,
            Shape::Enumeration(_) => Notation::Enumeration(id),
            _ => return None,
        })
    }
}

/// How the bits of a scalar are written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Notation {
    Signed,
    Unsigned,
    Character { signed: bool },
    Float(Format),
    RareFloat(RareFloat),
    Pointer,
    Enumeration(SourceTypeId),
    Hexadecimal,
}

impl Notation {
    /// For when there is no debug info.
    pub fn of(types: &Types, ty: TypeId) -> Self {
        match types[ty] {
            Type::Int(1) => Self::Unsigned,
            Type::Int(_) => Self::Signed,
            Type::Pointer => Self::Pointer,
            Type::Float(kind) => Self::of_float(kind),
            _ => match types[types.lane(ty)] {
                Type::Float(kind @ (FloatKind::Float | FloatKind::Double)) => Self::of_float(kind),
                _ => Self::Hexadecimal,
            },
        }
    }

    fn of_float(kind: FloatKind) -> Self {
        match kind {
            FloatKind::Float => Self::Float(Format::Single),
            FloatKind::Double => Self::Float(Format::Double),
            FloatKind::Half => Self::RareFloat(RareFloat::HALF),
            FloatKind::BFloat => Self::RareFloat(RareFloat::BRAIN),
            FloatKind::X86Fp80 => Self::RareFloat(RareFloat::X87),
            FloatKind::Fp128 => Self::RareFloat(RareFloat::QUAD),
            FloatKind::PpcFp128 => Self::Hexadecimal,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_) | Self::RareFloat(_))
    }

    /// Whether an integer is signed; `None` for anything else.
    pub fn sign(self) -> Option<bool> {
        (self.is_signed() || matches!(self, Self::Unsigned | Self::Character { .. })).then(|| self.is_signed())
    }

    /// Corrects the guess that an integer of the IR is signed.
    pub fn with_sign(self, signed: Option<bool>) -> Self {
        if self == Self::Signed && signed == Some(false) { Self::Unsigned } else { self }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::Signed | Self::Character { signed: true } | Self::Enumeration(_))
    }

    fn enumerators(self, debug: &DebugInfo) -> &[(String, i128)] {
        let Self::Enumeration(id) = self else { return &[] };
        if let Shape::Enumeration(enumerators) = &debug.types[id].shape { enumerators } else { &[] }
    }

    pub fn write(self, debug: &DebugInfo, bits: &Number, width: u32) -> String {
        let named = self.enumerators(debug).iter().find(|(_, value)| Number::Small(*value).wrap(width) == *bits);
        match (self, named) {
            (_, Some((name, _))) => name.clone(),
            (Self::Float(format), _) => format.spell(bits),
            (Self::RareFloat(format), _) => format.spell(bits),
            (Self::Pointer, _) if bits.is_zero() => "NULL".into(),
            (Self::Pointer | Self::Hexadecimal, _) => format!("{:#x}", bits.big()),
            _ => bits.read(width, self.is_signed()).to_string(),
        }
    }

    /// Reads what `write` wrote, and also hexadecimal numbers and characters in quotes.
    pub fn parse(self, debug: &DebugInfo, text: &str, width: u32) -> Result<Number, String> {
        let text = text.trim();
        let is_no = |what: &str| match text {
            "" => format!("it needs a {what}"),
            _ => format!("`{}` is not a {what}", without_backticks(text)),
        };
        if let Self::RareFloat(format) = self {
            return format.parse(text).ok_or_else(|| is_no("number"));
        }
        if let Self::Float(format) = self {
            let value = if format == Format::Single { text.parse::<f32>().map(f64::from) } else { text.parse() };
            return value.map(|value| format.encode(value)).map_err(|_| is_no("number"));
        }
        let named = self.enumerators(debug).iter().find(|(name, _)| name == text);
        let (negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
        let (radix, digits) = digits.strip_prefix("0x").map_or((10, digits), |digits| (16, digits));
        let value = match (named, text.as_bytes()) {
            (Some((_, value)), _) => return Ok(Number::Small(*value).wrap(width)),
            (_, b"NULL") if self == Self::Pointer => Number::ZERO,
            (_, [b'\'', inside @ .., b'\'']) => match unescape(inside)?[..] {
                [byte] if width >= 8 => return Ok(u64::from(byte).into()),
                _ => return Err(is_no("character that fits")),
            },
            _ => match BigInt::from_str_radix(digits, radix) {
                Ok(value) if !digits.starts_with('-') => (if negative { -value } else { value }).into(),
                _ => return Err(is_no("whole number")),
            },
        };
        // Hexadecimal gives the bits, whatever the sign.
        let signed = self.is_signed();
        if value.fits(width, signed) || radix == 16 && value.fits(width, false) {
            return Ok(value.wrap(width));
        }
        Err(format!("{text} is not from {} to {}", Number::smallest(width, signed), Number::largest(width, signed)))
    }
}

/// Whether a struct's last member is an array that takes up whatever room follows.
pub(super) fn ends_flexibly(debug: &DebugInfo, ty: CType) -> bool {
    let Parts::Members([.., last]) = ty.parts(debug) else { return false };
    matches!(CType::from(last.ty).parts(debug), Parts::Elements(_, None | Some(0)))
}
