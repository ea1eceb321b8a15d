//! The functions that the encoder and the replay each implement themselves.
//!
//! `Builtin::accepts` says whether a call has the operands described here; reaching one that does not is `unknown`.
//! A result that is not described is zero.

use super::transcendental::Transcendental;
use crate::options::CheckKind;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Builtin {
    /// Returns an arbitrary value and leaves memory alone; if `noreturn`, ends the path. `assumed` unless its name marks
    /// it as an input.
    Input {
        assumed: bool,
    },
    /// An `Input` that gives the entry function's parameter of this number.
    Argument(u32),
    /// `(pointer, size, name?)`: a write of arbitrary bytes.
    MakeSymbolic,
    /// `(condition)`: an integer, float or pointer that is true unless zero.
    Assume,
    /// `(condition, message?)`: fails `assertion` if zero, and then ends the path even if that check is off.
    Assert,
    /// `(message?, ...)`: fails the check, and ends the path even if it is off.
    Fail(CheckKind),
    /// `(detail?)`: fails the check if it is on, and otherwise returns.
    Sanitizer(CheckKind),
    /// Fails `abort` unless a resource has run out, and ends the path.
    Abort,
    /// Ends the path with no bug.
    Stop,
    /// Returns whether it happens, as an `i1`.
    Mishap(Mishap),
    /// `(...)`: tells the replay what a model has taken from standard input.
    Typed,
    /// Checks for leaks and ends the path.
    Finish,
    /// Reaching it is `unknown`; names the construct, as in "the library function `fork`, which has no model".
    Unsupported(String),
    Nothing,
    /// Returns its first argument.
    Identity,

    /// `(size, alignment, old?)`: a new, uninitialised heap block, or null. The alignment is a literal. The block may
    /// have the address of `old`, which is about to be freed.
    Allocate,
    /// `(pointer)`: does nothing for null.
    Free,
    /// `(pointer)`: the size of the live heap block that starts there; otherwise fails `invalid-free` and gives 0.
    BlockSize,
    Object(ObjectQuery),
    /// `(x, y)`, of the result's type: the value if both are constant, and otherwise any. The model adds its bounds.
    Estimate(Transcendental),
    /// `(pointer, mask)`: those bits of its address.
    AddressBits,
    /// `(integer)`: a pointer with that address, an access through which is `unknown`.
    InputPointer,
    /// `(to, length)`: fills the range with such pointers, every byte of which is 8.
    InputPointers,
    /// `(to, from, length, ...)`.
    Copy {
        may_overlap: bool,
    },
    /// `(to, byte, length, ...)`.
    Set,
    /// No effect unless the call is one of `Analysis::markers`.
    LifetimeStart,
    LifetimeEnd,
    /// `(size, pointer)`: an object that the range covers can no longer be written.
    InvariantStart,
    /// `(token, size, pointer)`.
    InvariantEnd,
    StackSave,
    StackRestore,
    /// Returns a pointer to a local of the innermost variadic function on the stack that holds its extra arguments.
    VariadicArguments,

    /// Only the encoder knows these: a program that the witness index has transformed is never replayed.
    Witness(WitnessCall),
    Pair(PairCall),
    Annotation(Annotation),
    Proof(ProofCall),
    /// Whoever schedules the threads sees to these.
    Thread(ThreadCall),

    /// These work lane by lane on vectors.
    Integer(IntegerIntrinsic),
    Float(FloatIntrinsic),
    /// `llvm.vector.reduce.*` on integers.
    Reduce(Reduction),
}

impl Builtin {
    /// For a name such as `fault.overlap`.
    pub(super) fn fault(name: &str) -> Option<Self> {
        name.strip_prefix("fault.")?.parse().ok().map(Self::Sanitizer)
    }
}

/// Each takes a pointer. The first two also take a length, and `Same` another pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum ObjectQuery {
    Readable,
    Writable,
    Same,
    IsBlock,
    Offset,
    Size,
}

