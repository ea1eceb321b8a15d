//! Uninitialised locals. The commands add a declarator after each, in a copy of the program, which gives it its bytes.

use super::spelling::{self, on_call};
use super::{Insertion, Writer};
use crate::ir::DebugBinding;
use crate::source::FileId;

const DECLARATOR: &str = "void *unspool_set_local(int, void *);
#define UNSPOOL_SET(number, local) , *unspool_local##number = unspool_set_local(number, (void *)&local)";

impl Writer<'_, '_> {
    pub(super) fn locals(&mut self) -> Option<String> {
        let mut cases = String::new();
        for (binding, passes) in self.seen.declarations.passed() {
            let is_read = passes.iter().any(|(_, site)| site.is_some_and(|it| self.byte_reads.contains_key(&it)));
            let number = self.insertions.len() + 1;
            let Some(insertion) = is_read.then(|| self.insertion(binding, number)).flatten() else { continue };
            self.insertions.push(insertion);
            let name = &self.machine.code.module.debug.variables[binding.variable].name;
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
        let debug = &self.machine.code.module.debug;
        let (name, location) = (&debug.variables[binding.variable].name, &debug.locations[binding.location?]);
        let is_in_program = debug.file_of(location).own == Some(FileId::FIRST)
            && !self.build.program_file.ends_with(".i")
            && !crate::source::is_cxx(&self.build.program_file);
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
