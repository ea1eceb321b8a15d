//! Puts instructions into the text of a module. Nothing else here spells IR.

use super::source::Position;
use crate::arrange::Arrange;
use crate::ir::*;
use crate::options::CheckKind;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Stands for `@llvm.` while an optimiser runs, which would take a marker as leave to drop the access that breaks it.
pub(in crate::c) const HIDDEN_INTRINSIC: &str = "@unspool.llvm.";

pub(super) enum Marker {
    LifetimeStart,
    LifetimeEnd,
    InvariantStart,
    InvariantEnd,
}

/// The name of an `i1`, or of a place that holds one.
pub(super) struct Bit(String);

pub(super) struct Insertions<'a> {
    text: &'a str,
    module: &'a Module,
    intrinsic: &'static str,
    edits: Vec<(Range<usize>, String)>,
    /// For each block that is split, its last part so far, and the instruction before which that begins.
    last_parts: FxHashMap<(FunctionId, BlockId), (InstructionId, String)>,
    declarations: Vec<String>,
    count: usize,
}

impl<'a> Insertions<'a> {
    pub fn new(text: &'a str, module: &'a Module, will_be_optimised: bool) -> Self {
        let intrinsic = if will_be_optimised { HIDDEN_INTRINSIC } else { "@llvm." };
        let (edits, last_parts, declarations) = Default::default();
        Self { text, module, intrinsic, edits, last_parts, declarations, count: 0 }
    }

    pub fn is_clang_14(&self) -> bool {
        self.module.compiler.as_ref().is_some_and(|name| name.contains("version 14."))
    }

    pub fn marker(&mut self, before: InstructionId, marker: Marker, local: RegisterId, ty: TypeId) {
        let (bytes, token) = (self.pointer_to("i8"), self.pointer_to("{}"));
        let mut address = self.operand(before, Operand::Register(local));
        if self.is_clang_14() {
            let cast = format!("bitcast {}* {address} to i8*", self.spelled_type(before, local));
            address = self.compute(before, "bytes", &cast);
        }
        let name = match marker {
            Marker::LifetimeStart => "lifetime.start",
            Marker::LifetimeEnd => "lifetime.end",
            Marker::InvariantStart => "invariant.start",
            Marker::InvariantEnd => "invariant.end",
        };
        let (callee, size) = (format!("{}{name}", self.intrinsic), self.module.types.allocation_size(ty));
        let (result, parameter, argument) = match marker {
            Marker::InvariantStart => (&*token, String::new(), String::new()),
            Marker::InvariantEnd => ("void", format!("{token}, "), format!("{token} null, ")),
            _ => ("void", String::new(), String::new()),
        };
        self.declarations.push(format!("declare {result} {callee}({parameter}i64, {bytes}) nomerge"));
        let call = format!("call {result} {callee}({argument}i64 {size}, {bytes} {address})");
        if result == "void" { self.add(before, &call) } else { drop(self.compute(before, "constant", &call)) }
    }

    /// For a declaration whose result has no attributes yet.
    pub fn zero_extend_result(&mut self, function: &Function) {
        let (start, plain) = (function.span.start as usize, format!("{} @", self.module.types.spell(function.result)));
        let at = self.text[start..].lines().next().and_then(|line| line.find(&plain)).map(|at| start + at);
        let is_new =
            |at: &usize| !function.result_attributes.signext && self.edits.iter().all(|edit| edit.0.start != *at);
        self.edits.extend(at.filter(is_new).map(|at| (at..at, "zeroext ".into())));
    }

    pub fn fail(&mut self, before: InstructionId, kind: CheckKind, detail: &str) {
        let call = self.fault(kind, detail);
        self.add(before, &call);
    }

    /// The same, for a fault in a place of the source that has no instruction.
    pub fn fail_at(&mut self, before: InstructionId, kind: CheckKind, detail: &str, file: &str, at: Position) {
        let start = self.module.functions[self.module.instructions[before].function].span.start as usize;
        let Some(function) = self.location_on_line(start) else { return };
        let file = format!("!DIFile(filename: \"{}\", directory: \".\")", escaped(file));
        let scope = format!("!DILexicalBlockFile(scope: {function}, file: {file}, discriminator: 0)");
        let call = self.fault(kind, detail);
        self.insert(before, format!("  {call}, !dbg !DILocation(line: {}, column: {}, scope: {scope})\n", at.0, at.1));
    }

    pub fn fail_if(&mut self, before: InstructionId, condition: &Bit, kind: CheckKind, detail: &str) {
        self.branch(before, before, condition, kind, detail);
    }

