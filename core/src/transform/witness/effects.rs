//! What instructions and whole functions may write.

use super::variables::{Variable, Variables, global_named};
use crate::ir::{FunctionId, GlobalId, InstructionId, Operand, Operation, RegisterId};
use crate::library::Builtin;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub(super) enum Write {
    Variable(Variable),
    /// With no size, anywhere in the pointer's object.
    Memory {
        pointer: Operand,
        size: Option<u64>,
    },
    GlobalObject(GlobalId),
    /// The object becomes a constant, or ceases to be one. That cannot be forgotten, so it must end with the iteration.
    Seal(Operand),
}

/// What a call may change outside the callee's own locals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Variable(GlobalId),
    GlobalObject(GlobalId),
    /// The object that this parameter points into.
    Parameter(RegisterId),
}

/// Completes "it ...", as in "allocates or frees memory".
pub(super) type Obstacle = String;

pub(super) struct Effects<'a> {
    variables: &'a Variables<'a>,
    /// The functions that direct calls reach: callees before their callers, but for recursion.
    pub callees_first: Vec<FunctionId>,
    summaries: FxHashMap<FunctionId, Result<BTreeSet<Effect>, Obstacle>>,
}

impl<'a> Effects<'a> {
    pub fn of(variables: &'a Variables<'a>) -> Self {
        let mut effects = Self { variables, callees_first: Vec::new(), summaries: FxHashMap::default() };
        let functions = &variables.module.functions;
        let mut seen = vec![false; functions.len()];
        let mut pending = vec![(variables.program.start, false)];
        while let Some((function, callees_done)) = pending.pop() {
            if callees_done {
                effects.callees_first.push(function);
                effects.summaries.insert(function, effects.summarise(function));
            } else if !std::mem::replace(&mut seen[function.index()], true) {
                pending.push((function, true));
                pending.extend(
                    functions[function]
                        .instructions()
                        .filter_map(|id| effects.callee(id))
                        .zip(std::iter::repeat(false)),
                );
            }
        }
        effects
    }

    /// The function whose body an instruction calls outright.
    pub fn callee(&self, id: InstructionId) -> Option<FunctionId> {
        let Variables { module, program, .. } = self.variables;
        let Operation::Call(call) = &module.instructions[id].operation else { return None };
        module.direct_callee(call.callee).filter(|&callee| program.builtin(callee).is_none())
    }

    pub fn writes(&self, id: InstructionId) -> Result<Vec<Write>, Obstacle> {
        let Variables { module, program, .. } = self.variables;
        let instruction = &module.instructions[id];
        let function = instruction.function;
        let call = match &instruction.operation {
            &Operation::Store { value, pointer, .. } => {
                let size = Some(module.types.store_size(module.type_of(function, value)));
                let variable = self.variables.at(function, pointer);
                return Ok(vec![variable.map_or(Write::Memory { pointer, size }, Write::Variable)]);
            }
            Operation::Unsupported { construct, .. } => return Err(format!("uses {construct}")),
            Operation::Call(call) => call,
            _ => return Ok(Vec::new()),
        };
        let callee = module.direct_callee(call.callee).ok_or("calls a function through a pointer")?;
        let name = &module.functions[callee].name;
        let argument = |position: usize| {
            call.arguments.get(position).map(|it| it.0).ok_or_else(|| format!("passes too few arguments to `{name}`"))
        };
        let range = |length| Ok(vec![Write::Memory { pointer: argument(0)?, size: module.literal(argument(length)?) }]);
        use Builtin::*;
        match program.builtin(callee) {
            Some(Copy { .. } | Set) => range(2),
            Some(MakeSymbolic) => range(1),
            Some(InvariantStart) => Ok(vec![Write::Seal(self.variables.root(function, argument(1)?))]),
            Some(InvariantEnd) => Ok(vec![Write::Seal(self.variables.root(function, argument(2)?))]),
            Some(
                Input { .. } | Assume | Assert | Fail(_) | Sanitizer(_) | Abort | Stop | Finish | Nothing | Identity,
            )
            | Some(Integer(_) | Float(_) | Reduce(_) | InputPointer | AddressBits | BlockSize | VariadicArguments)
            | Some(Object(_) | Estimate(_))
            | Some(LifetimeStart | LifetimeEnd | Mishap(_) | Typed | Unsupported(_)) => Ok(Vec::new()),
            Some(Allocate | Free | StackSave | StackRestore) => Err("allocates or frees memory".into()),
            Some(_) => Err(format!("calls `{name}`")),
            None => match self.summaries.get(&callee) {
                None => Err("is recursive".into()),
                Some(Err(obstacle)) if obstacle.starts_with("calls `") => Err(obstacle.clone()),
                Some(Err(obstacle)) => Err(format!("calls `{name}`, which {obstacle}")),
                Some(Ok(effects)) => effects
                    .iter()
                    .map(|&effect| match effect {
                        Effect::Variable(global) => Ok(Write::Variable(Variable::Global(global))),
                        Effect::GlobalObject(global) => Ok(Write::GlobalObject(global)),
                        Effect::Parameter(it) => Ok(Write::Memory { pointer: argument(it.index())?, size: None }),
                    })
                    .collect(),
            },
        }
    }

