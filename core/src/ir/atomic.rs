//! What makes an access atomic.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Atomic {
    pub action: AtomicAction,
    pub ordering: MemoryOrdering,
    /// It has a `syncscope`, so it may not synchronise with every thread.
    pub narrow_scope: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtomicAction {
    /// A load, a store or a fence.
    Plain,
    /// `atomicrmw`, whose operands are the pointer and the value.
    Update { op: UpdateOp, volatile: bool },
    /// `cmpxchg`, whose operands are the pointer, the expected value and the new one.
    Exchange { on_failure: MemoryOrdering, weak: bool, volatile: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum MemoryOrdering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// An `atomicrmw` with another is only known by its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum UpdateOp {
    Xchg,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
    FAdd,
    FSub,
    FMax,
    FMin,
    FMaximum,
    FMinimum,
    #[strum(serialize = "uinc_wrap")]
    Increment,
    #[strum(serialize = "udec_wrap")]
    Decrement,
    #[strum(serialize = "usub_cond")]
    SubIfLarger,
    #[strum(serialize = "usub_sat")]
    SubSaturating,
}
