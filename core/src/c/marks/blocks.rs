//! Ends a local with its block where clang does not: a compound literal, or a variable that a jump may pass.
//!
//! Clang prints code in the order of the source, so a block of C is one stretch of instructions. A life starts on each
//! way into the stretch and ends on each way out, whatever jumps there are inside.

use super::body::{Body, Use, place};
use super::insertions::{Insertions, Marker};
use super::source::Sources;
use crate::ir::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

type Stretch = RangeInclusive<InstructionId>;

pub(super) fn mark(body: &Body, sources: &Sources, insertions: &mut Insertions) {
    let declared: FxHashMap<_, _> = body.declarations().collect();
    let mut layout = None;
    for local in body.instructions().filter_map(|(_, instruction)| instruction.result) {
        let (name, Some(ty)) = (body.name(local), body.local_type(local)) else { continue };
        let uses = body.uses(local);
        let has = |kind| uses.iter().any(|&(_, it)| it == kind);
        if uses.is_empty() || has(Use::LifetimeMarker) || name == "retval" || name.starts_with("__vla_expr") {
            continue;
        }
        let (first_use, is_literal) = (uses[0].0, name.starts_with(".compoundliteral"));
        let scope = match declared.get(&local) {
            Some(binding) => body.module.debug.variables[binding.variable].scope.and_then(|it| blocks(body, it).next()),
            None if is_literal => block_of_literal(body, first_use).filter(|_| has(Use::Escape)),
            None => block_of_skipped(body, sources, name, first_use),
        };
        let is_inner = |scope: LexicalScopeId| body.module.debug.scopes[scope].parent.is_some();
        let Some(scope) = scope.filter(|&scope| is_literal || is_inner(scope)) else { continue };
        let layout: &Layout = layout.get_or_insert_with(|| Layout::of(body));
        let Some(whole) = layout.stretches.get(&scope) else { continue };
        let statement = is_literal.then(|| body_without_braces(body, sources, first_use)).flatten();
        let statement = statement.filter(|it| it.start() >= whole.start() && it.end() <= whole.end());
        let Some(stretch) = statement.as_ref().or(is_inner(scope).then_some(whole)) else { continue };
        // Otherwise nothing could tell whether it is dead.
        if has(Use::Escape) || layout.may_repeat(stretch) {
            for (before, marker) in layout.markers(stretch, scope) {
                insertions.marker(before, marker, local, ty);
            }
        }
    }
}

/// The blocks of C around a scope, from the inside out.
fn blocks<'a>(body: &Body<'a>, scope: LexicalScopeId) -> impl Iterator<Item = LexicalScopeId> + use<'a> {
    let scopes = &body.module.debug.scopes;
    std::iter::successors(Some(scope), |&it| scopes[it].parent).filter(|&it| scopes[it].start.is_some())
}

fn blocks_at<'a>(body: &Body<'a>, location: Option<LocationId>) -> impl Iterator<Item = LexicalScopeId> + use<'a> {
    location.map(|it| blocks(body, body.module.debug.locations[it].scope)).into_iter().flatten()
}

/// A `for` has two scopes that start in one place, and a literal in its step lives as long as the outer one.
fn block_of_literal(body: &Body, first_use: InstructionId) -> Option<LexicalScopeId> {
    let start = |scope: LexicalScopeId| body.module.debug.scopes[scope].start;
    let mut blocks = blocks_at(body, body.module.instructions[first_use].location);
    let inner = blocks.next()?;
    Some(blocks.take_while(|&outer| start(outer) == start(inner)).last().unwrap_or(inner))
}

/// The statement around a literal, if it is the body of a loop or branch: a block in C, but not in the debug info.
fn body_without_braces(body: &Body, sources: &Sources, first_use: InstructionId) -> Option<Stretch> {
    let (file, at) = place(body.module, body.module.instructions[first_use].location)?;
    let source = sources.get(file);
    let clause = source.clause_at(at).filter(|&clause| source.is_body(clause) && !source.is_heading(clause))?;
    // A macro may stand for several statements.
    source.between(at, at).find(|token| matches!(&*token.text, "(" | "{"))?;
    let extent = source.tokens_of(clause)[0].at..=source.end_of(clause);
    let mut inside = body.instructions().filter(|(_, instruction)| {
        let is_located = place(body.module, instruction.location).is_some_and(|(_, at)| extent.contains(&at));
        is_located && !matches!(instruction.operation, Operation::Jump(_) | Operation::Return(_))
    });
    let first = inside.next()?.0;
    Some(first..=inside.last()?.0)
}