    fn summarise(&self, function: FunctionId) -> Result<BTreeSet<Effect>, Obstacle> {
        let module = self.variables.module;
        let mut only_values = FxHashMap::default();
        for id in module.functions[function].instructions() {
            if let Operation::Store { value, pointer, .. } = module.instructions[id].operation
                && let Some(local @ Variable::Local(_)) = self.variables.at(function, pointer)
            {
                only_values.entry(local).and_modify(|it| *it = None).or_insert(Some(value));
            }
        }
        let mut effects = BTreeSet::new();
        for id in module.functions[function].instructions() {
            for write in self.writes(id)? {
                effects.extend(match write {
                    Write::Variable(Variable::Local(_)) => None,
                    Write::Variable(Variable::Global(global)) => Some(Effect::Variable(global)),
                    Write::GlobalObject(global) => Some(Effect::GlobalObject(global)),
                    Write::Memory { pointer, .. } => self.owner(function, pointer, &only_values)?,
                    Write::Seal(object) => match self.variables.definition(function, object) {
                        Some(Operation::Alloca { .. }) => None,
                        _ => return Err(LASTING_SEAL.into()),
                    },
                });
            }
        }
        Ok(effects)
    }

    /// Whose object a pointer points into; `None` for the function's own. Before its only store, a local points nowhere.
    fn owner(
        &self,
        function: FunctionId,
        mut pointer: Operand,
        only_values: &FxHashMap<Variable, Option<Operand>>,
    ) -> Result<Option<Effect>, Obstacle> {
        for _ in 0..super::LONGEST_CHAIN {
            pointer = self.variables.root(function, pointer);
            if let Some(global) = global_named(self.variables.module, pointer) {
                return Ok(Some(Effect::GlobalObject(global)));
            }
            let stored = match (pointer, self.variables.definition(function, pointer)) {
                (Operand::Register(parameter), None) => return Ok(Some(Effect::Parameter(parameter))),
                (_, Some(Operation::Alloca { .. })) => return Ok(None),
                (_, Some(&Operation::Load { pointer: home, .. })) => {
                    self.variables.at(function, home).and_then(|local| *only_values.get(&local)?)
                }
                _ => None,
            };
            let Some(stored) = stored else { break };
            pointer = stored;
        }
        Err(UNKNOWN_TARGET.into())
    }
}

pub(super) const UNKNOWN_TARGET: &str = "writes through a pointer whose object may change";
pub(super) const LASTING_SEAL: &str = "makes a constant of an object that outlasts an iteration";
