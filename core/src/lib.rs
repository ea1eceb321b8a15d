//! The checker: LLVM text in, a verdict out. It does no I/O and has no clock of its own; a [`Host`] supplies those.
//!
//! The modules are listed in pipeline order, and each uses only those above it.

mod arrange;
mod fingerprint;
mod id;
mod limit;

mod host;
mod options;

mod source;

mod ir;

mod library;

mod c;

mod analysis;

mod transform;

mod inputs;

mod ilr;

mod rewrite;

mod float;

mod memory;

mod solve;

mod cdcl;

#[doc(hidden)]
pub mod rules;

mod encode;

mod smt;

mod replay;

mod check;

#[doc(hidden)]
pub mod cbmc;

pub mod link;

#[doc(hidden)]
pub mod view;

#[doc(hidden)]
pub mod exercise;

pub use c::{
    C_HEADERS, ClangOutput, ClangRun, Compilation, CompileOptions, CompileStep, Diagnostic, Severity, Standard,
};
#[doc(hidden)]
pub use c::{headers_within_reach, with_invariants};
pub use check::*;
pub use host::{Host, OtherSolver, Progress, SolverInput, Stage};
pub use ir::ParseError;
#[doc(hidden)]
pub use ir::check_round_trip;
pub use limit::Limit;
pub use options::*;
pub use source::{
    FileId, Language, Position, is_cxx, is_header, is_same_path, join_files, safe_path, with_plain_line_ends,
};
