//! The way from a variable down to its elements and members, as C expressions.

use super::source_types::{CType, DEEPEST_TYPE, Parts, ends_flexibly};
use crate::ir::{DebugInfo, Member};
use std::fmt::Display;

/// A byte of something that a C expression names.
#[derive(Clone, Debug)]
pub(super) struct Part {
    text: String,
    /// `text` is a pointer to it.
    through_pointer: bool,
    /// It is an array of so many `ty`, for which there is no type.
    count: Option<u64>,
    pub ty: Option<CType>,
    pub offset: u64,
    pub element: Option<Element>,
}

/// A place in an array.
#[derive(Clone, Debug)]
pub(super) struct Element {
    pub array: String,
    pub index: u64,
    pub length: Option<u64>,
}

/// A scalar or a bit-field among some bytes.
#[derive(Clone, Debug)]
pub(super) struct Leaf {
    pub part: Part,
    /// Of its lowest bit, when those bytes are read as one number.
    pub shift: u32,
    pub width: u32,
    pub is_bit_field: bool,
}

impl Part {
    pub fn new(text: String, ty: Option<CType>) -> Self {
        Self { text, through_pointer: false, count: None, ty, offset: 0, element: None }
    }

    pub fn behind(pointer: String, ty: Option<CType>) -> Self {
        Self { through_pointer: true, ..Self::new(pointer, ty) }
    }

    pub fn array(text: String, element: CType, count: u64) -> Self {
        Self { count: Some(count), ..Self::new(text, Some(element)) }
    }

    pub fn at(self, offset: u64) -> Self {
        Self { offset: self.offset.wrapping_add(offset), ..self }
    }

    pub fn renamed(self, text: String) -> Self {
        Self { text, through_pointer: false, ..self }
    }

    pub fn spell(&self) -> String {
        let star = if self.through_pointer { "*" } else { "" };
        match self.offset {
            0 => format!("{star}{}", self.text),
            offset => format!("{star}{} at byte {offset}", self.text),
        }
    }

    pub fn spell_address(&self) -> String {
        if self.through_pointer && self.offset == 0 { self.text.clone() } else { format!("&{}", self.spell()) }
    }

    /// Its type, if it is all that and has `size` bytes.
    pub fn exact_type(&self, debug: &DebugInfo, size: Option<u64>) -> Option<CType> {
        let fits = |ty: &CType| size.is_none() || ty.size(debug) == size || ty.value_size(debug) == size;
        self.ty.filter(|ty| self.offset == 0 && self.count.is_none() && fits(ty))
    }

    /// The type of its elements, the size of one, and how many there are.
    fn elements(&self, debug: &DebugInfo) -> Option<(CType, u64, Option<u64>)> {
        let (element, length) = match (self.count, self.ty?.parts(debug)) {
            (Some(count), _) => (self.ty?, Some(count)),
            (_, Parts::Elements(element, length)) => (element, length.filter(|&length| length > 0)),
            _ => return None,
        };
        Some((element, element.size(debug)?, length))
    }

    fn array_text(&self) -> String {
        if self.through_pointer { format!("(*{})", self.text) } else { self.text.clone() }
    }

    fn element(&self, ty: CType, index: u64, length: Option<u64>) -> Self {
        let array = self.array_text();
        let part = Self::new(format!("{array}[{index}]"), Some(ty));
        Self { element: Some(Element { array, index, length }), ..part }
    }

    fn member(&self, member: &Member) -> Self {
        let ty = Some(member.ty.into());
        match (&member.name[..], self.through_pointer) {
            ("", _) => Self { through_pointer: self.through_pointer, ..Self::new(self.text.clone(), ty) },
            (name, true) => Self::new(format!("{}->{name}", self.text), ty),
            (name, false) => Self::new(format!("{}.{name}", self.text), ty),
        }
    }

    /// The element or member that holds the next `size` bytes.
    fn inner(&self, debug: &DebugInfo, size: u64) -> Option<Self> {
        if let Some((element, stride, length)) = self.elements(debug) {
            return (size <= stride - self.offset % stride)
                .then(|| self.element(element, self.offset / stride, length).at(self.offset % stride));
        }
        let Parts::Members(members) = self.ty?.parts(debug) else { return None };
        let holders = members.iter().filter(|member| member.field_bits.is_none()).filter_map(|member| {
            let (offset, ty) = (self.offset.checked_sub(member.offset_bits / 8)?, CType::from(member.ty));
            let is_exact = offset == 0 && ty.size(debug) == Some(size) && ty.notation(debug).is_some();
            ty.size(debug)
                .is_none_or(|length| offset.saturating_add(size) <= length)
                .then_some((member, offset, is_exact))
        });
        // In a union, the member that is read as it is.
        let (member, offset, _) = holders.min_by_key(|&(_, _, is_exact)| !is_exact)?;
        Some(self.member(member).at(offset))
    }

