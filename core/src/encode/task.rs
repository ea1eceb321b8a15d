//! What is to be encoded, and under which options. None of it changes meanwhile.

use super::plan::Plan;
use super::world::World;
use crate::analysis::Program;
use crate::ir::{FunctionId, Module, TypeId};
use crate::options::{CheckKind, Options};
use std::cell::OnceCell;

pub(super) struct Task<'a> {
    pub program: &'a Program,
    pub module: &'a Module,
    pub options: &'a Options,
    pub unwind: u32,
    pub world: World,
    /// By function, made when it is first called.
    plans: Vec<OnceCell<Box<Plan>>>,
}

impl<'a> Task<'a> {
    pub fn new(program: &'a Program, options: &'a Options, unwind: u32, world: World) -> Self {
        let plans = program.module.functions.iter().map(|_| OnceCell::new()).collect();
        Self { program, module: &program.module, options, unwind, world, plans }
    }

    pub fn plan(&self, function: FunctionId) -> &Plan {
        self.plans[function.index()].get_or_init(|| Box::new(Plan::of(self.program, function, self.options)))
    }

    pub fn is_on(&self, kind: CheckKind) -> bool {
        self.options.checks.contains(kind)
    }

    /// Whether what follows a failure of this check may be left meaningless.
    pub fn is_fatal(&self, kind: CheckKind) -> bool {
        self.is_on(kind) && !self.options.goes_on()
    }

    /// Of a scalar, or of a vector's lanes.
    pub fn width(&self, ty: TypeId) -> u32 {
        let types = &self.module.types;
        types.scalar_width(types.lane(ty)).expect("only scalars and vectors of them have lanes")
    }
}
