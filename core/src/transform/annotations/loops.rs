//! Moves the clauses of a loop from the start of its body to its head, or in front of it.

use super::{BEGIN_ASSIGNS, CLAUSE, allow, arguments, calls_of, line_of};
use crate::analysis::{Analysis, Renewal};
use crate::ir::{BlockId, Builder, Flags, Function, FunctionId, InstructionId, Module, Operand, Operation, Place};
use crate::ir::{RegisterId, Type};
use crate::library::INVARIANTS;
use crate::options::{CheckKind, Checks};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    EachRound,
    OnEntry,
    Assigns,
}

/// Compiled as `if (test()) { first ... last } else rest`.
struct Clause {
    kind: Kind,
    test: InstructionId,
    block: BlockId,
    first: BlockId,
    last: BlockId,
    rest: BlockId,
}

struct Code<'a> {
    module: &'a Module,
    id: FunctionId,
    function: &'a Function,
    clauses: Vec<Clause>,
}

pub(super) fn move_clauses(
    builder: &mut Builder,
    module: &Module,
    id: FunctionId,
    checks: Checks,
) -> Result<(), String> {
    let function = &module.functions[id];
    let misplaced =
        |test| format!("the annotation at {} must stand between a loop's heading and its body", line_of(module, test));
    let clauses =
        calls_of(module, function, CLAUSE).map(|test| Clause::at(module, test).ok_or_else(|| misplaced(test)));
    let code = Code { module, id, function, clauses: clauses.try_collect()? };
    if code.clauses.is_empty() {
        return Ok(());
    }
    builder.work_in(id, "clauses".into());
    let (ghosts, mut targets, mut exits) = (code.make_ghosts(builder), Targets::default(), Vec::new());
    for clauses in code.clauses.chunk_by(|one, next| one.rest == next.block && code.head_before(next.block).is_none()) {
        let head = code.head_before(clauses[0].block).ok_or_else(|| misplaced(clauses[0].test))?;
        let extent = code.extent(head).ok_or_else(|| {
            format!("the loop with the annotation at {} can be entered by a jump", line_of(module, clauses[0].test))
        })?;
        builder.work_in(id, format!("clauses-{}", head.0));
        builder.locate(module.instructions[clauses[0].test].location);
        if code.move_to(builder, clauses, (head, &extent), &ghosts, checks, &mut targets) {
            exits.extend(code.edges().into_iter().filter(|it| extent.contains(&it.0) && !extent.contains(&it.1)));
        }
    }
    for (number, (from, to)) in exits.into_iter().enumerate() {
        let block = builder.block(&format!("exit{number}"), "writes are no longer limited", Some(to));
        builder.append_to(block);
        builder.call_named("__unspool_assigns_end", None, &[]);
        let next = targets.insert((from, to), block).unwrap_or(to);
        builder.jump(next);
        builder.redirect(from, next, block);
    }
    Ok(())
}

impl Clause {
    fn at(module: &Module, test: InstructionId) -> Option<Self> {
        let (block, function) =
            (module.instructions[test].block, &module.functions[module.instructions[test].function]);
        let kind = *[Kind::EachRound, Kind::OnEntry, Kind::Assigns]
            .get(module.literal(*arguments(module, test).first()?)? as usize)?;
        let Operation::Branch { then, otherwise, .. } = module.instructions[InstructionId(test.0 + 1)].operation else {
            return None;
        };
        let end = calls_of(module, function, "__unspool_clause_end").find(|&end| end > test)?;
        let last = module.instructions[end].block;
        let is_plain = matches!(module.instructions[function.blocks[last].terminator()].operation, Operation::Jump(_));
        (is_plain && !begins_with_phi(module, function, otherwise) && function.blocks[block].range.start == test.0)
            .then_some(Self { kind, test, block, first: then, last, rest: otherwise })
    }
}