    /// Blames the instruction if it leaves the flag set.
    pub fn fail_after(&mut self, id: InstructionId, flag: &Bit, kind: CheckKind, detail: &str) {
        let next = InstructionId(id.0 + 1);
        let is_set = self.load(next, flag);
        self.branch(next, id, &is_set, kind, detail);
    }

    fn branch(&mut self, before: InstructionId, blamed: InstructionId, condition: &Bit, kind: CheckKind, detail: &str) {
        let (failed, passed, call) = (self.fresh("fault"), self.fresh("no.fault"), self.fault(kind, detail));
        self.add(before, &format!("br i1 {}, label %{failed}, label %{passed}", condition.0));
        self.insert(before, format!("\n{failed}:\n{}", self.located(&call, blamed)));
        self.add(before, &format!("br label %{passed}"));
        self.split(before, passed);
    }

    /// Jumps to a block with no phis, unless the condition has that value.
    pub fn skip_unless(&mut self, before: InstructionId, condition: Operand, value: bool, to: BlockId) {
        let function = &self.module.functions[self.module.instructions[before].function];
        let (rest, to) = (self.fresh("chosen"), &function.blocks[to].name);
        let (then, otherwise) = if value { (&rest, to) } else { (to, &rest) };
        self.add(before, &format!("br i1 {}, label %{then}, label %{otherwise}", self.operand(before, condition)));
        self.split(before, rest);
    }

    fn split(&mut self, before: InstructionId, name: String) {
        self.insert(before, format!("\n{name}:\n"));
        let Instruction { function, block, .. } = self.module.instructions[before];
        if self.last_parts.get(&(function, block)).is_none_or(|last| last.0 <= before) {
            self.last_parts.insert((function, block), (before, name));
        }
    }

    /// Only for an instruction with no result.
    pub fn remove(&mut self, id: InstructionId) {
        let span = self.module.instructions[id].span;
        let start = self.text[..span.start as usize].trim_end_matches(' ').len();
        self.edits.push((start..self.end_of_line(span.end), String::new()));
    }

    /// Compares with zero if there is no right operand.
    pub fn compare(
        &mut self,
        before: InstructionId,
        predicate: Predicate,
        left: Operand,
        right: Option<Operand>,
    ) -> Bit {
        let ty = self.module.types.spell(self.module.type_of(self.module.instructions[before].function, left));
        let (left, right) = (self.operand(before, left), right.map_or("0".into(), |it| self.operand(before, it)));
        Bit(self.compute(before, "outside", &format!("icmp {predicate} {ty} {left}, {right}")))
    }

    pub fn global_flag(&mut self, name: &str) -> Bit {
        self.declarations.push(format!("@{name} = internal global i1 false"));
        Bit(format!("@{name}"))
    }

    pub fn local_flag(&mut self, before: InstructionId, name: &str) -> Bit {
        Bit(self.compute(before, name, "alloca i1"))
    }

    fn load(&mut self, before: InstructionId, flag: &Bit) -> Bit {
        Bit(self.compute(before, "flag", &format!("load i1, {} {}", self.pointer_to("i1"), flag.0)))
    }

    pub fn store(&mut self, before: InstructionId, flag: &Bit, value: impl std::fmt::Display) {
        self.add(before, &format!("store i1 {value}, {} {}", self.pointer_to("i1"), flag.0));
    }

    pub fn copy(&mut self, before: InstructionId, to: &Bit, from: &Bit) {
        let value = self.load(before, from);
        self.store(before, to, value.0);
    }

    /// `None` if nothing was asked for.
    pub fn apply(mut self) -> Option<String> {
        if self.edits.is_empty() {
            return None;
        }
        for ((function, block), (_, last_part)) in std::mem::take(&mut self.last_parts) {
            self.rename_in_phis(&self.module.functions[function], block, &last_part);
        }
        let end = self.text.find("\nattributes #").unwrap_or(self.text.len());
        self.edits.push((end..end, format!("\n{}\n", self.declarations.iter().unique().join("\n"))));
        self.edits.arrange_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in &self.edits {
            text.extend([&self.text[copied..range.start], new]);
            copied = range.end;
        }
        Some(text + &self.text[copied..])
    }

