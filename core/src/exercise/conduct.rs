//! What an answer does, read from its IR, so that no other spelling gets round what is forbidden.

use super::stretches::AnswerLines;
use crate::analysis::Analysis;
use crate::ir::{Builder, ConstantKind, FunctionId, InstructionId, Module, Operand, Operation, Type};
use crate::library::{Role, is_harness_function, roles};
use crate::source::FileId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Deed {
    Assume,
    Exit,
    Abort,
    Input,
    Loop,
    Recursion,
    Wide,
    FloatingPoint,
}

impl Deed {
    pub fn named(word: &str) -> Option<Self> {
        word.parse().ok()
    }
}

/// An entry of `forbid`, as it is to follow "without".
pub fn described(word: &str) -> String {
    let Some(deed) = Deed::named(word) else { return format!("`{word}`") };
    String::from(match deed {
        Deed::Assume => "assumptions",
        Deed::Exit => "ending the program early",
        Deed::Abort => "`abort`",
        Deed::Input => "further inputs",
        Deed::Loop => "loops",
        Deed::Recursion => "recursion",
        Deed::Wide => "integers of more than 32 bits",
        Deed::FloatingPoint => "floating point",
    })
}

pub(super) struct Conduct<'a> {
    module: &'a Module,
    is_c: bool,
    roles: Vec<Option<Role>>,
    /// The answer's instructions, in order.
    own: Vec<InstructionId>,
    /// The functions that have nothing from the locked lines.
    defined: Vec<FunctionId>,
}

impl<'a> Conduct<'a> {
    /// The module is neither optimised nor linked.
    pub fn of(module: &'a Module, is_c: bool, answer_lines: &AnswerLines) -> Self {
        let mut conduct = Self { module, is_c, roles: roles(module), own: Vec::new(), defined: Vec::new() };
        let is_answer =
            |(file, line): (FileId, u32)| answer_lines.iter().any(|it| it.0 == file && it.1.contains(&line));
        for (index, function) in module.functions.iter().enumerate().filter(|(_, it)| it.has_body()) {
            // An answer may switch off the debug info of its own functions, so what has no line is not presumed locked.
            let is_whole = function.instructions().all(|id| conduct.line(id).is_none_or(is_answer));
            let own: Vec<_> =
                function.instructions().filter(|&id| is_whole || conduct.line(id).is_some_and(is_answer)).collect();
            conduct.own.extend(own);
            conduct.defined.extend(is_whole.then_some(FunctionId::new(index)));
        }
        conduct
    }

    /// In the editor.
    fn line(&self, id: InstructionId) -> Option<(FileId, u32)> {
        let (instruction, debug) = (&self.module.instructions[id], &self.module.debug);
        if !self.is_c {
            return Some((FileId::FIRST, instruction.span.line));
        }
        let location = &debug.locations[instruction.location?];
        debug.position(location).map(|position| (position.file, position.line))
    }

    /// Why the answer is not admitted, if it does what one of the words forbids.
    pub fn offence(&self, forbid: &[String]) -> Option<String> {
        let mut names = self.defined.iter().map(|&function| &self.module.functions[function].name);
        if let Some(name) = names.find(|name| is_harness_function(name)) {
            return Some(format!("An answer may not define `{name}`, which belongs to the checker."));
        }
        forbid.iter().find_map(|word| {
            let &culprit = self.own.iter().find(|&&id| self.does(id, word))?;
            let place = self.line(culprit).map(|(_, line)| format!(" See line {line}.")).unwrap_or_default();
            Some(format!("This exercise is to be solved without {}.{place}", described(word)))
        })
    }