impl Code<'_> {
    /// Clang's names for blocks say which loop a body belongs to, even if that never goes round.
    fn head_before(&self, body: BlockId) -> Option<BlockId> {
        let role = |block: BlockId| self.function.blocks[block].name.trim_end_matches(|it: char| it.is_ascii_digit());
        let condition = match role(body) {
            "do.body" | "for.cond" => return Some(body),
            "while.body" => "while.cond",
            "for.body" => "for.cond",
            _ => return None,
        };
        // The condition may hold whole loops, and that of `while (1)` has no block.
        let mut open = 0;
        for block in (0..body.0).rev().map(BlockId) {
            open += i32::from(role(block) == role(body)) - i32::from(role(block) == condition);
            if open < 0 {
                return Some(block);
            }
        }
        Some(body)
    }

    /// Those that a run can take, once the clauses are out of the way.
    fn edges(&self) -> Vec<(BlockId, BlockId)> {
        let (mut edges, mut seen, mut pending) = (Vec::new(), BTreeSet::from([BlockId(0)]), vec![BlockId(0)]);
        while let Some(from) = pending.pop() {
            let successors = self.module.instructions[self.function.blocks[from].terminator()].operation.successors();
            for to in successors.into_iter().unique().filter(|&to| self.clauses.iter().all(|it| it.first != to)) {
                edges.push((from, to));
                pending.extend(seen.insert(to).then_some(to));
            }
        }
        edges
    }

    /// `None` if the loop has another way in.
    fn extent(&self, head: BlockId) -> Option<BTreeSet<BlockId>> {
        let (edges, mut extent) = (self.edges(), BTreeSet::from([head]));
        let mut pending = Vec::from_iter(edges.iter().filter(|it| it.1 == head && it.0 >= head).map(|it| it.0));
        while let Some(block) = pending.pop() {
            if extent.insert(Some(block).filter(|&block| block >= head)?) {
                pending.extend(edges.iter().filter(|it| it.1 == block).map(|it| it.0));
            }
        }
        let is_plain = |it: &(_, _)| {
            extent.contains(&it.1) && it.1 != head
                || !extent.contains(&it.0)
                || !begins_with_phi(self.module, self.function, it.1)
        };
        edges.iter().all(is_plain).then_some(extent)
    }

    /// Gives each number that `__unspool_ghost` is called with a local, and returns those with their sizes.
    fn make_ghosts(&self, builder: &mut Builder) -> Vec<(Operand, u64)> {
        builder.insert_before(InstructionId(self.function.blocks[0].range.start));
        let (word, byte, zero) = (builder.intern(Type::Int(64)), builder.intern(Type::Int(8)), builder.integer(32, 0));
        let (mut ghosts, mut places) = (Vec::new(), FxHashMap::default());
        for call in calls_of(self.module, self.function, "__unspool_ghost") {
            let literals = arguments(self.module, call).into_iter().map(|it| self.module.literal(it));
            let Some((Some(key), Some(size @ ..0x10000))) = literals.collect_tuple() else { continue };
            let place = *places.entry(key).or_insert_with(|| {
                let ty = builder.intern(Type::Array { length: size.div_ceil(8), element: word });
                ghosts.push((builder.alloca(ty), size));
                ghosts.len() - 1
            });
            let (flags, base) = (Flags::default(), ghosts[place].0);
            builder.replace(call, Operation::GetElementPtr { flags, element: byte, base, indices: vec![zero] });
        }
        ghosts
    }

    /// Says whether the loop's writes are limited.
    fn move_to(
        &self,
        builder: &mut Builder,
        clauses: &[Clause],
        (head, extent): (BlockId, &BTreeSet<BlockId>),
        ghosts: &[(Operand, u64)],
        checks: Checks,
        targets: &mut Targets,
    ) -> bool {
        let is_on =
            |kind| checks.contains(if kind == Kind::Assigns { CheckKind::Contract } else { CheckKind::Invariant });
        // Runs the clauses of one kind and then goes to `next`.
        let chain = |builder: &mut Builder, kind, next| {
            clauses.iter().rev().filter(|it| it.kind == kind && is_on(kind)).fold(next, |next, clause| {
                let onward =
                    self.module.instructions[self.function.blocks[clause.last].terminator()].operation.successors();
                builder.redirect(clause.last, onward[0], next);
                clause.first
            })
        };
        let add_block = |builder: &mut Builder, name, purpose, next, write: &dyn Fn(&mut Builder)| {
            let block = builder.block(name, purpose, Some(head));
            builder.append_to(block);
            write(builder);
            builder.jump(next);
            block
        };
        for clause in clauses {
            builder.redirect(clause.block, clause.first, clause.rest);
            let no = builder.truth(false);
            builder.replace(clause.test, Operation::Freeze(no));
        }

        let number = [builder.integer(32, head.0.into())];
        let mark = |name| move |builder: &mut Builder| _ = builder.call_named(name, None, &number);
        let end = add_block(builder, "end", "the invariants hold", head, &mark(INVARIANTS[1]));
        let first = chain(builder, Kind::EachRound, end);
        let top = add_block(builder, "head", "a round begins", first, &mark(INVARIANTS[0]));
        let mut entrance = chain(builder, Kind::Assigns, top);
        let limits_writes = entrance != top;
        if limits_writes {
            let begin = |builder: &mut Builder| self.limit_writes(builder, head, ghosts);
            entrance = add_block(builder, "assigns", "writes are limited", entrance, &begin);
            self.refuse_stores(builder, head, extent);
        }
        let entrance = chain(builder, Kind::OnEntry, entrance);

        let ways_in = self.edges().into_iter().filter(|edge| edge.1 == head);
        for (from, _) in ways_in {
            let instead = if extent.contains(&from) { top } else { entrance };
            builder.redirect(from, head, instead);
            targets.insert((from, head), instead);
        }
        limits_writes
    }

    /// The variable that lives in an alloca, if it is declared before the loop.
    fn outer_variable(&self, alloca: RegisterId, head: BlockId) -> Option<&str> {
        let is_its = |place| matches!(place, Place::Address(at) if at == Operand::Register(alloca));
        let binding = self.function.bindings.iter().find(|it| is_its(it.place))?;
        let name = &self.module.debug.variables[binding.variable].name;
        (self.module.instructions[binding.before].block < head && !name.starts_with("__")).then_some(name)
    }

    /// What the compiler has made up needs no permission, and nor do the loop's own variables.
    fn limit_writes(&self, builder: &mut Builder, head: BlockId, ghosts: &[(Operand, u64)]) {
        let (analysis, limited) = (Analysis::of(self.module, self.id), builder.integer(32, 1));
        builder.call_named(BEGIN_ASSIGNS, None, &[limited]);
        ghosts.iter().for_each(|&(ghost, size)| allow(builder, ghost, size));
        for instruction in self.function.blocks[0].instructions().map(|id| &self.module.instructions[id]) {
            if let (&Operation::Alloca { element, count: None, .. }, Some(alloca)) =
                (&instruction.operation, instruction.result)
                && !analysis.promotable.contains(&alloca)
                && analysis.scoped.get(&alloca) != Some(&Renewal::NewObject)
                && self.outer_variable(alloca, head).is_none()
            {
                allow(builder, Operand::Register(alloca), self.module.types.allocation_size(element));
            }
        }
    }

    /// A variable that needs no memory cannot be among the targets, since its address would be taken there.
    fn refuse_stores(&self, builder: &mut Builder, head: BlockId, extent: &BTreeSet<BlockId>) {
        let promotable = Analysis::of(self.module, self.id).promotable;
        for id in extent.iter().flat_map(|&block| self.function.blocks[block].instructions()) {
            if let Operation::Store { pointer: Operand::Register(alloca), .. } = self.module.instructions[id].operation
                && let Some(name) = self.outer_variable(alloca, head).filter(|_| promotable.contains(&alloca))
            {
                let text = builder.string(&format!("writes `{name}`, which `__CPROVER_assigns` does not allow"));
                let text = builder.variable(&format!("unassignable.{name}"), text, true);
                let text = builder.address_of(text);
                builder.locate(self.module.instructions[id].location);
                builder.insert_before(id);
                builder.call_named("unspool.fault.contract", None, &[text]);
            }
        }
    }
}

/// By edge of the old function, where it leads now.
type Targets = FxHashMap<(BlockId, BlockId), BlockId>;

fn begins_with_phi(module: &Module, function: &Function, block: BlockId) -> bool {
    matches!(module.instructions[function.blocks[block].range.start as usize].operation, Operation::Phi(_))
}
