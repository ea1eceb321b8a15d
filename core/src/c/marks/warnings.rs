//! Fails a check where clang warns of a fault that it then compiles away: unsequenced changes, or a folded constant.

use super::Program;
use super::body::place;
use super::insertions::Insertions;
use super::source::{Position, Source, Sources, is_same_file};
use crate::c::{Diagnostic, Severity};
use crate::ir::*;
use crate::options::CheckKind::{self, *};
use rustc_hash::FxHashSet;

/// Where clang gives a warning.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Given {
    /// Only where it has evaluated the operation.
    IfEvaluated,
    /// In a function, only where a path may lead; at file level, also in an operand that is skipped.
    IfReachable,
    Always,
}

/// By a part of the warning.
const FAULTS: &[(&str, CheckKind, Given)] = &[
    ("[-Wunsequenced]", Undefined, Given::IfReachable),
    ("[-Winteger-overflow]", SignedOverflow, Given::IfEvaluated),
    ("[-Wdivision-by-zero]", DivisionByZero, Given::IfReachable),
    ("[-Wshift-count-", Shift, Given::IfReachable),
    ("[-Wshift-negative-value]", SignedOverflow, Given::IfReachable),
    ("signed shift result", SignedOverflow, Given::Always),
    ("conversion of out of range value", FloatConversion, Given::Always),
];

/// By a part of the note that says why an expression is no constant.
const NO_CONSTANTS: &[(&str, CheckKind, Given)] = &[
    ("shift count ", Shift, Given::IfEvaluated),
    ("left shift of negative", SignedOverflow, Given::IfEvaluated),
    ("left shift discards bits", SignedOverflow, Given::IfEvaluated),
    ("E+", FloatConversion, Given::IfEvaluated),
    ("outside the range of representable", SignedOverflow, Given::IfEvaluated),
];

pub(super) fn mark(
    module: &Module,
    program: &Program,
    sources: &Sources,
    diagnostics: &mut [Diagnostic],
    insertions: &mut Insertions,
) {
    let mut placed = FxHashSet::default();
    for group in diagnostics.chunk_by_mut(|_, next| next.severity == Severity::Note) {
        let (warning, notes) = (&group[0], &group[1..]);
        let is_expansion = |note: &&Diagnostic| note.message.starts_with("expanded from");
        let telling = match warning.message.ends_with("[-Wgnu-folding-constant]") {
            true => notes.iter().find(|note| !is_expansion(note)).map(|note| (note, NO_CONSTANTS)),
            false => Some((warning, FAULTS)),
        };
        let Some((telling, faults)) = telling else { continue };
        let Some(&(_, kind, given)) = faults.iter().find(|fault| telling.message.contains(fault.0)) else { continue };
        let (source, at) = (sources.get(&warning.file), (warning.line, warning.column));
        let Some(clause) = source.clause_at(at) else { continue };
        let site = Site::new(module, &warning.file, &source, clause, at, notes.iter().any(|note| is_expansion(&note)));

        let may_be_skipped = |it: &Diagnostic| sources.get(&it.file).may_be_skipped((it.line, it.column));
        let is_certain = given == Given::IfEvaluated && site.code.is_empty()
            || given != Given::Always && site.declaration().is_some()
            || !may_be_skipped(warning) && !notes.iter().filter(is_expansion).any(may_be_skipped);
        let places = match () {
            () if kind == Undefined => Vec::from_iter(site.change()),
            () if site.is_instrumented() => Vec::new(),
            () if !is_certain => continue,
            () if site.is_at_file_level() => starts(module, program),
            () => Vec::from_iter(
                site.declaration()
                    .or_else(|| site.in_statement())
                    .or_else(|| site.switch())
                    .or_else(|| site.following()),
            ),
        };
        let detail = telling.message.split(" [-W").next().unwrap_or_default();
        for &before in places.iter().filter(|&&before| placed.insert((before, kind, warning.line))) {
            insertions.fail_at(before, kind, detail, &warning.file, at);
        }
        group[0].checked = !places.is_empty() || site.is_instrumented();
    }
}

/// The first statement of each function where a run may begin.
fn starts(module: &Module, program: &Program) -> Vec<InstructionId> {
    let main =
        module.function_named("main").filter(|&main| program.starts_at_main && module.functions[main].has_body());
    let functions = main.map_or(&module.functions[..], |main| std::slice::from_ref(&module.functions[main]));
    let is_code = |id: &InstructionId| !matches!(module.instructions[*id].operation, Operation::Alloca { .. });
    functions.iter().filter_map(|function| function.instructions().find(is_code)).collect()
}

