//! Interned types, and their sizes under the module's data layout.

use super::layout::{DataLayout, Extent};
use crate::id::id_type;
use rustc_hash::FxHashMap;

id_type!(
    /// Equal types have equal ids. Named structs are compared by their fields.
    TypeId
);

/// The widest integer that can be checked; a wider one is `Type::Unsupported`.
pub(crate) const MAX_INTEGER_WIDTH: u32 = 4096;

/// How deeply types, constants and metadata may nest, so that every stage may recurse over them.
pub(crate) const MAX_NESTING: u32 = 200;

/// Named types can double at each level; this keeps a walk over one type short.
const MAX_TYPE_PARTS: u64 = 1 << 20;

const MAX_TYPE_BYTES: u64 = 1 << 60;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Int(u32),
    Float(FloatKind),
    /// Typed and opaque pointers alike.
    Pointer,
    Array {
        length: u64,
        element: TypeId,
    },
    Vector {
        length: u32,
        element: TypeId,
    },
    Struct {
        fields: Vec<TypeId>,
        packed: bool,
    },
    Function {
        result: TypeId,
        parameters: Vec<TypeId>,
        variadic: bool,
    },
    /// Parsed but without values that can be checked: opaque structs, tokens, scalable vectors and the like.
    Unsupported(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    #[strum(serialize = "x86_fp80")]
    X86Fp80,
    Fp128,
    #[strum(serialize = "ppc_fp128")]
    PpcFp128,
}

impl FloatKind {
    pub fn width(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

/// The module's types under its data layout.
#[derive(Clone, Debug, Default)]
pub(crate) struct Types {
    pub(super) layout: DataLayout,
    entries: Vec<Entry>,
    ids: FxHashMap<Type, TypeId>,
}

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    /// For a struct, the first name that the user's text gave it, as spelled there. For a typed pointer, its spelling.
    name: Option<String>,
    /// `None` if the type has no size.
    extent: Option<Extent>,
    field_offsets: Vec<u64>,
    depth: u32,
    /// How many types it mentions when written out without names.
    parts: u64,
    scalars: u64,
    /// The first `Type::Unsupported` in it.
    unsupported: Option<TypeId>,
}

/// Why a type is refused.
#[derive(Debug, thiserror::Error)]
pub(super) enum TypeLimit {
    #[error("this type is nested more deeply than the limit of {MAX_NESTING} levels")]
    Depth,
    #[error("this type has more than the limit of {MAX_TYPE_PARTS} fields, counting nested ones")]
    Parts,
    #[error("this type is larger than the limit of 2^60 bytes")]
    Size,
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.entry(id).ty
    }
}

impl Types {
    fn entry(&self, id: TypeId) -> &Entry {
        &self.entries[id.index()]
    }

    pub(super) fn intern(&mut self, ty: Type) -> Result<TypeId, TypeLimit> {
        if let Some(&id) = self.ids.get(&ty) {
            return Ok(id);
        }
        let (extent, field_offsets) = self.measure(&ty)?;
        let (children, repeats) = match &ty {
            Type::Array { length, element } => (vec![*element], *length),
            Type::Vector { length, element } => (vec![*element], u64::from(*length)),
            Type::Struct { fields, .. } => (fields.clone(), 1),
            Type::Function { result, parameters, .. } => ([&[*result], &parameters[..]].concat(), 1),
            _ => (Vec::new(), 1),
        };
        let children = || children.iter().map(|&child| self.entry(child));
        let depth = 1 + children().map(|child| child.depth).max().unwrap_or(0);
        let parts = 1 + children().map(|child| child.parts).sum::<u64>();
        if depth > MAX_NESTING {
            return Err(TypeLimit::Depth);
        }
        if parts > MAX_TYPE_PARTS {
            return Err(TypeLimit::Parts);
        }
        let scalars = children().map(|child| child.scalars).fold(0, u64::saturating_add).saturating_mul(repeats).max(1);
        let unsupported = children().find_map(|child| child.unsupported);
        Ok(self.insert(Entry { ty, name: None, extent, field_offsets, depth, parts, scalars, unsupported }))
    }

