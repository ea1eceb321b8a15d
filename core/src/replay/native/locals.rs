//! Uninitialised locals. The commands add a declarator after each, in a copy of the program, which gives it its bytes.

use super::Writer;
use super::spelling::{self, on_call};
use crate::inputs::Site;
use crate::ir::{DebugBinding, InstructionId, Operand, Place, VariableId};
use crate::replay::contents::Cause;
use crate::replay::machine::Machine;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const DECLARATOR: &str = "void *unspool_set_local(int, void *);
#define UNSPOOL_SET(number, local) , *unspool_local##number = unspool_set_local(number, (void *)&local)";

/// Each time that the run passes the declaration of a local.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    before: FxHashMap<InstructionId, Vec<&'a DebugBinding>>,
    passed: BTreeMap<VariableId, (&'a DebugBinding, Vec<Pass>)>,
}

/// The step, and where the arbitrary bytes in the local come from.
type Pass = (usize, Option<Site>);

impl<'a> Declarations<'a> {
    pub fn of(machine: &Machine<'a>) -> Self {
        let mut declarations = Self::default();
        let bindings = machine.module.functions.iter().filter(|it| it.optnone).flat_map(|it| &it.bindings);
        for binding in bindings.filter(|it| machine.module.debug.variables[it.variable].argument.is_none()) {
            declarations.before.entry(binding.before).or_default().push(binding);
        }
        declarations
    }

    /// To be called before each step.
    pub fn watch(&mut self, machine: &Machine) {
        let state = &machine.state;
        for &binding in self.before.get(&state.frame.at).into_iter().flatten() {
            let Place::Address(Operand::Register(register)) = binding.place else { continue };
            let object = state.frame.registers[register.index()].first().and_then(|pointer| pointer.object());
            let first_byte =
                object.and_then(|it| state.memory[it].contents.read(0, 1, false, false, machine.inputs).ok());
            let source = first_byte.and_then(|found| Some(found.arbitrary.first()?.0.clone()));
            let site = source.filter(|it| it.cause == Cause::Uninitialised).map(|it| it.site);
            self.passed.entry(binding.variable).or_insert((binding, Vec::new())).1.push((state.steps + 1, site));
        }
    }
}

/// Text to put before a comma or semicolon of the program.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Insertion {
    pub line: u32,
    /// In bytes, from the start of the program.
    offset: usize,
    pub sign: char,
    /// Among those of its line, from 1.
    pub number: usize,
    pub text: String,
}

impl Writer<'_, '_> {
    pub(super) fn locals(&mut self) -> Option<String> {
        let mut cases = String::new();
        for (binding, passes) in self.seen.declarations.passed.values() {
            let is_read = passes.iter().any(|(_, site)| site.is_some_and(|it| self.byte_reads.contains_key(&it)));
            let number = self.insertions.len() + 1;
            let Some(insertion) = is_read.then(|| self.insertion(binding, number)).flatten() else { continue };
            self.insertions.push(insertion);
            let name = &self.machine.module.debug.variables[binding.variable].name;
            cases += &format!("    if (local == {number}) {{ // {name}\n");
            for (&(_, site), call) in self.in_order(passes.iter(), |(step, _)| *step).into_iter().zip(1..) {
                let bytes = site.map(|site| self.supply_bytes(site)).unwrap_or_default();
                cases
                    .extend(on_call(call, &spelling::stores("to", &bytes)).lines().map(|line| format!("    {line}\n")));
            }
            cases += "    }\n";
        }
        let count = Some(self.insertions.len()).filter(|&count| count > 0)?;
        self.preamble.push(DECLARATOR.into());
        Some(format!(
            "void *unspool_set_local(int local, void *to) {{
    static unsigned calls[{count}];\n    unsigned call = ++calls[local - 1];\n{cases}    return 0;\n}}\n"
        ))
    }

    /// `None` unless the declaration is written out in the program's own file, and plain enough to add to.
    fn insertion(&self, binding: &DebugBinding, number: usize) -> Option<Insertion> {
        let debug = &self.machine.module.debug;
        let (name, location) = (&debug.variables[binding.variable].name, &debug.locations[binding.location?]);
        let is_in_program = debug.scopes[location.scope].file == 0 && !self.build.program_file.ends_with(".i");
        let source = self.build.source.as_deref().filter(|_| is_in_program && !name.is_empty())?;
        let line_start: usize =
            source.split_inclusive('\n').take(location.line.checked_sub(1)? as usize).map(str::len).sum();
        let start = line_start + location.column.checked_sub(1)? as usize;
        let specifiers = source.get(..start)?.rsplit([';', '{']).next()?;
        if ["register ", "__attribute__"].iter().any(|word| specifiers.contains(word)) {
            return None;
        }
        let offset = start + name.len() + end_of_declarator(source[start..].strip_prefix(name)?)?;
        let (before, sign) = (&source[..offset], source[offset..].chars().next()?);
        Some(Insertion {
            line: before.matches('\n').count() as u32 + 1,
            offset,
            sign,
            number: before.rsplit('\n').next()?.matches(sign).count() + 1,
            text: format!(" UNSPOOL_SET({number}, {name})"),
        })
    }
}

/// Where the comma or semicolon is in what follows a declared name. `None` if an initialiser or a comment comes first.
fn end_of_declarator(text: &str) -> Option<usize> {
    let mut depth = 0u32;
    for (at, letter) in text.char_indices() {
        match letter {
            '(' | '[' => depth += 1,
            // The name itself may be in parentheses.
            ')' | ']' => depth = depth.saturating_sub(1),
            ',' | ';' if depth == 0 => return Some(at),
            '=' | '/' if depth == 0 => return None,
            '"' | '\'' | '#' => return None,
            _ => {}
        }
    }
    None
}
