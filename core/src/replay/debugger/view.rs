//! What the page asks of a trace and what it gets back, as plain data.
//!
//! A step is one instruction of the user's code, and a snapshot is the state just before it runs.

pub use crate::inputs::Move;
use crate::source::Position;
use serde::{Deserialize, Serialize};

/// A whole run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub steps: u32,
    /// A counterexample to induction is shown from here on.
    pub first_step: u32,
    pub failed: bool,
    /// How the run ends, as a sentence.
    pub ending: String,
    pub input_count: u32,
    /// All that is typed, as a string literal, unless one input says the same.
    pub stdin: Option<String>,
    /// Those that were asked for instead of the solver's.
    pub inputs: Option<String>,
    /// Whether the inputs are other than the solver's.
    pub changed: bool,
    /// Whether any step has a line in a source file.
    pub has_source: bool,
    /// By number, if the program has threads: the first of the user's functions that each runs.
    pub threads: Vec<Option<String>>,
    pub preemptions: u32,
}

/// A thread at one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// As in "thread 1".
    pub name: String,
    pub routine: Option<String>,
    /// As in "line 7".
    pub line: String,
    pub status: LaneStatus,
    /// As in "`left`, held by thread 1".
    pub waits_for: Option<String>,
    /// It waits for a thread that in the end waits for it.
    pub is_in_cycle: bool,
    /// Each lock with whether it is held only for reading.
    pub holds: Vec<(String, bool)>,
    /// Its part in the race that ends the run, as in "writes `count` at line 7".
    pub race: Option<String>,
    /// The oldest first, as in "x = 1".
    pub buffer: Vec<String>,
    /// Those that could be made next.
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LaneStatus {
    Running,
    Ready,
    Waiting,
    Finished,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputRow {
    pub index: u32,
    pub name: String,
    pub value: String,
    /// Where it comes from, as in "nondet_int(), line 4".
    pub origin: String,
    pub kind: InputKind,
    /// The step that reads it.
    pub step: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    Number,
    Text,
    /// Its name says what happens around the program, such as that an allocation fails. A change takes that back.
    Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Motion {
    To(u32),
    Into,
    Over,
    Out,
    /// Undoes `Into`.
    Back,
    /// Undoes `Over`.
    BackOver,
    End,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stride {
    #[default]
    Line,
    Instruction,
}

/// A byte of an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot {
    pub object: u32,
    pub offset: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub step: u32,
    pub ir_line: u32,
    /// In one of the program's own source files.
    pub source: Option<Position>,
    /// Outermost first. The middle of a deep stack is left out.
    pub frames: Vec<FrameView>,
    pub globals: Vec<Cell>,
    /// Heap blocks, and whatever else is pointed to but has no place in a frame.
    pub blocks: Vec<BlockView>,
    pub hidden_blocks: u32,
    /// The innermost frame's latest registers, when stepping by instruction or with no debug info.
    pub registers: Vec<Cell>,
    /// The one whose calls these are.
    pub thread: u8,
    /// By thread, if the program has threads. At the last step they are as the run ends.
    pub lanes: Vec<Lane>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameView {
    pub function: String,
    /// As in "line 7".
    pub line: String,
    pub inlined: bool,
    /// How many frames are left out before this one.
    pub hidden_before: u32,
    pub variables: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockView {
    /// As in "16 bytes from `malloc` at line 7".
    pub about: String,
    /// Why it can no longer be used.
    pub dead: Option<String>,
    pub cell: Cell,
}

/// A variable, or a part of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// Unique in the snapshot.
    pub id: u32,
    pub name: String,
    pub ty: String,
    pub content: Content,
    /// For an array of `char`, the string that it holds.
    pub string: Option<String>,
    pub changed: bool,
    /// The failing access or free touches it.
    pub offending: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Content {
    Value(String),
    /// With the value that the run finds there, if it ever looks.
    Uninitialised(Option<String>),
    Pointer {
        text: String,
        target: Option<u32>,
        dangling: bool,
    },
    Elements(Vec<Cell>),
    Members(Vec<Cell>),
    /// Elements that are left out, and the spot to open to see the first of them.
    Gap {
        count: u64,
        start: Spot,
    },
    /// No part of the object: where the failing access lands.
    Outside,
    /// No part of the object either: just past it, where a pointer may still point.
    End,
    /// Says why there is nothing to show.
    Absent(String),
}

/// One execution of an instruction that has a result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub step: u32,
    pub ir_line: u32,
    /// The expression in C, or without debug info the register.
    pub name: String,
    pub value: String,
    /// Some are left out before this one.
    pub follows_gap: bool,
}

/// The runs of a pair. A row is one step of each function, or of one while the other waits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SideBySide {
    pub rows: Vec<[Option<Deed>; 2]>,
    pub first_difference: usize,
    /// Steps before the last are left out.
    pub is_cut: bool,
}

/// What one step of a function gives a value, or how the function ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    /// In the text that is shown.
    pub line: u32,
    pub ir_line: u32,
    pub name: String,
    pub value: String,
    pub is_poison: bool,
    /// If the poison arises here, why.
    pub cause: Option<String>,
}

impl Cell {
    pub fn parts(&self) -> &[Cell] {
        match &self.content {
            Content::Elements(parts) | Content::Members(parts) => parts,
            _ => &[],
        }
    }
}
