//! The changes that might repair a pair. They are edits for the user's editor, so they keep comments and layout.

use crate::ir::{BinaryOp, CastOp, Function, FunctionId, Instruction, Module, Operand, Operation, RegisterId};
use crate::library::Pair;
use std::ops::Range;

const PROMISES: &str = "nsw nuw exact disjoint nneg samesign inbounds nusw nnan ninf nsz fast noundef nonnull";

pub(super) struct Change {
    pub kind: Kind,
    /// In lower case.
    pub description: String,
    pub edits: Vec<(Range<usize>, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// A promise of the second function goes.
    Drop,
    /// The second function freezes a value.
    Freeze,
    /// The first function gets a flag.
    Add,
    /// A parameter of the first function gets `noundef`.
    Define,
}

/// Those that keep the rewrite as general as it was come first.
pub(super) fn usual(text: &str, module: &Module, pair: &Pair) -> Vec<Change> {
    let [first, second] = [pair.first, pair.second].map(|id| Written::new(text, module, id));
    let mut changes = Vec::new();
    second.drop_promises(&mut changes);
    second.freeze_values(&mut changes);
    first.add_flags(&mut changes);
    first.define_parameters(&mut changes);
    changes
}

/// A function with its words, and where each is.
struct Written<'a> {
    text: &'a str,
    module: &'a Module,
    function: &'a Function,
    words: Vec<(Range<usize>, &'a str)>,
}

impl<'a> Written<'a> {
    fn new(text: &'a str, module: &'a Module, id: FunctionId) -> Self {
        let function = &module.functions[id];
        let end = function.instructions().map(|id| module.instructions[id].span.end).max().unwrap_or(0);
        let lines = text.get(function.span.start as usize..end as usize).unwrap_or_default().lines();
        let code = lines.map(|line| line.split(';').next().unwrap_or(line));
        let words = code.flat_map(|line| line.split(|it: char| it.is_whitespace() || ",()[]<>{}=".contains(it)));
        let words = words.filter(|word| !word.is_empty()).map(|word| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            (start..start + word.len(), word)
        });
        Self { text, module, function, words: words.collect() }
    }

