//! Where in the user's text an instruction is.

use crate::ir::{FunctionId, InstructionId, Module, Span};
use crate::source::FileId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    pub function: String,
    /// The source file that debug info names. Without one, `line` is a line of the IR.
    pub file: Option<String>,
    pub line: u32,
    /// In bytes from 1; 0 if unknown.
    pub column: u32,
    pub ir_line: u32,
    /// The file of the project from which the code comes. `file` names that, or a header that it includes.
    #[serde(default, skip_serializing_if = "FileId::is_first")]
    pub unit: FileId,
    /// Then a line is told with its file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not", rename = "in_project")]
    pub(super) is_in_project: bool,
}

impl Location {
    /// As in "line 7", or "line 7 of stack.c".
    pub fn in_words(&self) -> String {
        match self.file.as_ref().filter(|_| self.is_in_project) {
            Some(file) => format!("line {} of {}", self.line, file.trim_start_matches("./")),
            None => format!("line {}", self.line),
        }
    }
}

pub(super) fn function_name(module: &Module, id: FunctionId) -> &str {
    let function = &module.functions[id];
    function.subprogram.map_or(&function.name, |subprogram| &module.debug.subprograms[subprogram].name)
}

/// An instruction that the compiler gave no line takes the line of the next in its block that has one.
pub(crate) fn locate(module: &Module, id: InstructionId) -> Location {
    let (instruction, debug) = (&module.instructions[id], &module.debug);
    let block = &module.functions[instruction.function].blocks[instruction.block];
    let nearby = (id.0..block.range.end).chain((block.range.start..id.0).rev());
    let places = nearby.filter_map(|id| module.instructions[InstructionId(id)].location).map(|id| &debug.locations[id]);
    let Span { line: ir_line, file: unit, .. } = instruction.span;
    let (is_in_project, in_ir_file) = (!debug.project.is_empty(), debug.in_ir_file(instruction.span));
    match places.into_iter().find(|place| place.line > 0 && !debug.cites_ir && in_ir_file.is_none()) {
        Some(place) => {
            let scope = &debug.scopes[place.scope];
            let function = debug.subprograms[scope.subprogram].name.clone();
            Location {
                function,
                file: Some(debug.file_of(place).name.clone()),
                line: place.line,
                column: place.column,
                ir_line,
                unit,
                is_in_project,
            }
        }
        None => Location {
            function: function_name(module, instruction.function).into(),
            file: in_ir_file.map(|(name, _)| name.into()),
            line: in_ir_file.map_or(ir_line, |(_, at)| at.line),
            column: 0,
            ir_line,
            unit,
            is_in_project,
        },
    }
}