/// The place of a warning.
struct Site<'a> {
    module: &'a Module,
    file: &'a str,
    source: &'a Source,
    clause: usize,
    at: Position,
    /// The instructions of the clause. Jumps are left out, since one may keep the location of dead code before it.
    code: Vec<(InstructionId, Position)>,
    /// Where the operation's own instructions are, if it has any: all that a macro makes is where the macro is used.
    operator: Option<Position>,
}

impl<'a> Site<'a> {
    fn new(module: &'a Module, file: &'a str, source: &'a Source, clause: usize, at: Position, in_macro: bool) -> Self {
        let mut site = Self { module, file, source, clause, at, code: Vec::new(), operator: Some(at) };
        site.code = site.code_of(clause).filter(|&(id, _)| !matches!(site.operation(id), Operation::Jump(_))).collect();
        if in_macro {
            site.operator = site.code.iter().map(|&(_, position)| position).filter(|&position| position <= at).max();
        }
        site
    }

    fn operation(&self, id: InstructionId) -> &'a Operation {
        &self.module.instructions[id].operation
    }

    fn position(&self, location: Option<LocationId>, from: Position, to: Position) -> Option<Position> {
        let (file, at) = place(self.module, location)?;
        ((from..=to).contains(&at) && is_same_file(file, self.file)).then_some(at)
    }

    fn between(&self, from: Position, to: Position) -> impl Iterator<Item = (InstructionId, Position)> {
        let all = self.module.instructions.iter().zip(0..);
        all.filter_map(move |(it, id)| Some((InstructionId(id), self.position(it.location, from, to)?)))
    }

    fn code_of(&self, clause: usize) -> impl Iterator<Item = (InstructionId, Position)> {
        self.between(self.source.tokens_of(clause)[0].at, self.source.end_of(clause))
    }

    fn has_word(&self, words: &[&str]) -> bool {
        self.source.tokens_of(self.clause).iter().any(|token| token.at < self.at && words.contains(&&*token.text))
    }

    fn own_code(&self) -> impl Iterator<Item = InstructionId> {
        self.code.iter().filter(|&&(_, at)| Some(at) == self.operator).map(|&(id, _)| id)
    }

    /// The store of an unsequenced change.
    fn change(&self) -> Option<InstructionId> {
        self.own_code().find(|&id| matches!(self.operation(id), Operation::Store { .. }))
    }

    /// Whether the operation is there to be checked like any other.
    fn is_instrumented(&self) -> bool {
        self.own_code().any(|id| match self.operation(id) {
            Operation::Binary { right: Operand::Constant(_), .. } => true,
            operation => self.module.callee_name(operation).starts_with("__ubsan_handle_"),
        })
    }

    /// A macro that stands alone may define a function.
    fn is_at_file_level(&self) -> bool {
        self.source.clauses[self.clause].block.is_none() && self.code.is_empty() && self.has_word(&["=", "{", "["])
    }

    /// The declaration of the local variable that the operation helps to initialise.
    fn declaration(&self) -> Option<InstructionId> {
        let start = self.source.tokens_of(self.clause)[0].at;
        let mut bindings = self.module.functions.iter().flat_map(|function| &function.bindings);
        bindings
            .rfind(|binding| self.position(binding.location, start, self.at).is_some())
            .map(|binding| binding.before)
    }

    fn in_statement(&self) -> Option<InstructionId> {
        self.code.iter().min_by_key(|&&(id, at)| (at < self.at, id)).map(|&(id, _)| id)
    }

    /// The `switch` that looks at a `case` label.
    fn switch(&self) -> Option<InstructionId> {
        let blocks = std::iter::successors(self.source.clauses[self.clause].block, |&it| self.source.clauses[it].block);
        let mut headings = blocks
            .filter_map(|opening| opening.checked_sub(1))
            .filter(|_| self.source.first_word(self.clause) == "case");
        let mut code = self.code_of(headings.find(|&heading| self.source.first_word(heading) == "switch")?);
        code.find(|&(id, _)| matches!(self.operation(id), Operation::Switch { .. })).map(|(id, _)| id)
    }

    /// What runs next, after a clause that needs no code. If nothing does in the same block, the clause is dead.
    fn following(&self) -> Option<InstructionId> {
        let (source, clause) = (self.source, self.clause);
        let (is_heading, is_body) = (source.is_heading(clause), source.is_body(clause));
        let end = match () {
            () if !is_heading && !self.has_word(&["static", "enum", "typedef", "struct", "union"]) => return None,
            () if !is_body => source.end_of_block(source.clauses[clause].block?)?,
            () if is_heading && clause + 1 < source.clauses.len() => {
                source.end_of_block(clause + 1).unwrap_or(source.end_of(clause + 1))
            }
            () => return None,
        };
        // Clang may print the return from the function anywhere.
        self.between(self.at, end).min_by_key(|&(id, at)| (at == end, id)).map(|(id, _)| id)
    }
}