    /// An unsupported type may still have a size, which places the fields after it.
    pub(super) fn intern_unsupported(&mut self, spelling: String, extent: Option<Extent>) -> TypeId {
        let ty = Type::Unsupported(spelling);
        self.ids.get(&ty).copied().unwrap_or_else(|| {
            let unsupported = Some(TypeId::new(self.entries.len()));
            let (name, field_offsets) = (None, Vec::new());
            self.insert(Entry { ty, name, extent, field_offsets, depth: 1, parts: 1, scalars: 1, unsupported })
        })
    }

    /// A pointer that is printed as `pointee*`. Its id is not that of other pointers, so it is only for a module that
    /// will be printed and not checked.
    pub(super) fn typed_pointer(&mut self, pointee: &str) -> TypeId {
        let name = Some(format!("{pointee}*"));
        TypeId::new(self.entries.iter().position(|entry| entry.name == name).unwrap_or_else(|| {
            self.entries.push(Entry { name, ..self.entry(self.ids[&Type::Pointer]).clone() });
            self.entries.len() - 1
        }))
    }

    fn insert(&mut self, entry: Entry) -> TypeId {
        let id = TypeId::new(self.entries.len());
        self.ids.insert(entry.ty.clone(), id);
        self.entries.push(entry);
        id
    }

    fn measure(&self, ty: &Type) -> Result<(Option<Extent>, Vec<u64>), TypeLimit> {
        let limited = |bytes: Option<u64>| bytes.filter(|&bytes| bytes <= MAX_TYPE_BYTES).ok_or(TypeLimit::Size);
        let mut offsets = Vec::new();
        let extent = match ty {
            Type::Int(width) => Some(self.layout.integer(*width)),
            Type::Float(kind) => Some(self.layout.float(kind.width())),
            Type::Pointer => Some(self.layout.pointer(0)),
            Type::Vector { length, element } => {
                self.extent(*element).map(|lane| self.layout.vector(lane.bits * u64::from(*length)))
            }
            Type::Array { length, element } => match self.extent(*element) {
                Some(element) => {
                    let bytes = limited(element.allocation_size().checked_mul(*length))?;
                    Some(Extent { bits: bytes * 8, alignment: element.alignment })
                }
                None => None,
            },
            Type::Struct { fields, packed } => {
                let (mut bytes, mut widest) = (0u64, 1);
                for &field in fields {
                    let Some(field) = self.extent(field) else { return Ok((None, vec![0; fields.len()])) };
                    let alignment = if *packed { 1 } else { field.alignment };
                    let offset = bytes.next_multiple_of(alignment);
                    offsets.push(offset);
                    bytes = limited(offset.checked_add(field.allocation_size()))?;
                    widest = widest.max(alignment);
                }
                let alignment = if *packed { 1 } else { widest.max(self.layout.aggregate_alignment) };
                Some(Extent { bits: bytes.next_multiple_of(widest) * 8, alignment })
            }
            Type::Void | Type::Function { .. } | Type::Unsupported(_) => None,
        };
        Ok((extent, offsets))
    }

    pub(super) fn extent(&self, id: TypeId) -> Option<Extent> {
        self.entry(id).extent
    }

    /// The first `Type::Unsupported` that the type is or contains.
    pub fn unsupported_part(&self, id: TypeId) -> Option<TypeId> {
        self.entry(id).unsupported
    }

    /// How many integers, floats and pointers a value holds; at least 1.
    pub(super) fn scalar_count(&self, id: TypeId) -> u64 {
        self.entry(id).scalars
    }