/// What can go wrong around a program. A bug that needs none is looked for first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mishap {
    Allocation,
    Output,
    Stack,
    /// A pointer parameter of the entry function does not have an object to itself.
    Aliasing,
    /// An operation gives a NaN whose sign is set, as those of x86 are, or one with an operand's payload.
    NegativeNan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WitnessCall {
    /// `(condition)`: an assumption that is not the user's.
    Assume,
    /// `(level, condition)`: checks count only while the latest condition of every level holds.
    Focus,
    /// `(pointer, length, exact)`: makes the range arbitrary if it is exact and valid, and otherwise the whole object.
    Forget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Annotation {
    /// Whether start-up code has called the current function.
    IsEntry,
    /// `(is_limited)`: until `EndAssigns`, the objects that exist now may be written only where `Assigns` allows.
    BeginAssigns,
    /// `(pointer, length)`.
    Assigns,
    EndAssigns,
}

/// A loop goes by a number, and `step` counts the arrivals at its head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum ProofCall {
    /// Begins the head of a loop that needs no bound.
    Loop,
    /// `(loop, step)`: checks that the last round has changed only what `Forget` makes arbitrary.
    Arrive,
    /// `(loop)`: goes back to the state in which the loop was entered, and makes all that it may change arbitrary.
    Forget,
    /// `(loop, step, values...)`: the place where invariants hold, with the values that they may be about.
    Pass,
    /// `(change)`: while the sum is positive, checks are assumed to pass.
    Suppose,
    /// `(condition)`: a check that cannot be switched off.
    Claim,
    /// `(value)`: the same, though it may be poison or never have been written.
    Plain,
    /// `(pointer, offset, counts)`: what lies there, or zero if that cannot be read. If it counts, a proof rests on it.
    Peek,
    /// `(pointer)`: like the queries of these names, but for any pointer.
    Offset,
    Size,
    /// An arbitrary value for the variable of a quantifier.
    Instance,
    /// `(condition, instance)`: whether that instance decides the quantifier.
    Decided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ThreadCall {
    /// The caller's number and one. Threads are numbered from 0 as they start.
    Handle,
    /// How many have started.
    Count,
    /// Gives 0. A new thread gets 1 in a copy of the current call, with its own copy of each local that needs no memory.
    Fork,
    Finish,
    /// `(object, mask?, other?)`: no other thread moves until `End`. With a mask, the caller first waits until those bits
    /// of the object's first word are clear, or the word is `other`. Gives whether it has gone on without that.
    Begin(Section),
    End,
    /// `(lock, is_shared)`: the caller has taken a lock.
    Hold,
    /// `(lock)`.
    Drop,
}

/// What a thread does in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Section {
    /// The program's own, which takes no arguments.
    #[strum(disabled)]
    Atomic,
    #[strum(serialize = "begin")]
    Plain,
    Wait,
    /// Takes a lock, and does nothing that a `Release` does not undo.
    Lock,
    /// `other` is the handle of the thread that is waited for.
    Join,
    /// Only lets a `Lock` or a `Join` go on.
    Release,
    /// Joins those who wait for a signal.
    Doze,
    /// The wait may end for no reason, though that is no way out of a deadlock.
    Sleep,
    /// The wait may end at any time.
    Nap,
}

impl Section {
    pub fn waits(self) -> bool {
        matches!(self, Self::Wait | Self::Lock | Self::Join | Self::Sleep | Self::Nap)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PairCall {
    /// The first function is about to be called.
    Begin,
    /// `(result?)`: keeps what the first function has left, and puts memory back for the second.
    Rewind,
}

/// With the operands of the LLVM intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntegerIntrinsic {
    WithOverflow {
        op: Arithmetic,
        signed: bool,
    },
    /// Never `Mul`.
    Saturating {
        op: Arithmetic,
        signed: bool,
    },
    SaturatingShift {
        signed: bool,
    },
    Min {
        signed: bool,
    },
    Max {
        signed: bool,
    },
    /// `scmp` and `ucmp`.
    ThreeWay {
        signed: bool,
    },
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    ByteSwap,
    BitReverse,
    FunnelLeft,
    FunnelRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Sub,
    Mul,
}

/// On floats of up to 64 bits; the first two on any float type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FloatIntrinsic {
    Abs,
    CopySign,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// Ties away from zero.
    Round,
    RoundEven,
    /// `minnum` and `maxnum`: the other operand if one is NaN, and either of two zeros.
    Min,
    Max,
    /// Rounds twice.
    MulAdd,
    /// `llvm.fma`.
    FusedMulAdd,
    /// `llvm.is.fpclass`.
    IsClass,
    /// `llvm.fptosi.sat` and `llvm.fptoui.sat`.
    SaturatingToInteger {
        signed: bool,
    },
}

impl FloatIntrinsic {
    /// Whether a NaN that it gives has an open sign and payload.
    pub fn makes_nans(self) -> bool {
        use FloatIntrinsic::*;
        matches!(self, Sqrt | Floor | Ceil | Trunc | Round | RoundEven | MulAdd | FusedMulAdd | Min | Max)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    Add,
    Mul,
    And,
    Or,
    Xor,
    Min { signed: bool },
    Max { signed: bool },
}
