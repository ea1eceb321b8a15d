//! Which words and operators of the C each line of the IR stands for.
//!
//! Debug info gives an instruction one place, and that is too little: all that a macro's arguments compute lies at the
//! macro's name, a branch at the first word of its condition, and nothing at the `x` of `x = 1`. The text says the rest.

mod spelling;
mod tokens;

use super::place::{ir_line, located, position, sorted};
use crate::analysis::Program;
use crate::encode::SourceTypes;
use crate::ir::{FunctionId, InstructionId, Module, Operand, Operation, Place};
use crate::library::Builtin;
use crate::source::Position;
use rustc_hash::FxHashMap;
use spelling::{CONDITION, Speller};
use std::ops::Range;
use tokens::Tokens;

/// Instructions are matched with the arguments of a macro only while there are fewer than this of both.
const LARGEST_MACRO: usize = 512;

/// A place in the source, and a line of the IR.
pub(super) type Anchor = (Position, u32);

#[derive(Default)]
pub(super) struct SourceMap {
    /// Sorted.
    pub anchors: Vec<Anchor>,
    /// Of allocas and the like. They lie far from the code around them, so a selection takes them only for want of others.
    pub distant: Vec<Anchor>,
    /// By line of the IR.
    origins: FxHashMap<u32, Position>,
}

impl SourceMap {
    /// The texts are by file. With none, it holds what debug info says.
    pub fn new(program: &Program, texts: &[&str]) -> Self {
        let (module, tokens) = (&program.module, Tokens::of(texts));
        let mut mapper = Mapper {
            program,
            module,
            speller: Speller { module, source: SourceTypes::new(program) },
            lines: vec![Vec::new(); tokens.0.len()],
            homes: vec![None; module.instructions.len()],
            tokens,
            elsewhere: Vec::new(),
            distant: Vec::new(),
        };
        mapper.place_declarations();
        mapper.place_instructions();
        mapper.add_mentions();
        mapper.place_by_users();
        mapper.add_symbols();
        mapper.lend_to_neighbours();

        let Mapper { tokens, lines, elsewhere, distant, .. } = mapper;
        let placed = tokens.0.iter().zip(&lines).flat_map(|(token, lines)| lines.iter().map(|&line| (token.at, line)));
        let anchors = sorted(placed.chain(elsewhere));
        let origins = anchors.iter().chain(&distant).rev().map(|&(at, line)| (line, at)).collect();
        Self { anchors, distant, origins }
    }

    /// The first place that a line of the IR stands for.
    pub fn origin(&self, ir_line: u32) -> Option<Position> {
        self.origins.get(&ir_line).copied()
    }
}

struct Mapper<'a> {
    program: &'a Program,
    module: &'a Module,
    speller: Speller<'a>,
    tokens: Tokens<'a>,
    /// By token, the lines of the IR that it stands for.
    lines: Vec<Vec<u32>>,
    /// By instruction, the first token that it was given.
    homes: Vec<Option<usize>>,
    /// Where no token begins.
    elsewhere: Vec<Anchor>,
    distant: Vec<Anchor>,
}