    fn rename_in_phis(&mut self, function: &Function, block: BlockId, name: &str) {
        let (instructions, block) = (&self.module.instructions, &function.blocks[block]);
        let old = format!(" {} ]", local(&block.name));
        let successors = instructions[block.terminator()].operation.successors().into_iter().unique();
        for instruction in successors.flat_map(|next| function.blocks[next].instructions()).map(|id| &instructions[id])
        {
            let Span { start, end, .. } = instruction.span;
            if let Operation::Phi(_) = instruction.operation {
                let places =
                    self.text[start as usize..end as usize].match_indices(&old).map(|it| start as usize + it.0);
                self.edits.extend(places.map(|at| (at..at + old.len(), format!(" %{name} ]"))));
            }
        }
    }

    fn fault(&mut self, kind: CheckKind, detail: &str) -> String {
        let (bytes, name, ty) = (self.pointer_to("i8"), self.fresh(".fault"), format!("[{} x i8]", detail.len() + 1));
        self.declarations.push(format!("@{name} = private constant {ty} c\"{}\\00\"", escaped(detail)));
        self.declarations.push(format!("declare void @unspool.fault.{kind}({bytes}) nomerge"));
        let text = if self.is_clang_14() { format!("bitcast ({ty}* @{name} to i8*)") } else { format!("@{name}") };
        format!("call void @unspool.fault.{kind}({bytes} {text})")
    }

    fn compute(&mut self, before: InstructionId, stem: &str, operation: &str) -> String {
        let name = format!("%{}", self.fresh(stem));
        self.add(before, &format!("{name} = {operation}"));
        name
    }

    fn add(&mut self, before: InstructionId, instruction: &str) {
        self.insert(before, self.located(instruction, before));
    }

    /// The line of an instruction that has the location of another.
    fn located(&self, instruction: &str, other: InstructionId) -> String {
        let location = self.location_on_line(self.module.instructions[other].span.end as usize);
        format!("  {instruction}{}\n", location.map_or(String::new(), |it| format!(", !dbg {it}")))
    }

    /// After any phis, and before any declaration of a variable.
    fn insert(&mut self, mut before: InstructionId, text: String) {
        let instructions = &self.module.instructions;
        while let Operation::Phi(_) = instructions[before].operation {
            before.0 += 1;
        }
        let block = &self.module.functions[instructions[before].function].blocks[instructions[before].block];
        // The parser may add an instruction that has no text of its own.
        let mut earlier = (block.range.start..before.0).rev().map(|id| instructions[InstructionId(id)].span);
        let previous = earlier.find(|span| span.start < instructions[before].span.start);
        let at = self.end_of_line(previous.map_or(block.start, |span| span.end));
        self.edits.push((at..at, text));
    }

    fn end_of_line(&self, from: u32) -> usize {
        self.text[from as usize..].find('\n').map_or(self.text.len(), |at| from as usize + at + 1)
    }

    fn location_on_line(&self, from: usize) -> Option<&'a str> {
        self.text[from..].lines().next()?.split_once("!dbg ")?.1.split([',', ' ']).next()
    }

    /// No variable of C has a dot in its name.
    fn fresh(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("{stem}.{}", self.count)
    }

    fn operand(&self, user: InstructionId, operand: Operand) -> String {
        match operand {
            Operand::Register(it) => {
                local(&self.module.functions[self.module.instructions[user].function].registers[it].name)
            }
            Operand::Constant(_) => self.module.literal(operand).unwrap_or(0).to_string(),
        }
    }

    fn pointer_to(&self, ty: &str) -> String {
        if self.is_clang_14() { format!("{ty}*") } else { "ptr".into() }
    }

    /// The type of a local as the text has it, since the module forgets what a pointer points to.
    fn spelled_type(&self, user: InstructionId, register: RegisterId) -> &'a str {
        let function = &self.module.functions[self.module.instructions[user].function];
        let spelled = match function.registers[register].definition {
            Some(id) => self.text[self.module.instructions[id].span.start as usize..].split_once(" = alloca "),
            None => {
                let header = &self.text[function.span.start as usize..];
                let end = [',', ')'].map(|end| format!(" {}{end}", local(&function.registers[register].name)));
                let end = end.iter().filter_map(|name| header.lines().next()?.find(name)).min();
                header[..end.unwrap_or(0)].rsplit_once(" byval(")
            }
        };
        let rest = spelled.map_or("", |(_, rest)| rest.lines().next().unwrap_or(rest));
        rest.rsplit_once(", align ").or(rest.rsplit_once(')')).map_or(rest, |(ty, _)| ty)
    }
}

fn local(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    if is_plain { format!("%{name}") } else { format!("%\"{}\"", escaped(name)) }
}

fn escaped(text: &str) -> String {
    let is_plain = |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("\\{byte:02X}") }).collect()
}
