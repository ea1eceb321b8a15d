//! A module as LLVM text, from the module alone. Parsing the text gives the same module.
//!
//! A module that has its wording loses nothing. Without one, debug info and what the parser skips, such as unwind
//! edges, are not printed, nor aliases and the pledges of instructions. Of what cannot be checked there is then only a description, so that
//! becomes a call to `poison` with the description attached as `!unsupported`.
//! Library code is declared where it is mentioned, and not printed.

mod instructions;
mod literals;
mod names;
mod values;
mod wording;

use super::{BlockId, FunctionId, GlobalId, Import, InstructionId, Linkage, Module, Operation};
use names::quoted;
use values::{Values, list, pledges, words};

pub(crate) struct Line {
    /// Words that were kept may run over several lines.
    pub text: String,
    pub subject: Subject,
}

/// What a line spells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Global(GlobalId),
    /// Its header.
    Function(FunctionId),
    /// Its label.
    Block(FunctionId, BlockId),
    Instruction(InstructionId),
    /// Its closing brace.
    End(FunctionId),
    /// A gap, or a fact about the whole module.
    Other,
}

pub(crate) fn print(module: &Module) -> Vec<Line> {
    let mut printer = Printer { values: Values::new(module), lines: Vec::new(), marks_are_written: false };
    if let Some(wording) = &module.wording {
        return printer.in_own_words(wording);
    }
    printer.preamble();
    let globals = || (0..).map(GlobalId).zip(&module.globals);
    let functions = || (0..).map(FunctionId).zip(&module.functions);
    globals().filter(|(_, it)| !it.library).for_each(|(id, _)| printer.global(id));
    functions().filter(|(_, it)| !it.library).for_each(|(id, _)| printer.function(id));
    printer.gap();
    for (id, global) in globals() {
        if global.library && printer.values.mentioned(Import::Global(id)).get() {
            printer.global(id);
        }
    }
    for (id, function) in functions() {
        if function.library && printer.values.mentioned(Import::Function(id)).get() {
            printer.function(id);
        }
    }
    if let Some(compiler) = &module.compiler {
        printer.gap();
        printer.line(Subject::Other, "!llvm.ident = !{!0}".into());
        printer.line(Subject::Other, format!("!0 = !{{!{}}}", quoted(compiler.as_bytes())));
    }
    printer.lines
}

pub(crate) fn text_of(lines: &[Line]) -> String {
    lines.iter().fold(String::new(), |text, line| text + &line.text + "\n")
}

struct Printer<'a> {
    values: Values<'a>,
    lines: Vec<Line>,
    /// The module's `optimiser_marks` and `has_fma` are read off attributes, so its first definition is given those.
    marks_are_written: bool,
}

impl Printer<'_> {
    fn line(&mut self, subject: Subject, text: String) {
        self.lines.push(Line { text, subject });
    }

    fn gap(&mut self) {
        if self.lines.last().is_some_and(|last| !last.text.is_empty()) {
            self.line(Subject::Other, String::new());
        }
    }

    fn preamble(&mut self) {
        let Module { types, triple, .. } = self.values.module;
        self.line(Subject::Other, format!("target datalayout = {}", quoted(types.layout.text.as_bytes())));
        self.line(Subject::Other, format!("target triple = {}", quoted(triple.as_bytes())));
        self.gap();
        for (name, definition) in types.definitions() {
            self.line(Subject::Other, format!("{name} = type {definition}"));
        }
        self.gap();
    }

    fn global(&mut self, id: GlobalId) {
        let (values, global) = (&self.values, &self.values.module.globals[id]);
        let linkage = if global.library { Linkage::External } else { global.linkage };
        let initialiser = global.initialiser.filter(|_| !global.library).map(|it| values.constant(it));
        // Only a declaration may lack an initialiser.
        let is_set_outside = initialiser.is_none() && !matches!(linkage, Linkage::External | Linkage::ExternWeak);
        let kind = words(&[
            (linkage != Linkage::External || initialiser.is_none(), &linkage.to_string()),
            (global.thread_local, "thread_local"),
            (is_set_outside, "externally_initialized"),
            (global.constant, "constant"),
            (!global.constant, "global"),
        ]);
        let contents = initialiser.or(is_set_outside.then(|| "undef".into())).map(|it| format!(" {it}"));
        let (name, ty, contents) = (values.global(id), values.ty(global.ty), contents.unwrap_or_default());
        self.line(Subject::Global(id), format!("{name} = {kind}{ty}{contents}, align {}", global.alignment));
    }

    fn function(&mut self, id: FunctionId) {
        let module = self.values.module;
        let function = &module.functions[id];
        if !function.has_body() || function.library {
            if !self.lines.last().is_some_and(|last| matches!(last.subject, Subject::Function(_))) {
                self.gap();
            }
            return self.header(id, false);
        }
        self.gap();
        self.values.enter(id);
        self.header(id, true);
        self.body(id);
    }

    /// Of the function that has been entered.
    fn body(&mut self, id: FunctionId) {
        let module = self.values.module;
        let function = &module.functions[id];
        let mut records = function.debug_records.iter().peekable();
        for (index, (block, label)) in function.blocks.iter().zip(self.values.labels(function)).enumerate() {
            if index > 0 {
                self.gap();
            }
            self.line(Subject::Block(id, BlockId::new(index)), label);
            for id in block.instructions() {
                while let Some((_, record)) = records.next_if(|record| record.0 == id) {
                    let indent = if record.words.starts_with('#') { "    " } else { "  " };
                    self.line(Subject::Other, self.values.phrase(indent.into(), record));
                }
                let instruction = &module.instructions[id];
                if instruction.phrase.as_ref().is_none_or(|phrase| !phrase.words.is_empty()) {
                    self.line(Subject::Instruction(id), self.values.instruction(instruction));
                }
            }
            let last = &module.instructions[block.terminator()];
            if matches!(last.operation, Operation::Unsupported { .. }) && last.phrase.is_none() {
                self.line(Subject::Instruction(block.terminator()), "  unreachable".into());
            }
        }
        self.line(Subject::End(id), "}".into());
    }

    fn header(&mut self, id: FunctionId, has_body: bool) {
        let (values, module) = (&self.values, self.values.module);
        let function = &module.functions[id];
        let parameters = function.parameters.iter().enumerate().map(|(index, attributes)| {
            let ty = function.registers[index].ty;
            let name = if has_body { format!("%{}", values.locals.registers[index]) } else { String::new() };
            format!("{} {}{name}", values.ty(ty), values.attributes(attributes, ty)).trim_end().into()
        });
        let has_marks = has_body && module.wording.is_none() && !std::mem::replace(&mut self.marks_are_written, true);
        let text = format!(
            "{}{}{} {}({}) {}{}{}",
            words(&[
                (has_body, "define"),
                (!has_body, "declare"),
                (function.linkage != Linkage::External && !function.library, &function.linkage.to_string()),
            ]),
            values.attributes(&function.result_attributes, function.result),
            values.ty(function.result),
            values.function(id),
            list(&mut parameters.chain(function.variadic.then(|| "...".into()))),
            words(&[(has_marks && module.optimiser_marks, "local_unnamed_addr")]),
            pledges(&function.pledges),
            words(&[
                (function.noreturn, "noreturn"),
                (function.nomerge, "nomerge"),
                (function.optnone, "noinline optnone"),
                (has_marks && module.has_fma, "\"target-features\"=\"+fma\""),
                (has_body, "{"),
            ])
        );
        self.line(Subject::Function(id), text.trim_end().into());
    }
}