impl Mapper<'_> {
    fn own_instructions(&self) -> impl Iterator<Item = InstructionId> + use<'_> {
        (0..self.module.instructions.len()).map(InstructionId::new).filter(|&id| ir_line(self.module, id).is_some())
    }

    fn attach(&mut self, id: InstructionId, token: usize) {
        self.homes[id.index()].get_or_insert(token);
        self.lines[token].push(self.module.instructions[id].span.line);
    }

    /// A local's alloca, the start of its life and the store of a parameter belong to its name.
    fn place_declarations(&mut self) {
        let module = self.module;
        for binding in module.functions.iter().flat_map(|function| &function.bindings) {
            if let Place::Address(Operand::Register(register)) = binding.place
                && let Some(alloca) =
                    module.functions[module.instructions[binding.before].function].registers[register].definition
                && let Some(token) = located(module, binding.location).and_then(|at| self.tokens.at(at))
            {
                self.homes[alloca.index()] = Some(token);
                self.distant.push((self.tokens.0[token].at, module.instructions[alloca].span.line));
            }
        }
        for id in Vec::from_iter(self.own_instructions()) {
            let instruction = &module.instructions[id];
            let local = match &instruction.operation {
                Operation::Store { pointer, .. } if instruction.location.is_none() => Some(*pointer),
                Operation::Call(call) if self.calls(id, &Builtin::LifetimeStart) => {
                    call.arguments.last().map(|argument| argument.0)
                }
                _ => None,
            };
            let alloca = local.and_then(|local| self.definition(instruction.function, local));
            if let Some(token) = alloca.and_then(|alloca| self.homes[alloca.index()]) {
                self.attach(id, token);
            }
        }
    }

    fn calls(&self, id: InstructionId, builtin: &Builtin) -> bool {
        let Operation::Call(call) = &self.module.instructions[id].operation else { return false };
        self.module.direct_callee(call.callee).and_then(|callee| self.program.builtin(callee)) == Some(builtin)
    }

    fn definition(&self, function: FunctionId, operand: Operand) -> Option<InstructionId> {
        let Operand::Register(register) = operand else { return None };
        self.module.functions[function].registers[register].definition
    }

    fn place_instructions(&mut self) {
        let module = self.module;
        let unplaced = self.own_instructions().filter(|id| self.homes[id.index()].is_none());
        let by_position = sorted(unplaced.filter_map(|id| Some((position(module, id)?, id.0))));
        for group in by_position.chunk_by(|one, other| one.0 == other.0) {
            let (at, group) = (group[0].0, Vec::from_iter(group.iter().map(|it| InstructionId(it.1))));
            match self.tokens.around(at) {
                Some(token) => self.place_group(&group, token),
                None => self.elsewhere.extend(group.iter().map(|&id| (at, module.instructions[id].span.line))),
            }
        }
        // The value of `a && b` has no place of its own.
        for id in Vec::from_iter(self.own_instructions()) {
            let instruction = &module.instructions[id];
            if let (Operation::Phi(incoming), None) = (&instruction.operation, self.homes[id.index()])
                && let Some(&(_, from)) = incoming.first()
                && let Some(token) =
                    self.homes[module.functions[instruction.function].blocks[from].terminator().index()]
                && self.tokens.0[token].is_any("&& ||")
            {
                self.attach(id, token);
            }
        }
    }

    /// Of the instructions that debug info puts at one token.
    fn place_group(&mut self, group: &[InstructionId], token: usize) {
        let arguments = Some(self.tokens.arguments(token)).filter(|it| it.len().max(group.len()) < LARGEST_MACRO);
        let arguments = arguments.filter(|_| !self.tokens.0[token].is_any(CONDITION)).unwrap_or_default();
        let spellings = Vec::from_iter(group.iter().map(|&id| self.speller.spell(&self.module.instructions[id])));
        for (rank, (&id, &spelling)) in group.iter().zip(&spellings).enumerate() {
            let own = match spelling {
                Some(spelling) if spelling == self.tokens.text(token) => Vec::new(),
                Some(spelling) => {
                    let written = self.in_order_of_evaluation(&arguments, spelling);
                    let count = |among: &[Option<&str>]| among.iter().filter(|&&it| it == Some(spelling)).count();
                    match written.len() {
                        0 => Vec::from_iter(self.keyword_of(id, spelling, token)),
                        many if many == count(&spellings) => vec![written[count(&spellings[..rank])]],
                        // The macro repeats an argument or drops one, so any of them may be it.
                        _ => written,
                    }
                }
                None => Vec::from_iter(self.home_of_operand(id).filter(|home| arguments.contains(home))),
            };
            if own.is_empty() {
                self.attach(id, token);
            }
            own.into_iter().for_each(|token| self.attach(id, token));
            // The paths of `if (a && b)` part at both branches.
            if matches!(spelling, Some("&&" | "||")) {
                self.keyword_of(id, CONDITION, token).into_iter().for_each(|keyword| self.attach(id, keyword));
            }
        }
    }

    fn in_order_of_evaluation(&self, arguments: &Range<usize>, spelling: &str) -> Vec<usize> {
        // A field's spelling has lost its digits.
        let is_spelled = |&index: &usize| {
            let meaning = self.tokens.meaning(index);
            let is_field = matches!(self.tokens.text(index - 1), "." | "->");
            spelling == if is_field { meaning.trim_end_matches(|it: char| it.is_ascii_digit()) } else { meaning }
        };
        // Of two that end together, the later is an operand of the earlier.
        let key = |index| {
            ((self.tokens.last_operand(index) - arguments.start) * LARGEST_MACRO + arguments.end - index) as u32
        };
        let keys = sorted(arguments.clone().filter(is_spelled).map(key));
        keys.into_iter().map(|key| arguments.end - key as usize % LARGEST_MACRO).collect()
    }

    /// A conversion, or a load through a pointer, goes with what it works on.
    fn home_of_operand(&self, id: InstructionId) -> Option<usize> {
        let instruction = &self.module.instructions[id];
        let operand = *instruction.operation.operands().first()?;
        self.homes[self.definition(instruction.function, operand)?.index()]
    }

    /// The `if`, `?` or the like of a branch or a choice that lies in its condition.
    fn keyword_of(&self, id: InstructionId, spelling: &str, token: usize) -> Option<usize> {
        let tokens = &self.tokens;
        match spelling {
            _ if !self.module.functions[self.module.instructions[id].function].optnone => None,
            CONDITION if tokens.text(token) == "}" => (tokens.text(token + 1) == "while").then_some(token + 1),
            CONDITION => {
                let around = std::iter::successors(tokens.0[token].inside, |&opener| tokens.0[opener].inside);
                let mut before = around.take_while(|&it| tokens.text(it) == "(").filter_map(|it| it.checked_sub(1));
                before.find(|&it| tokens.0[it].is_any(CONDITION))
            }
            "?" | "&&" | "||" => tokens.statement(token, true).find(|&it| tokens.text(it) == spelling),
            _ => None,
        }
    }

    /// A variable that is assigned, or whose address is taken, is only an operand.
    fn add_mentions(&mut self) {
        for id in Vec::from_iter(self.own_instructions().filter(|&id| !self.calls(id, &Builtin::LifetimeEnd))) {
            let (instruction, Some(home)) = (&self.module.instructions[id], self.homes[id.index()]) else { continue };
            for operand in instruction.operation.operands() {
                let name = self.speller.variable(instruction.function, operand);
                let Some(name) = name.filter(|&name| name != self.tokens.text(home)) else { continue };
                let find = |forward| self.tokens.statement(home, forward).find(|&it| self.tokens.text(it) == name);
                let follows = match instruction.operation {
                    Operation::Call(_) => true,
                    Operation::Store { value, .. } if value == operand => true,
                    _ => self.tokens.0[home].is_any("++ --") && self.tokens.is_prefix(home),
                };
                if let Some(token) = find(follows).or_else(|| find(!follows)) {
                    self.attach(id, token);
                }
            }
        }
    }

    /// A temporary has no place in debug info, so it takes that of its first use.
    fn place_by_users(&mut self) {
        for id in Vec::from_iter(self.own_instructions()) {
            let (user, Some(home)) = (&self.module.instructions[id], self.homes[id.index()]) else { continue };
            for operand in user.operation.operands() {
                if let Some(used) = self.definition(user.function, operand)
                    && self.module.instructions[used].location.is_none()
                    && self.homes[used.index()].is_none()
                {
                    self.homes[used.index()] = Some(home);
                    self.distant.push((self.tokens.0[home].at, self.module.instructions[used].span.line));
                }
            }
        }
    }

    /// The names of functions and globals, where the file declares them.
    fn add_symbols(&mut self) {
        let functions =
            self.module.functions.iter().filter(|it| !it.library).map(|it| (&*it.name, it.span.line as usize));
        let globals = self.module.globals.iter().filter(|it| !it.library).map(|it| (&*it.name, it.span.line as usize));
        let symbols: FxHashMap<&str, usize> = functions.chain(globals).collect();
        for (token, lines) in self.tokens.0.iter().zip(&mut self.lines).filter(|it| it.0.inside.is_none()) {
            lines.extend(symbols.get(token.text).map(|&line| line as u32));
        }
    }

    /// An operator that needs no instruction, as in `&x`, `p->next` or `int n = 0`, stands for the name beside it.
    fn lend_to_neighbours(&mut self) {
        let tokens = &self.tokens;
        for index in (0..tokens.0.len()).rev() {
            let before = index.wrapping_sub(1);
            let follows_link = matches!(tokens.text(before), "." | "->");
            let lenders = match tokens.text(index) {
                _ if !self.lines[index].is_empty() => continue,
                "." | "->" => [Some(index + 1), None],
                "*" | "&" | "!" | "+" if tokens.is_prefix(index) => [Some(index + 1), None],
                "[" | "=" => [tokens.head_of_chain(index), index.checked_sub(1)],
                _ if follows_link => [tokens.head_of_chain(before), None],
                _ => continue,
            };
            let lent = lenders.into_iter().flatten().filter_map(|it| self.lines.get(it)).find(|it| !it.is_empty());
            self.lines[index] = lent.cloned().unwrap_or_default();
        }
    }
}