    fn does(&self, id: InstructionId, word: &str) -> bool {
        let (module, instruction) = (self.module, &self.module.instructions[id]);
        let has_role = |role| self.named_by(id).iter().any(|function| self.roles[function.index()] == Some(role));
        let operands = instruction.operation.operands();
        let mut types =
            operands.iter().map(|&it| &module.types[module.types.lane(module.type_of(instruction.function, it))]);
        match Deed::named(word) {
            Some(Deed::Assume) => has_role(Role::Assumes),
            Some(Deed::Exit) => has_role(Role::Exits),
            Some(Deed::Abort) => has_role(Role::Aborts) || self.names(id, word),
            Some(Deed::Input) => has_role(Role::GivesInput),
            Some(Deed::Loop) => self.closes_loop(id),
            Some(Deed::Recursion) => self.leads_back(id),
            // An index is widened too, but nothing is computed with it.
            Some(Deed::Wide) => {
                use Operation::{Binary, Compare};
                matches!(instruction.operation, Binary { .. } | Compare { .. })
                    && types.any(|ty| matches!(ty, Type::Int(33..)))
            }
            Some(Deed::FloatingPoint) => types.any(|ty| matches!(ty, Type::Float(_))),
            None => self.names(id, word),
        }
    }

    fn names(&self, id: InstructionId, word: &str) -> bool {
        self.named_by(id).into_iter().map(|function| &self.module.functions[function]).any(|function| {
            let is_library = !function.has_body() && !function.name.starts_with("llvm.");
            function.name == word || is_library && names_function(word, &function.name)
        })
    }

    fn closes_loop(&self, id: InstructionId) -> bool {
        let instruction = &self.module.instructions[id];
        let successors = instruction.operation.successors();
        !successors.is_empty() && {
            let position = Analysis::of(self.module, instruction.function).loops.position;
            let from = position[instruction.block.index()];
            from != usize::MAX && successors.iter().any(|to| position[to.index()] <= from)
        }
    }

    fn leads_back(&self, id: InstructionId) -> bool {
        let (mut seen, mut open) = (Vec::new(), self.named_by(id));
        while let Some(function) = open.pop() {
            if !seen.contains(&function) {
                seen.push(function);
                open.extend(self.module.functions[function].instructions().flat_map(|id| self.named_by(id)));
            }
        }
        seen.contains(&self.module.instructions[id].function)
    }

    /// The functions that an instruction calls, or whose address it can get from its operands.
    fn named_by(&self, id: InstructionId) -> Vec<FunctionId> {
        let (mut functions, mut globals) = (Vec::new(), Vec::new());
        let mut open = self.module.instructions[id].operation.operands().into_vec();
        while let Some(operand) = open.pop() {
            let Operand::Constant(constant) = operand else { continue };
            match &self.module.constants[constant].kind {
                &ConstantKind::Function(function) => functions.push(function),
                &ConstantKind::Global(global) if !globals.contains(&global) => {
                    globals.push(global);
                    open.extend(self.module.globals[global].initialiser.map(Operand::Constant));
                }
                ConstantKind::Aggregate(parts) => open.extend(parts.iter().copied().map(Operand::Constant)),
                ConstantKind::Expression(operation) => open.extend(operation.operands()),
                _ => {}
            }
        }
        functions
    }

    /// The module in which the answer asserts what it assumed. Its instructions keep their lines.
    pub fn asserting(&self) -> Module {
        let mut builder = Builder::new(self.module);
        for &id in &self.own {
            let instruction = &self.module.instructions[id];
            if let Operation::Call(call) = &instruction.operation
                && let Some(callee) = self.module.direct_callee(call.callee)
                && self.roles[callee.index()] == Some(Role::Assumes)
                && let [(condition, _)] = call.arguments[..]
            {
                builder.work_in(instruction.function, String::new());
                let assert = builder.declare("verifier.assert", instruction.ty, &[builder.type_of(condition)]);
                builder.change_callee(id, assert);
            }
        }
        builder.finish().0
    }
}

/// A forbidden word covers each library function that has it in its name, as `alloc` covers `malloc` and `calloc`.
pub(super) fn names_function(word: &str, name: &str) -> bool {
    const KEYWORDS: &str = "case char const do double else float for goto if int long short signed unsigned void while";
    !word.is_empty() && name.contains(word) && !KEYWORDS.split(' ').any(|keyword| keyword == word)
}