    /// The innermost part that holds the next `size` bytes. With no size, the outermost one that starts here.
    pub fn narrowed(mut self, debug: &DebugInfo, size: Option<u64>) -> Self {
        for _ in 0..DEEPEST_TYPE {
            let goes_on = self.offset > 0 || size.is_some() || self.count.is_some();
            let Some(inner) = self.inner(debug, size.unwrap_or(1).max(1)).filter(|_| goes_on) else { break };
            self = inner;
        }
        self
    }

    /// Moves on by `index` elements of `stride` bytes, where the index is an expression.
    pub fn indexed(mut self, debug: &DebugInfo, index: impl Display, stride: u64) -> Option<Self> {
        for _ in 0..DEEPEST_TYPE {
            match self.elements(debug) {
                Some((element, size, _)) if size == stride && self.offset < stride => {
                    return Some(Self::new(format!("{}[{index}]", self.array_text()), Some(element)).at(self.offset));
                }
                _ => self = self.inner(debug, 1)?,
            }
        }
        None
    }

    /// The same, by arithmetic on the pointer that it is behind.
    pub fn beside(&self, debug: &DebugInfo, index: impl Display, stride: u64) -> Option<Self> {
        let fits = self.through_pointer && self.ty.is_none_or(|ty| ty.size(debug) == Some(stride));
        fits.then(|| Self::new(format!("{}[{index}]", self.text), self.ty).at(self.offset))
    }

    /// For an offset that leaves what a pointer points to: the neighbour that it lies in.
    pub fn in_neighbour(self, debug: &DebugInfo) -> Self {
        let size = self.ty.filter(|&ty| !ends_flexibly(debug, ty)).and_then(|ty| ty.size(debug));
        let neighbour = size.filter(|&size| self.offset >= size).and_then(|size| {
            let (offset, stride) = (self.offset as i64, i64::try_from(size).ok()?);
            Self { offset: offset.rem_euclid(stride) as u64, ..self.clone() }.beside(
                debug,
                offset.div_euclid(stride),
                size,
            )
        });
        neighbour.unwrap_or(self)
    }

    /// What makes up the next `size` bytes, padding aside. `None` if they cut a scalar in two.
    pub fn leaves(&self, debug: &DebugInfo, size: u64, big_endian: bool) -> Option<Vec<Leaf>> {
        let (from, to) = (self.offset.checked_mul(8)?, self.offset.checked_add(size)?.checked_mul(8)?);
        let (mut leaves, mut pending) = (Vec::new(), vec![(Self { offset: 0, ..self.clone() }, 0u64, None)]);
        while let Some((part, start, field_bits)) = pending.pop() {
            let ty = part.ty?;
            if let Some((element, stride, length)) = part.elements(debug) {
                let stride = stride.checked_mul(8)?;
                let end = to.saturating_sub(start).div_ceil(stride).min(length.unwrap_or(u64::MAX));
                let indices = (from.saturating_sub(start) / stride..end).rev();
                pending.extend(indices.map(|it| (part.element(element, it, length), start + it * stride, None)));
            } else if let Parts::Members(mut members) = ty.parts(debug) {
                let bits = |it: &Member| it.field_bits.or_else(|| CType::from(it.ty).size(debug)?.checked_mul(8));
                if ty.is_union(debug) {
                    members = members.iter().rev().max_by_key(|it| bits(it)).map_or(&[], std::slice::from_ref);
                }
                for member in members.iter().rev() {
                    let start = start.checked_add(member.offset_bits)?;
                    if start < to && bits(member).is_none_or(|bits| start.saturating_add(bits) > from) {
                        pending.push((part.member(member), start, member.field_bits));
                    }
                }
            } else if let Some(width) = field_bits.or_else(|| ty.value_size(debug)?.checked_mul(8)) {
                let (before, after) = (start.checked_sub(from)?, to.checked_sub(start.checked_add(width)?)?);
                let (shift, width) = (if big_endian { after } else { before } as u32, width as u32);
                leaves.extend((width > 0).then_some(Leaf { part, shift, width, is_bit_field: field_bits.is_some() }));
            }
        }
        Some(leaves)
    }
}
