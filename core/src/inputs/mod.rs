//! How inputs are named, so that the encoder and the replay mean the same one.

mod leaps;
mod moves;
mod text;
mod usual;
mod variation;

pub(crate) use leaps::{Content, Leaps, Patch};
pub use moves::Move;
pub(crate) use usual::{Unrolled, Usual};
pub(crate) use variation::{Counterexample, Variation};

use crate::analysis::LoopId;
use crate::id::id_type;
use crate::ir::{FunctionId, GlobalId, InstructionId};
use crate::options::CheckKind;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

id_type!(
    /// A place in the unrolled program: the calls and loop iterations that lead to it.
    ScopeId
);

/// The start function runs in `ScopeId::ROOT`. A callee runs in its call's scope plus `Call`. A block's scope is its
/// function's plus one `Iteration` for each loop around it, outermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ScopeStep {
    Call(InstructionId),
    /// With the number of back edges taken since the loop was entered.
    Iteration(LoopId, u32),
}

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scopes {
    ids: FxHashMap<(ScopeId, ScopeStep), ScopeId>,
    steps: Vec<(ScopeId, ScopeStep)>,
}

impl Scopes {
    pub fn child(&mut self, parent: ScopeId, step: ScopeStep) -> ScopeId {
        *self.ids.entry((parent, step)).or_insert_with(|| {
            self.steps.push((parent, step));
            ScopeId::new(self.steps.len())
        })
    }

    /// The same place one iteration later in the innermost loop around it, if there is one.
    pub fn next_round(&mut self, mut scope: ScopeId) -> Option<ScopeId> {
        let mut calls = Vec::new();
        loop {
            match self.last_step(scope)? {
                (outer, ScopeStep::Iteration(id, count)) => {
                    let next = self.child(outer, ScopeStep::Iteration(id, count.checked_add(1)?));
                    return Some(calls.into_iter().rev().fold(next, |scope, call| self.child(scope, call)));
                }
                (outer, call) => {
                    calls.push(call);
                    scope = outer;
                }
            }
        }
    }

    pub fn lies_within(&self, scope: ScopeId, outer: ScopeId) -> bool {
        let around = std::iter::successors(Some(scope), |&it| Some(self.last_step(it)?.0));
        around.take_while(|&it| it >= outer).any(|it| it == outer)
    }

    pub fn count(&self) -> usize {
        self.steps.len()
    }

    /// `None` for the root.
    pub fn last_step(&self, scope: ScopeId) -> Option<(ScopeId, ScopeStep)> {
        scope.index().checked_sub(1).map(|index| self.steps[index])
    }
}

/// One execution of an instruction, or something that exists before the program starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Site {
    At(ScopeId, InstructionId),
    Global(GlobalId),
    Function(FunctionId),
}

/// A value's scalars are its leaves, numbered from 0 depth first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum InputKey {
    /// The arbitrary result of an instruction: a call with no body, a freeze, a volatile or bad read, a bad conversion.
    Result { site: Site, leaf: u32 },
    /// An `undef` or `poison` in the operand at this position of `Operation::operands`.
    Undef { site: Site, operand: u32, leaf: u32 },
    /// An arbitrary byte of the object made at the site. For `MakeSymbolic`, and for a copy from a bad source, the
    /// offset counts from the first byte written.
    Byte { site: Site, offset: u64 },
    /// 1 if the `Mishap` that can happen at the site does.
    Mishap(Site),
    /// Under `--addresses symbolic`, where the object made at the site lies.
    Address(Site),
    /// The packed `Move`s that are made when a thread comes to the site, or has finished there.
    Switch(Site),
    /// Not zero if this leaf of an argument of a pair, or this byte of the memory that it is given, is poison.
    Poison { site: Site, index: u64 },
}

/// A pointer and its block have one site, so the `Poison` of the bytes is counted from past that of any leaf.
pub(crate) const FIRST_BYTE_MARK: u64 = 1 << 32;

/// The `Result`s that make a pointer argument of a pair, in the order of their leaves. Unless its `Mishap` happens, it
/// starts a block of its own.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum PointerPart {
    Offset,
    Size,
    /// 1 for null. From 2 on, the blocks of earlier arguments and then the globals that it may point into.
    Home,
}

impl PointerPart {
    /// Several blocks fit in the address space together.
    pub fn width(self, pointer_width: u32) -> u32 {
        if let Self::Home = self { 8 } else { (pointer_width - 4).min(40) }
    }
}

impl InputKey {
    /// The offset at which a pair leaves different bytes, given the first instruction of its first function.
    pub fn witness(first: InstructionId) -> Self {
        Self::of_pair(first, 0)
    }

    /// One that belongs to a pair as a whole.
    pub fn of_pair(first: InstructionId, leaf: u32) -> Self {
        Self::Result { site: Site::At(ScopeId::ROOT, first), leaf }
    }

    /// For each part of a value that begins here, the input that makes it poison.
    pub fn poison_marks(self, bytes: u64) -> impl Iterator<Item = Self> {
        let (site, indices) = match self {
            Self::Byte { site, offset } => (site, FIRST_BYTE_MARK + offset..FIRST_BYTE_MARK + offset + bytes),
            Self::Result { site, leaf } => (site, leaf.into()..u64::from(leaf) + 1),
            mut other => (*other.site_mut(), 0..0),
        };
        indices.map(move |index| Self::Poison { site, index })
    }
}

/// What the language reference leaves open about one lane of an operation on floats. Each is a `Result` of its own.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    /// 1 if a minimum or maximum of two zeros is the second.
    SecondZero,
    /// Of the NaN that is made under a `Mishap`, from the lowest bit: whether it is positive; whether it may stay
    /// signalling; and in two bits, which operand's payload it has, counted from 1.
    Nan,
    /// 1 if a zero changes its sign under `nsz`. The result is at position 0, and the operands follow.
    ZeroSign(usize),
}

impl Choice {
    /// No value has this many leaves.
    const STRIDE: usize = 1 << 16;

    pub fn leaf(self, lane: usize) -> usize {
        let rank = match self {
            Self::SecondZero => 0,
            Self::Nan => 1,
            Self::ZeroSign(position) => 2 + position,
        };
        rank * Self::STRIDE + lane
    }
}

/// The inputs of one run. A missing one is zero.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs {
    pub scopes: Scopes,
    pub values: FxHashMap<InputKey, BigUint>,
    /// Under `--keep-going`, the one check that ends the run; the others are passed over as if they were off.
    pub focus: Option<(InstructionId, CheckKind)>,
    /// What a missing input is instead, while an alarm of the witness index is tried.
    pub usual: Option<Usual>,
    /// Only in a counterexample to induction.
    pub leaps: Leaps,
    /// Those whose values have been asked for, while somebody wants to know.
    pub asked: Option<RefCell<Vec<InputKey>>>,
}
