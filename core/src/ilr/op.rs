//! The sorts and the operator table.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sort {
    Bits(u16),
    /// An object and an offset.
    Pointer,
    /// A value on its way into memory, with its object or its poison condition.
    Cell,
    /// The bytes of one object.
    Contents,
    /// The contents of all objects.
    Memory,
    /// Which objects are alive.
    Heap,
}

impl Sort {
    pub const BOOL: Self = Self::Bits(1);

    pub fn bits(width: u32) -> Self {
        Self::Bits(u16::try_from(width).expect("the parser limits widths"))
    }
}

/// What a read asks of the bytes that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lane {
    Bits,
    Pointer,
    /// The pointer that an integer came from.
    Provenance,
    Poison,
}

const COMMUTES: u8 = 1;
/// How it reads its operands, where that matters.
const UNSIGNED: u8 = 2;
const SIGNED: u8 = 4;

/// By family, each operator's name, arity and traits. Their order means nothing.
macro_rules! operators {
    ($($family:ident { $($(#[$doc:meta])* $variant:ident $name:literal $arity:literal $($trait:ident)*,)* })*) => {
        /// Division and shifts are total, as in SMT-LIB. An overflow test is true when the operation overflows.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op { $($($(#[$doc])* $variant,)*)* }

        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Family { $($family,)* }

        impl Op {
            /// `op as usize` indexes a table of this length.
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            pub fn arity(self) -> usize {
                match self { $($(Self::$variant => $arity,)*)* }
            }

            pub fn family(self) -> Family {
                match self { $($(Self::$variant)|* => Family::$family,)* }
            }

            fn traits(self) -> u8 {
                match self { $($(Self::$variant => 0 $(| $trait)*,)*)* }
            }
        }
    };
}

operators! {
    Leaf {
        Constant "constant" 0,
        /// Of sort `Bits` or `Contents`.
        Variable "variable" 0,
    }
    Logic {
        Not "not" 1,
        And "and" 2 COMMUTES,
        Or "or" 2 COMMUTES,
        Xor "xor" 2 COMMUTES,
    }
    Arithmetic {
        Add "add" 2 COMMUTES,
        Sub "sub" 2,
        Mul "mul" 2 COMMUTES,
        UDiv "udiv" 2 UNSIGNED,
        SDiv "sdiv" 2 SIGNED,
        URem "urem" 2 UNSIGNED,
        SRem "srem" 2 SIGNED,
    }
    Shift {
        Shl "shl" 2,
        LShr "lshr" 2 UNSIGNED,
        AShr "ashr" 2 SIGNED,
    }
    Comparison {
        Eq "eq" 2 COMMUTES,
        Ne "ne" 2 COMMUTES,
        Ult "ult" 2 UNSIGNED,
        Ule "ule" 2 UNSIGNED,
        Ugt "ugt" 2 UNSIGNED,
        Uge "uge" 2 UNSIGNED,
        Slt "slt" 2 SIGNED,
        Sle "sle" 2 SIGNED,
        Sgt "sgt" 2 SIGNED,
        Sge "sge" 2 SIGNED,
    }
    Overflow {
        UAddO "uaddo" 2 COMMUTES UNSIGNED,
        SAddO "saddo" 2 COMMUTES SIGNED,
        USubO "usubo" 2 UNSIGNED,
        SSubO "ssubo" 2 SIGNED,
        UMulO "umulo" 2 COMMUTES UNSIGNED,
        SMulO "smulo" 2 COMMUTES SIGNED,
        SDivO "sdivo" 2 SIGNED,
    }
    Resize {
        /// To the width of the sort, which may be the operand's own.
        ZExt "zext" 1 UNSIGNED,
        SExt "sext" 1 SIGNED,
        /// The parameter is the lowest bit; from bit 0 it is a truncation.
        Extract "extract" 1,
        /// The first operand is the high part.
        Concat "concat" 2 UNSIGNED,
    }
    Select {
        /// Of any sort.
        Select "select" 3,
    }
    // On binary16, binary32 and binary64, to nearest even, with one NaN: quiet, positive, no payload.
    Float {
        FAdd "fadd" 2 COMMUTES,
        FSub "fsub" 2,
        FMul "fmul" 2 COMMUTES,
        FDiv "fdiv" 2,
        /// What is left by a quotient that is cut toward zero.
        FRem "frem" 2,
        /// `x * y + z`, rounded once.
        FFma "ffma" 3,
        FSqrt "fsqrt" 1,
        FFloor "ffloor" 1,
        FCeil "fceil" 1,
        FTrunc "ftrunc" 1,
        /// Ties away from zero.
        FRound "fround" 1,
        FRoundEven "froundeven" 1,
    }
    FloatComparison {
        /// False if either side is NaN, like the next two.
        FEq "feq" 2 COMMUTES,
        FLt "flt" 2,
        FLe "fle" 2,
    }
    FloatConversion {
        /// To another float width. Here and in the next two, the parameter is 1 if the result is a `bfloat`.
        FConvert "fconvert" 1,
        UToF "utof" 1 UNSIGNED,
        SToF "stof" 1 SIGNED,
        /// Toward zero; 0 if it does not fit.
        FToU "ftou" 1,
        FToS "ftos" 1,
        /// Whether the float, cut toward zero, fits an integer as wide as the parameter.
        FFitsU "ffitsu" 1,
        FFitsS "ffitss" 1,
    }
    Pointer {
        /// `(object, offset)`. An object is always a constant: its number.
        Pointer "pointer" 2,
        /// `(pointer, bytes)`
        Advance "advance" 2,
        /// `(pointer, object)`
        PointsTo "pointsto" 2,
        /// The number of a pointer's object, in 32 bits.
        ObjectOf "object" 1,
        OffsetOf "offset" 1,
        /// `(pointer, object)`: its offset, given that it points into that object.
        OffsetIn "offsetin" 2,
        AddressOf "address" 1,
        /// `(pointer, address)`: the pointer into the same object that has this address.
        Locate "locate" 2,
        SameObject "sameobject" 2,
        /// `(pointer, pointer)`
        SamePlace "sameplace" 2,
        /// `(pointer, pointer)`: the parameter is 1 if addresses are read as signed.
        Below "below" 2,
        /// `(bits, pointer)`: an integer that came from a pointer.
        Tagged "tagged" 2,
        /// `(value, condition)`
        Poisoned "poisoned" 2,
    }
    Memory {
        /// The globals as initialised.
        InitialMemory "initial" 0,
        /// `(memory, object, contents)`
        Create "create" 3,
        /// `(memory, pointer, value)`. Here and in loads, writes and reads, the parameter is the size in bytes.
        Store "store" 3,
        /// `(memory, pointer, byte, length)`
        Set "set" 4,
        /// `(memory, to, from, length)`
        Copy "copy" 4,
        /// `(memory, pointer, contents, length)`
        Paste "paste" 4,
        /// `(memory, pointer)`
        Load "load" 2,
        LoadPointer "loadpointer" 2,
        LoadProvenance "loadprovenance" 2,
        LoadPoison "loadpoison" 2,
    }
    Contents {
        /// `(memory, object)`
        ContentsOf "contents" 2,
        /// `(value)`: the same byte everywhere.
        Repeat "repeat" 1,
        /// `(contents, distance)`: byte `i` is the operand's byte `i + distance`.
        Shift "shifted" 2,
        /// `(contents)`: the same bytes, with pointers in them being input pointers.
        External "external" 1,
        /// `(contents, offset, value)`
        Write "write" 3,
        /// `(contents, offset, length, source)`: in that range, the source's bytes at the same offsets.
        Overlay "overlay" 4,
        /// `(contents, offset)`. Over a variable it is left to the solver, and is little-endian.
        Read "read" 2,
        ReadPointer "readpointer" 2,
        ReadProvenance "readprovenance" 2,
        ReadPoison "readpoison" 2,
        /// `(memory or contents, condition)`: the same, for a read whose value matters only where the condition holds.
        Given "given" 2,
        /// `(array, index, element)`. The arrays of a formula are contents with a whole element at each offset.
        Put "put" 3,
        /// `(array, index)`
        Get "get" 2,
    }
    Heap {
        EmptyHeap "empty" 0,
        /// `(heap, object, size)`
        Malloc "malloc" 3,
        /// `(heap, pointer)`
        Free "free" 2,
        /// `(heap, object)`
        Alive "alive" 2,
        /// `(heap, pointer, size)`: the parameter is 1 for a write.
        ValidAccess "validaccess" 3,
        /// `(heap, pointer)`
        ValidFree "validfree" 2,
    }
}

impl Op {
    pub fn is_commutative(self) -> bool {
        self.traits() & COMMUTES != 0
    }

    pub fn reads_unsigned(self) -> bool {
        self.traits() & UNSIGNED != 0
    }

    pub fn reads_signed(self) -> bool {
        self.traits() & SIGNED != 0
    }

    pub fn is_comparison(self) -> bool {
        self.family() == Family::Comparison
    }

    /// Whether it takes two bit-vectors to a truth value.
    pub fn is_predicate(self) -> bool {
        matches!(self.family(), Family::Comparison | Family::Overflow | Family::FloatComparison)
    }

    /// Whether it works on integers that all have one width.
    pub fn is_on_one_width(self) -> bool {
        use Family::*;
        matches!(self.family(), Logic | Arithmetic | Shift | Comparison | Overflow)
    }

    /// Whether the solver takes it as it is.
    pub fn is_bit_vector(self) -> bool {
        self.is_on_one_width() || matches!(self.family(), Family::Leaf | Family::Resize | Family::Select)
    }

    pub fn is_float(self) -> bool {
        matches!(self.family(), Family::Float | Family::FloatComparison | Family::FloatConversion)
    }

    /// Whether `apply` can compute it from the values of its operands.
    pub fn is_computable(self) -> bool {
        self.is_float() || self.is_bit_vector() && self.family() != Family::Leaf
    }

    #[cfg(test)]
    pub fn all_that(test: fn(Self) -> bool) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |&op| test(op))
    }

    /// Which operand is the number of an object.
    pub fn object_position(self) -> Option<usize> {
        use Op::*;
        match self {
            Pointer => Some(0),
            PointsTo | OffsetIn | Create | ContentsOf | Malloc | Alive => Some(1),
            _ => None,
        }
    }

    /// The lane of a load or a read.
    pub fn lane(self) -> Option<Lane> {
        match self {
            Self::Load | Self::Read => Some(Lane::Bits),
            Self::LoadPointer | Self::ReadPointer => Some(Lane::Pointer),
            Self::LoadProvenance | Self::ReadProvenance => Some(Lane::Provenance),
            Self::LoadPoison | Self::ReadPoison => Some(Lane::Poison),
            _ => None,
        }
    }
}

impl Lane {
    pub fn load(self) -> Op {
        [Op::Load, Op::LoadPointer, Op::LoadProvenance, Op::LoadPoison][self as usize]
    }

    pub fn read(self) -> Op {
        [Op::Read, Op::ReadPointer, Op::ReadProvenance, Op::ReadPoison][self as usize]
    }

    pub fn sort(self, bytes: u16) -> Sort {
        match self {
            Self::Bits => Sort::Bits(bytes * 8),
            Self::Pointer | Self::Provenance => Sort::Pointer,
            Self::Poison => Sort::BOOL,
        }
    }
}
