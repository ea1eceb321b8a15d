//! What does not change during a run: the program, the options, and what follows from them.

use super::memory::Kind;
use super::names::{Names, Path};
use super::outcome::{Flow, unsupported};
use super::source_types::CType;
use super::value::{ObjectId, Scalar, Value, leaves};
use crate::analysis::Program;
use crate::inputs::{InputKey, Inputs, Site};
use crate::ir::{FunctionId, GlobalId, InstructionId, Module, RegisterId, Type, TypeId};
use crate::library::Builtin;
use crate::options::{Addresses, CheckKind, Options};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

pub(super) struct Code<'a> {
    pub program: &'a Program,
    pub module: &'a Module,
    pub options: &'a Options,
    pub names: Names<'a>,
    /// The one check that ends the run, if the inputs single one out.
    pub focus: Option<(InstructionId, CheckKind)>,
    /// Whether objects lie where the inputs say.
    pub is_placed_by_inputs: bool,
    /// The instructions at which the schedule has something to say.
    pub switches: FxHashSet<InstructionId>,
}

impl<'a> Code<'a> {
    pub fn new(program: &'a Program, options: &'a Options, inputs: &Inputs) -> Self {
        let module = &program.module;
        let is_placed_by_inputs = options.addresses == Some(Addresses::Symbolic) || inputs.has_addresses();
        let switch = |key: &InputKey| if let InputKey::Switch(Site::At(_, at)) = *key { Some(at) } else { None };
        let switches = inputs.values.keys().take_while(|_| program.has_threads).filter_map(switch).collect();
        Self { program, module, options, names: Names::new(module), focus: inputs.focus, is_placed_by_inputs, switches }
    }

    /// Of a scalar, or of a vector's lanes.
    pub fn width(&self, ty: TypeId) -> u32 {
        let types = &self.module.types;
        types.scalar_width(types.lane(ty)).expect("only scalars and vectors of them have lanes")
    }

    pub fn leaves(&self, ty: TypeId) -> Flow<SmallVec<[TypeId; 2]>> {
        leaves(&self.module.types, ty).or_else(unsupported)
    }

    /// Stops the run at a type that is not modelled. What lies inside an aggregate is not looked at.
    pub fn require_modelled(&self, ty: TypeId) -> Flow {
        if let Type::Unsupported(_) = self.module.types[ty] {
            self.leaves(ty)?;
        }
        Ok(())
    }

    pub fn zero(&self, ty: TypeId) -> Flow<Value> {
        let zero = |ty| if self.module.types[ty] == Type::Pointer { Scalar::null() } else { Scalar::plain(0) };
        Ok(self.leaves(ty)?.into_iter().map(zero).collect())
    }

    pub fn global_object(&self, global: GlobalId) -> ObjectId {
        ObjectId::new(self.module.functions.len() + global.index())
    }

    /// Whether the start-up code made the object, to pass it to the entry function.
    pub fn is_argument(&self, kind: &Kind) -> bool {
        matches!(*kind, Kind::Local(function, _) if function == self.program.start)
    }

    /// The entry function or, if that has no debug info, the one that it is compared with.
    pub fn described_entry(&self) -> FunctionId {
        let (entry, is_described) =
            (self.program.entry, |&id: &FunctionId| self.module.functions[id].subprogram.is_some());
        let partner = self.program.pair.as_ref().map(|pair| pair.second);
        [Some(entry), partner].into_iter().flatten().find(is_described).unwrap_or(entry)
    }

    /// Of the entry function.
    pub fn parameter(&self, register: RegisterId) -> Path {
        match self.names.parameter(self.described_entry(), register) {
            Some(variable) => Path { text: variable.name.clone(), ty: variable.ty.map(CType::from) },
            None => Path { text: self.names.register(self.program.entry, register), ty: None },
        }
    }

    pub fn gives_unsigned(&self, callee: FunctionId) -> bool {
        match self.program.builtin(callee) {
            Some(&Builtin::Argument(index)) => {
                self.module.functions[self.program.entry].parameters.get(index as usize).is_some_and(|it| it.zeroext)
            }
            _ => self.names.returns_signed(callee) == Some(false),
        }
    }
}
