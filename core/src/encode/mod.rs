//! From a program to a formula: unrolling, inlining, execution conditions and checks.
//!
//! Blocks are taken in weak topological order, one loop iteration after another, and the paths that meet in a block are
//! merged. So along any one path, checks are met in the order in which they run.

mod access;
mod addresses;
mod allocation;
mod builder;
mod builtins;
mod byte_loops;
mod calls;
mod cleanups;
mod compute;
mod control;
mod facts;
mod floats;
mod globals;
mod guards;
mod inputs;
mod integers;
mod mishaps;
mod nan_signs;
mod obligations;
mod operands;
mod paths;
mod placements;
mod plan;
mod promises;
mod record;
mod source_types;
mod stack;
mod value;
mod variadic;
mod witness;

pub(crate) use builder::Builder;
pub(crate) use inputs::InputVariables;
pub(crate) use mishaps::{Sensitivity, World};
pub(crate) use obligations::{Check, Cut, CutReason, Obligations};
pub(crate) use placements::Layout;
pub(crate) use plan::reachable_assertions;
pub(crate) use record::{BlockCopy, Context, Origin, Record};
pub(crate) use source_types::SourceTypes;

use crate::host::{Host, Interrupt};
use crate::ilr::TermId;
use crate::inputs::{ScopeId, Scopes};
use crate::ir::{FunctionId, InstructionId, Module};
use crate::library::Program;
use crate::memory::{MemoryTheory, ObjectId, Strategy};
use crate::options::Options;
use crate::rewrite::{Rewriter, RuleSet};
use control::Frame;
use guards::Guards;
use nan_signs::FloatCells;
use paths::Path;
use plan::Plan;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;
use value::Value;

/// A program as terms. If encoding was interrupted, it is what had been made by then.
pub(crate) struct Encoding {
    pub rewriter: Rewriter<MemoryTheory>,
    pub obligations: Obligations,
    pub layout: Layout,
    pub sensitivity: Sensitivity,
    pub inputs: InputVariables,
    pub scopes: Scopes,
    /// The functions with no body whose calls were taken to be harmless.
    pub assumed_functions: BTreeSet<FunctionId>,
    /// Calls of the user's functions.
    pub context_count: usize,
    pub record: Option<Record>,
    pub interrupt: Option<Interrupt>,
}

/// The current path goes no further here: it has ended, or waits to be merged.
struct Ended;

type Flow<T = ()> = Result<T, Ended>;

struct Encoder<'a> {
    program: &'a Program,
    module: &'a Module,
    options: &'a Options,
    unwind: u32,
    world: World,
    sensitivity: Sensitivity,
    build: Builder<'a>,
    guards: Guards,
    path: Path,
    frame: Frame,
    callers: Vec<Frame>,
    /// By function, how many of its frames are open.
    open_frames: Vec<u32>,
    plans: Vec<Option<Rc<Plan>>>,
    /// By constant, the values that are the same at each use.
    constants: Vec<Option<Value>>,
    /// Until one has been stored, no load needs to ask for it.
    pointer_stored: bool,
    poison_stored: bool,
    obligations: Obligations,
    inputs: InputVariables,
    scopes: Scopes,
    assumed_functions: BTreeSet<FunctionId>,
    /// By call of a missing function, whether it is written as an input.
    input_calls: FxHashMap<InstructionId, bool>,
    /// By the result of an allocation, the condition that it failed and the block.
    fallible: FxHashMap<TermId, (TermId, TermId)>,
    variadic_areas: FxHashMap<ObjectId, Rc<crate::library::variadic::Layout>>,
    /// The memory that the entry function was called with, and how many objects there were.
    given: Option<(TermId, usize)>,
    float_cells: FloatCells,
    context_count: usize,
    block_count: usize,
}

/// With `record`, the raw terms are kept, and where each came from.
pub(crate) fn encode(
    program: &Program,
    options: &Options,
    unwind: u32,
    world: World,
    rules: RuleSet,
    record: bool,
    host: &dyn Host,
) -> Encoding {
    let module = &program.module;
    let mut theory = MemoryTheory::new(module.types.pointer_width(), module.types.big_endian());
    theory.objects.symbolic_addresses = world.any_placement;
    theory.strategy = Strategy::of(options, record);
    let mut build = Builder::new(Rewriter::new(rules, theory, record), record.then(Record::default), host);
    let plan = Rc::new(Plan::of(program, program.start, options));
    let mut encoder = Encoder {
        program,
        module,
        options,
        unwind,
        world,
        sensitivity: Sensitivity::default(),
        path: Path::initial(&mut build),
        build,
        guards: Guards::default(),
        frame: Frame::new(module, program.start, plan, ScopeId::ROOT),
        callers: Vec::new(),
        open_frames: vec![0; module.functions.len()],
        plans: vec![None; module.functions.len()],
        constants: vec![None; module.constants.len()],
        pointer_stored: false,
        poison_stored: false,
        obligations: Obligations::default(),
        inputs: InputVariables::default(),
        scopes: Scopes::default(),
        assumed_functions: BTreeSet::new(),
        input_calls: FxHashMap::default(),
        fallible: FxHashMap::default(),
        variadic_areas: FxHashMap::default(),
        given: None,
        float_cells: FloatCells::default(),
        context_count: 0,
        block_count: 0,
    };
    encoder.make_globals();
    encoder.run();
    let layout = encoder.constrain_addresses();
    let Encoder { build, sensitivity, obligations, inputs, scopes, assumed_functions, context_count, .. } = encoder;
    let Builder { rewriter, record, interrupt, .. } = build;
    Encoding {
        rewriter,
        obligations,
        layout,
        sensitivity,
        inputs,
        scopes,
        assumed_functions,
        context_count,
        record,
        interrupt,
    }
}
