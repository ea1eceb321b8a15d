//! What a set of tests is to reach, as facts about the program's probes.

use super::decisions;
use crate::ir::{Function, InstructionId, Module, Operand, Operation, Type};
use crate::library::{Builtin, Linked};
use crate::options::{CheckKind, Criterion};
use rustc_hash::FxHashMap;

/// A run comes to the instruction, where the value, if there is one, passes the test.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fact {
    pub instruction: InstructionId,
    pub value: Option<Operand>,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Is(u64),
    IsNoneOf(Vec<u64>),
}

impl Test {
    pub fn holds(&self, value: u64) -> bool {
        match self {
            Self::Is(wanted) => value == *wanted,
            Self::IsNoneOf(others) => !others.contains(&value),
        }
    }
}

pub(crate) struct Goal {
    /// Where it is shown.
    pub instruction: InstructionId,
    pub description: String,
    /// It is met if all facts of one way hold, in one call and one round of each loop.
    pub ways: Vec<Vec<Fact>>,
}

impl Fact {
    fn reached(instruction: InstructionId) -> Self {
        Self { instruction, value: None, test: Test::IsNoneOf(Vec::new()) }
    }

    fn alone(self, description: impl Into<String>) -> Goal {
        Goal { instruction: self.instruction, description: description.into(), ways: vec![vec![self]] }
    }
}

pub(crate) fn goals(program: &Linked, criterion: Criterion) -> Vec<Goal> {
    let module = &program.module;
    let of = |function: &Function| {
        let code = Vec::from_iter(function.instructions().filter(|&id| is_written(module, id)));
        let opening = code.first().map(|&id| Fact::reached(id).alone("the function is entered"));
        match criterion {
            Criterion::Line => lines(module, &code),
            Criterion::Branch => opening.into_iter().chain(code.iter().flat_map(|&id| branches(module, id))).collect(),
            Criterion::Mcdc => {
                let own = |&id: &InstructionId| match module.instructions[id].operation {
                    Operation::Branch { .. } => independence(module, id),
                    _ => branches(module, id),
                };
                opening.into_iter().chain(code.iter().flat_map(own)).collect()
            }
            Criterion::Assertion | Criterion::Cover => {
                code.iter().filter_map(|&id| call(program, id, criterion)).collect()
            }
        }
    };
    module.functions.iter().filter(|it| !it.library).flat_map(of).collect()
}

/// Whether it stands for something that the user wrote.
fn is_written(module: &Module, id: InstructionId) -> bool {
    let instruction = &module.instructions[id];
    let function = &module.functions[instruction.function];
    let block = &function.blocks[instruction.block].name;
    let has_line = instruction.location.is_some_and(|it| module.debug.locations[it].line > 0);
    let is_bookkeeping = matches!(
        instruction.operation,
        Operation::Phi(_) | Operation::Alloca { .. } | Operation::Unreachable
    ) || module.callee_name(&instruction.operation).starts_with("llvm.lifetime")
        || block.starts_with("handler.")
        || matches!(instruction.operation, Operation::Switch { value: Operand::Register(it), .. } if function.registers[it].name.starts_with("cleanup."));
    !instruction.instrumentation && !is_bookkeeping && (has_line || function.subprogram.is_none())
}

fn lines(module: &Module, code: &[InstructionId]) -> Vec<Goal> {
    let (mut goals, mut by_line) = (Vec::<Goal>::new(), FxHashMap::default());
    let line = |id: InstructionId| match module.instructions[id].location.map(|it| &module.debug.locations[it]) {
        Some(location) => (module.debug.scopes[location.scope].file, location.line),
        None => (usize::MAX, module.instructions[id].span.line),
    };
    let is_one_stretch = |&a: &InstructionId, &b: &InstructionId| {
        line(a) == line(b) && module.instructions[a].block == module.instructions[b].block
    };
    for id in code.chunk_by(is_one_stretch).map(|stretch| stretch[0]) {
        match *by_line.entry(line(id)).or_insert(goals.len()) {
            new if new == goals.len() => goals.push(Fact::reached(id).alone("the line is run")),
            known => goals[known].ways.push(vec![Fact::reached(id)]),
        }
    }
    goals
}

fn branches(module: &Module, id: InstructionId) -> Vec<Goal> {
    let instruction = &module.instructions[id];
    let fact = |value, test| Fact { instruction: id, value: Some(value), test };
    let width = |value| match module.types[module.type_of(instruction.function, value)] {
        Type::Int(width @ ..=64) if matches!(value, Operand::Register(_)) => Some(width),
        _ => None,
    };
    match instruction.operation {
        Operation::Branch { condition, .. } | Operation::Select { condition, .. } if width(condition).is_some() => {
            [true, false].map(|it| fact(condition, Test::Is(it.into())).alone(format!("the condition is {it}"))).into()
        }
        Operation::Switch { value, ref cases, .. } if let Some(width) = width(value) => {
            let cases = Vec::from_iter(cases.iter().filter_map(|&(case, _)| module.literal(Operand::Constant(case))));
            let signed = |case: u64| (case << (64 - width)) as i64 >> (64 - width);
            let taken =
                cases.iter().map(|&case| fact(value, Test::Is(case)).alone(format!("case {} is taken", signed(case))));
            taken.chain([fact(value, Test::IsNoneOf(cases.clone())).alone("no case matches")]).collect()
        }
        _ => Vec::new(),
    }
}

/// Masking MC/DC, for the decision that begins with this branch.
fn independence(module: &Module, branch: InstructionId) -> Vec<Goal> {
    let paths = decisions::paths(module, branch);
    let mut goals = Vec::<(decisions::Condition, Goal)>::new();
    for path in &paths {
        let facts = path.conditions.iter().map(|it| Fact {
            instruction: it.probe,
            value: Some(it.operand),
            test: Test::Is(it.value.into()),
        });
        for &condition in path.conditions.iter().filter(|it| paths.iter().any(|other| path.turns_on(it, other))) {
            let place = goals.iter().position(|it| it.0 == condition).unwrap_or_else(|| {
                let description = format!("the condition is {}, and that decides", condition.value);
                goals.push((condition, Goal { instruction: condition.shown_at, description, ways: Vec::new() }));
                goals.len() - 1
            });
            goals[place].1.ways.push(facts.clone().collect());
        }
    }
    goals.into_iter().map(|it| it.1).collect()
}

fn call(program: &Linked, id: InstructionId, criterion: Criterion) -> Option<Goal> {
    let (module, instruction) = (&program.module, &program.module.instructions[id]);
    let Operation::Call(call) = &instruction.operation else { return None };
    let callee = module.direct_callee(call.callee)?;
    match (criterion, program.builtin(callee)?) {
        (Criterion::Assertion, Builtin::Assert | Builtin::Fail(CheckKind::Assertion)) => {
            Some(Fact::reached(id).alone("the assertion is reached"))
        }
        (Criterion::Cover, _) if module.functions[callee].name == "__CPROVER_cover" => {
            let value = call.arguments.first()?.0;
            matches!(module.types[module.type_of(instruction.function, value)], Type::Int(..=64)).then(|| {
                Fact { instruction: id, value: Some(value), test: Test::IsNoneOf(vec![0]) }
                    .alone("the condition is true")
            })
        }
        _ => None,
    }
}
