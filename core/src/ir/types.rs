//! Interned types, and their sizes under the module's data layout.

use crate::id::id_type;

id_type!(
    /// Equal types have equal ids. Named structs are compared by their fields.
    TypeId
);

/// The widest integer that can be checked; a wider one is `Type::Unsupported`.
pub(crate) const MAX_INTEGER_WIDTH: u32 = 4096;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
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
#[derive(Debug, Default)]
pub(crate) struct Types {}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, _id: TypeId) -> &Type {
        todo!()
    }
}

impl Types {
    /// At most 64.
    pub fn pointer_width(&self) -> u32 {
        todo!()
    }

    pub fn big_endian(&self) -> bool {
        todo!()
    }

    /// The bytes that a load or store touches.
    pub fn store_size(&self, _id: TypeId) -> u64 {
        todo!()
    }

    /// The bytes between neighbours in an array.
    pub fn allocation_size(&self, _id: TypeId) -> u64 {
        todo!()
    }

    pub fn alignment(&self, _id: TypeId) -> u64 {
        todo!()
    }

    /// The type and byte offset of a struct's field or of an array's or vector's element.
    pub fn member(&self, _aggregate: TypeId, _index: u64) -> (TypeId, u64) {
        todo!()
    }

    /// The type as LLVM would print it with opaque pointers.
    pub fn spell(&self, _id: TypeId) -> String {
        todo!()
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