    pub fn holds_pointer(&self, ty: TypeId) -> bool {
        let (mut pending, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
        while let Some(ty) = pending.pop() {
            match &self[ty] {
                Type::Pointer => return true,
                Type::Array { element, .. } | Type::Vector { element, .. } => pending.push(*element),
                Type::Struct { fields, .. } if seen.insert(ty) => pending.extend(fields),
                _ => {}
            }
        }
        false
    }

    /// At most 64.
    pub fn pointer_width(&self) -> u32 {
        self.layout.pointer(0).bits as u32
    }

    pub fn big_endian(&self) -> bool {
        self.layout.big_endian
    }

    /// The bytes that a load or store touches; 0 for a type with no size.
    pub fn store_size(&self, id: TypeId) -> u64 {
        self.extent(id).map_or(0, Extent::store_size)
    }

    /// The bytes between neighbours in an array; 0 for a type with no size.
    pub fn allocation_size(&self, id: TypeId) -> u64 {
        self.extent(id).map_or(0, Extent::allocation_size)
    }

    pub fn alignment(&self, id: TypeId) -> u64 {
        self.extent(id).map_or(1, |extent| extent.alignment)
    }

    /// The type and byte offset of a struct's field or of an array's or vector's element. A vector's lanes are packed
    /// bit by bit, so their offsets are exact only if they are whole bytes.
    pub fn member(&self, aggregate: TypeId, index: u64) -> (TypeId, u64) {
        let entry = self.entry(aggregate);
        match entry.ty {
            Type::Struct { ref fields, .. } => (fields[index as usize], entry.field_offsets[index as usize]),
            Type::Array { element, .. } => (element, self.allocation_size(element).wrapping_mul(index)),
            Type::Vector { element, .. } => {
                (element, self.extent(element).map_or(0, |lane| lane.bits.wrapping_mul(index) / 8))
            }
            _ => panic!("{} has no members", self.spell(aggregate)),
        }
    }

    /// The type as LLVM would print it with opaque pointers.
    pub fn spell(&self, id: TypeId) -> String {
        self.spell_from_parts(id, Self::spell)
    }

    /// The same, but a struct goes by its name if it has one.
    pub(super) fn spell_by_name(&self, id: TypeId) -> String {
        self.entry(id).name.clone().unwrap_or_else(|| self.spell_from_parts(id, Self::spell_by_name))
    }

    pub(super) fn name_struct(&mut self, id: TypeId, name: &str) {
        if let Entry { ty: Type::Struct { .. }, name: unnamed @ None, .. } = &mut self.entries[id.index()] {
            *unnamed = Some(name.into());
        }
    }

    /// The names that `spell_by_name` uses, and what each stands for.
    pub(super) fn definitions(&self) -> impl Iterator<Item = (&String, String)> {
        (0..).map(TypeId).zip(&self.entries).filter_map(|(id, entry)| match &entry.ty {
            Type::Unsupported(name) if name.starts_with('%') => Some((name, "opaque".into())),
            Type::Pointer => None,
            _ => Some((entry.name.as_ref()?, self.spell_from_parts(id, Self::spell_by_name))),
        })
    }

    fn spell_from_parts(&self, id: TypeId, part: fn(&Self, TypeId) -> String) -> String {
        let list = |ids: &[TypeId]| ids.iter().map(|&id| part(self, id)).collect::<Vec<_>>();
        match &self[id] {
            Type::Void => "void".into(),
            Type::Int(width) => format!("i{width}"),
            Type::Float(kind) => kind.to_string(),
            Type::Pointer => "ptr".into(),
            Type::Array { length, element } => format!("[{length} x {}]", part(self, *element)),
            Type::Vector { length, element } => format!("<{length} x {}>", part(self, *element)),
            Type::Struct { fields, packed } => {
                let body = if fields.is_empty() { "{}".into() } else { format!("{{ {} }}", list(fields).join(", ")) };
                if *packed { format!("<{body}>") } else { body }
            }
            Type::Function { result, parameters, variadic } => {
                let mut parameters = list(parameters);
                parameters.extend(variadic.then(|| "...".into()));
                format!("{} ({})", part(self, *result), parameters.join(", "))
            }
            Type::Unsupported(spelling) => spelling.clone(),
        }
    }

    /// The bits of an integer, float or pointer.
    pub fn scalar_width(&self, id: TypeId) -> Option<u32> {
        match self[id] {
            Type::Int(width) => Some(width),
            Type::Float(kind) => Some(kind.width()),
            Type::Pointer => Some(self.pointer_width()),
            _ => None,
        }
    }

    /// The number of members of a struct, array or vector.
    pub fn member_count(&self, id: TypeId) -> Option<u64> {
        match &self[id] {
            Type::Array { length, .. } => Some(*length),
            Type::Vector { length, .. } => Some(u64::from(*length)),
            Type::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// A vector's element type; any other type is its own lane.
    pub fn lane(&self, id: TypeId) -> TypeId {
        match self[id] {
            Type::Vector { element, .. } => element,
            _ => id,
        }
    }
}
