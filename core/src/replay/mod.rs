//! A concrete interpreter of the IR. It confirms each counterexample and gives the trace, and shares no arithmetic or
//! memory code with the encoder.
//!
//! Start with `machine`, which owns the parts of a run and steps it. Each row uses only itself and those above it.
//!
//! | Modules | Job |
//! |---|---|
//! | `number`, `value`, `outcome`, `contents`, `memory`, `call_stack`, `threads` | The data of a run |
//! | `text`, `float`, `rare_floats`, `source_types`, `parts`, `names`, `expressions` | Formats, and what C calls things |
//! | `code`, `here` | What is run, and where the run stands |
//! | `judge`, `unwritten`, `validity`, `promises`, `stack_size`, `variadic` | Faults |
//! | `reads`, `stdin`, `mishaps` | What comes from outside the program |
//! | `integer`, `evaluator`, `holders`, `access`, `allocation` | What an instruction does |
//! | `spelling`, `listing`, `description`, `counters`, `thread_words` | A run in words |
//! | `pair` | Whether two runs match |
//! | `machine`, `summary` | The step, and what a finished run comes to |
//! | `debugger`, `visits`, `observations`, `native`, `variations` | Those that watch a run |

mod access;
mod allocation;
mod call_stack;
mod code;
mod contents;
mod counters;
mod debugger;
mod description;
mod evaluator;
mod expressions;
mod float;
mod here;
mod holders;
mod integer;
mod judge;
mod listing;
mod machine;
mod memory;
mod mishaps;
mod names;
mod native;
mod number;
mod observations;
mod outcome;
mod pair;
mod parts;
mod promises;
mod pure_calls;
mod rare_floats;
mod reads;
mod source_types;
mod spelling;
mod stack_size;
mod stdin;
mod summary;
mod text;
mod thread_words;
mod threads;
mod unwritten;
mod validity;
mod value;
mod variadic;
mod variations;
mod visits;

pub(crate) use counters::fails_at;
pub(crate) use debugger::Debugger;
pub(crate) use debugger::view;
pub(crate) use listing::ReadInput;
pub(crate) use observations::{Observed, observe};
pub(crate) use outcome::Outcome;
pub(crate) use summary::{Replay, replay};
pub(crate) use variations::CommonRun;
pub(crate) use visits::{Visits, visits};