/// A declaration that is always jumped over has no debug info. It stands no earlier than the first mention of its name.
fn block_of_skipped(body: &Body, sources: &Sources, name: &str, first_use: InstructionId) -> Option<LexicalScopeId> {
    let (location, scopes) = (body.module.instructions[first_use].location, &body.module.debug.scopes);
    let (file, used) = place(body.module, location).filter(|_| !name.contains('.'))?;
    let function_start = scopes[blocks_at(body, location).last()?].start?;
    let source = sources.get(file);
    // Clang adds a number to a name that is taken.
    let is_name = |word: &str| name.strip_prefix(word).is_some_and(|rest| rest.bytes().all(|it| it.is_ascii_digit()));
    let mention = source.between(function_start, used).find(|token| is_name(&token.text))?;
    blocks_at(body, location).find(|&block| scopes[block].start <= Some(mention.at))
}

struct Layout<'a> {
    body: &'a Body<'a>,
    stretches: FxHashMap<LexicalScopeId, Stretch>,
    /// From a terminator to the first instruction of a successor.
    jumps: Vec<(InstructionId, InstructionId)>,
}

impl<'a> Layout<'a> {
    fn of(body: &'a Body<'a>) -> Self {
        let mut layout = Self { body, stretches: FxHashMap::default(), jumps: Vec::new() };
        for block in &body.function.blocks {
            let mut location = None;
            for id in block.instructions() {
                // The jumps that follow the end of an inner block have no location.
                location = body.module.instructions[id].location.or(location);
                for scope in blocks_at(body, location) {
                    layout.stretches.entry(scope).and_modify(|it| *it = *it.start()..=id).or_insert(id..=id);
                }
            }
            let successors = body.module.instructions[block.terminator()].operation.successors();
            let heads = successors.into_iter().map(|next| InstructionId(body.function.blocks[next].range.start));
            layout.jumps.extend(heads.map(|head| (block.terminator(), head)));
        }
        layout
    }

    fn may_repeat(&self, stretch: &Stretch) -> bool {
        let (start, end) = (*stretch.start(), *stretch.end());
        self.jumps.iter().any(|&(from, to)| to <= from && from >= start && to <= end && (to <= start || from > end))
    }

    fn markers(&self, stretch: &Stretch, scope: LexicalScopeId) -> Vec<(InstructionId, Marker)> {
        let (module, start, end) = (self.body.module, *stretch.start(), *stretch.end());
        let sources_of = |head| self.jumps.iter().filter(move |jump| jump.1 == head).map(|jump| jump.0);
        let enters_midway = |id| self.jumps.iter().any(|&(from, to)| from == id && to > start && to <= end);
        // A jump to the very start goes round a loop outside, unless it names a label inside or nothing else leads there.
        let is_label = |&(id, at): &(_, LocationId)| id == start && blocks_at(self.body, Some(at)).contains(&scope);
        let owns_start = module.debug.label_locations.iter().any(is_label)
            || sources_of(start).next().is_some()
                && sources_of(start).all(|from| stretch.contains(&from) || enters_midway(from));
        let is_inside = |head| stretch.contains(&head) && (head != start || owns_start);

        let entries = self.jumps.iter().filter(|&&(from, to)| !stretch.contains(&from) && is_inside(to));
        let entries = entries.map(|&(from, _)| from).dedup().collect_vec();
        // All computed jumps of a function go through one instruction, wherever they come from.
        if entries.iter().any(|&id| matches!(module.instructions[id].operation, Operation::IndirectBranch { .. })) {
            return Vec::new();
        }
        let exits = self
            .jumps
            .iter()
            .filter(|(from, to)| (stretch.contains(from) || entries.contains(from)) && !is_inside(*to));
        let falls_out = self.body.function.blocks[module.instructions[end].block].terminator() != end;
        let ends = exits.map(|&(_, to)| to).unique().chain(falls_out.then_some(InstructionId(end.0 + 1)));
        let starts = entries.iter().copied().chain((!owns_start).then_some(start));
        ends.map(|id| (id, Marker::LifetimeEnd)).chain(starts.map(|id| (id, Marker::LifetimeStart))).collect()
    }
}