    fn instructions(&self) -> impl Iterator<Item = &'a Instruction> {
        self.function.instructions().map(|id| &self.module.instructions[id])
    }

    fn body_start(&self) -> usize {
        self.instructions().next().map_or(0, |first| first.span.start as usize)
    }

    fn name(&self, register: RegisterId) -> String {
        format!("%{}", self.function.registers[register].name)
    }

    /// What the word at this byte belongs to, as in "`%r` in `tgt`".
    fn owner(&self, at: usize) -> String {
        let instruction = self.instructions().take_while(|it| it.span.start as usize <= at).last();
        let mut header = self.words.iter().filter(|(range, _)| (at..self.body_start()).contains(&range.start));
        let what = match instruction {
            Some(Instruction { result: Some(result), .. }) => format!("`{}`", self.name(*result)),
            Some(instruction) => format!("line {}", instruction.span.line),
            None => match header.find(|(_, word)| word.starts_with(['%', '@'])) {
                Some((_, word)) if word.starts_with('%') => format!("`{word}`"),
                _ => "the result".into(),
            },
        };
        format!("{what} in `{}`", self.function.name)
    }

    fn drop_promises(&self, changes: &mut Vec<Change>) {
        for (index, (range, word)) in self.words.iter().enumerate() {
            let (owner, next) = (self.owner(range.start), self.words.get(index + 1));
            let up_to_next = |end: usize| range.start..self.text.len() - self.text[end..].trim_start_matches(' ').len();
            let (description, edit) = match (*word, next) {
                _ if PROMISES.split(' ').any(|it| it == *word) => {
                    (format!("drop `{word}` from {owner}"), (up_to_next(range.end), ""))
                }
                ("range", _) if let Some(length) = self.text[range.start..].find(')') => {
                    (format!("drop `range` from {owner}"), (up_to_next(range.start + length + 1), ""))
                }
                ("align", Some((number, bytes))) if *bytes != "1" => {
                    (format!("give {owner} `align 1`"), (number.clone(), "1"))
                }
                ("i1", Some((flag, "true"))) if self.text[flag.end..].starts_with(')') => {
                    (format!("pass `false` for the poison flag of {owner}"), (flag.clone(), "false"))
                }
                _ => continue,
            };
            changes.push(Change { kind: Kind::Drop, description, edits: vec![(edit.0, edit.1.into())] });
        }
    }

    fn freeze_values(&self, changes: &mut Vec<Change>) {
        for (id, register) in (0..).map(RegisterId).zip(&self.function.registers) {
            let is_later = |it: &&Instruction| !matches!(it.operation, Operation::Phi(_));
            let after = register.definition.map_or(0, |id| self.module.instructions[id].span.end);
            let Some(next) = self.instructions().filter(|it| it.span.start >= after).find(is_later) else { continue };
            let (at, name) = (next.span.start as usize, self.name(id));
            let is_numbered = register.name.starts_with(|first: char| first.is_ascii_digit());
            let frozen = if is_numbered { format!("%frozen{}", register.name) } else { format!("{name}.frozen") };
            let indent = &self.text[self.text[..at].trim_end_matches([' ', '\t']).len()..at];
            let line = format!("{frozen} = freeze {} {name}\n{indent}", self.module.types.spell(register.ty));
            let uses = self.words.iter().filter(|(range, word)| range.start >= at && *word == name);
            let edits: Vec<_> =
                [(at..at, line)].into_iter().chain(uses.map(|it| (it.0.clone(), frozen.clone()))).collect();
            if self.instructions().any(|it| it.operation.operands().contains(&Operand::Register(id))) {
                let description = format!("freeze `{name}` in `{}`", self.function.name);
                changes.push(Change { kind: Kind::Freeze, description, edits });
            }
        }
    }

    fn add_flags(&self, changes: &mut Vec<Change>) {
        use BinaryOp::*;
        for instruction in self.instructions() {
            let flags = match instruction.operation {
                Operation::Binary { op: Add | Sub | Mul | Shl, .. } | Operation::Cast { op: CastOp::Trunc, .. } => {
                    "nsw nuw"
                }
                Operation::Binary { op: UDiv | SDiv | LShr | AShr, .. } => "exact",
                Operation::Binary { op: Or, .. } => "disjoint",
                Operation::Binary { op: FAdd | FSub | FMul | FDiv | FRem, .. } => "nsz nnan ninf",
                Operation::FloatCompare { .. } => "nnan",
                Operation::Cast { op: CastOp::ZExt, .. } => "nneg",
                Operation::Compare { .. } => "samesign",
                Operation::GetElementPtr { .. } => "inbounds",
                _ => continue,
            };
            let span = instruction.span.start as usize..instruction.span.end as usize;
            let words: Vec<_> = self.words.iter().filter(|(range, _)| span.contains(&range.start)).collect();
            let Some((opcode, _)) = words.iter().find(|(_, word)| !word.starts_with('%')) else { continue };
            for flag in flags.split(' ').filter(|flag| words.iter().all(|(_, word)| word != flag)) {
                let description = format!("add `{flag}` to {}", self.owner(opcode.start));
                changes.push(Change {
                    kind: Kind::Add,
                    description,
                    edits: vec![(opcode.end..opcode.end, format!(" {flag}"))],
                });
            }
        }
    }

    fn define_parameters(&self, changes: &mut Vec<Change>) {
        for (id, _) in (0..).map(RegisterId).zip(&self.function.parameters).filter(|(_, it)| !it.noundef) {
            let name = self.name(id);
            if let Some((range, _)) =
                self.words.iter().find(|(range, word)| range.start < self.body_start() && *word == name)
            {
                let description = format!("mark `{name}` in `{}` as `noundef`", self.function.name);
                changes.push(Change {
                    kind: Kind::Define,
                    description,
                    edits: vec![(range.start..range.start, "noundef ".into())],
                });
            }
        }
    }
}
