//! What the source calls a read. Debug info gives one point of the expression, from which its text is found.

use crate::ir::{InstructionId, Operand, Operation};
use crate::view::Checked;
use crate::view::ir_text::tidied;
use crate::view::place::position;

/// How many instructions after a load are searched for subscripts that are applied to its value.
const LOOK_AHEAD: usize = 200;
const UPDATES: [&str; 10] = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];

impl Checked {
    /// As in `a[i]`, or "in strlen(s)" for what a call reads. `None` where the source has no such read.
    pub(super) fn name_of_read(&self, read: InstructionId) -> Option<String> {
        if !self.has_source() {
            return self.instruction_text(read);
        }
        let at = position(self.module(), read)?;
        read_at(self.line_at(at), (at.column as usize).checked_sub(1)?, self.later_subscripts(read))
    }

    /// The statement that makes a store.
    pub(super) fn name_of_store(&self, store: InstructionId) -> Option<String> {
        if !self.has_source() {
            return self.instruction_text(store);
        }
        let at = position(self.module(), store)?;
        Some(crate::view::graphs::excerpt(self.line_at(at), &[at.column])).filter(|text| !text.is_empty())
    }

    fn instruction_text(&self, id: InstructionId) -> Option<String> {
        Some(tidied(self.ir.get(self.module().instructions[id].span.line)))
    }

    /// In `rows[i][j]` every load has the same point. They differ in how many subscripts are still to come.
    fn later_subscripts(&self, load: InstructionId) -> usize {
        let module = self.module();
        let (mut value, mut count) = (module.instructions[load].result, 0);
        let later = module.functions[module.instructions[load].function].instructions().skip_while(|&id| id <= load);
        for id in later.take(LOOK_AHEAD).filter(|&id| position(module, id) == position(module, load)) {
            let (from, subscripts) = match module.instructions[id].operation {
                Operation::GetElementPtr { base, .. } => (base, 1),
                Operation::Load { pointer, .. } => (pointer, 0),
                _ => continue,
            };
            if value.map(Operand::Register) == Some(from) {
                (value, count) = (module.instructions[id].result, count + subscripts);
            }
        }
        count
    }
}

/// clang points at the name before the subscripts, at the `*`, or at the operator that updates what is read.
fn read_at(line: &str, at: usize, later_subscripts: usize) -> Option<String> {
    let (before, rest) = line.split_at_checked(at)?;
    let before = before.trim_end();
    let text = if UPDATES.iter().any(|update| rest.starts_with(update)) {
        &before[before[..start_of_postfix(before)].trim_end_matches('*').len()..]
    } else if let Some(after) = rest.strip_prefix("++").or(rest.strip_prefix("--")) {
        match &before[start_of_postfix(before)..] {
            "" | "return" | "else" => unary(after.trim_start()),
            _ if after.starts_with(|first| is_word(first) || first == '(') => unary(after),
            operand => operand,
        }
    } else if rest.starts_with('*') {
        unary(rest)
    } else {
        let mut ends = vec![if rest.starts_with('(') { group(rest)? } else { word(rest) }];
        while let Some(next) = rest.get(*ends.last()?..).filter(|next| next.starts_with(['[', '('])) {
            ends.push(rest.len() - next.len() + group(next)?);
        }
        let end = ends[(ends.len() - 1).saturating_sub(later_subscripts)];
        let is_member = before.ends_with('.') || before.ends_with("->");
        let text = &line[if is_member { start_of_postfix(&line[..at + ends[0]]) } else { at }..at + end];
        if end > ends[0] && text.ends_with(')') {
            return Some(format!("in {text}"));
        }
        if ["return", "if", "while", "for", "switch"].contains(&text) { "" } else { text }
    };
    (!text.is_empty()).then(|| text.to_owned())
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn word(text: &str) -> usize {
    text.len() - text.trim_start_matches(is_word).len()
}

/// The length of the brackets that the text starts with; `None` if they close on another line.
fn group(text: &str) -> Option<usize> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
        depth == 0
    });
    Some(end? + 1)
}

/// The unary expression that the text starts with.
fn unary(text: &str) -> &str {
    let mut rest = text.trim_start_matches(['*', '&', '+', '-', ' ']);
    loop {
        let symbol = ["->", ".", "++", "--"].into_iter().find(|symbol| rest.starts_with(symbol)).map(str::len);
        match symbol.or_else(|| if rest.starts_with(['(', '[']) { group(rest) } else { Some(word(rest)) }) {
            Some(length @ 1..) => rest = &rest[length..],
            _ => return &text[..text.len() - rest.len()],
        }
    }
}

/// Where the names, members and brackets begin that the text ends with.
fn start_of_postfix(text: &str) -> usize {
    let mut rest = text;
    loop {
        let mut depth = 0;
        let opening = rest.ends_with([')', ']']).then(|| {
            rest.bytes().rposition(|byte| {
                depth += i32::from(matches!(byte, b')' | b']')) - i32::from(matches!(byte, b'(' | b'['));
                depth == 0
            })
        });
        let shorter = rest.strip_suffix("->").or(rest.strip_suffix('.')).unwrap_or(rest.trim_end_matches(is_word));
        match opening.flatten().unwrap_or(shorter.len()) {
            length if length < rest.len() => rest = &rest[..length],
            length => return length,
        }
    }
}

#[test]
fn a_read_is_found_from_its_point() {
    for (marked, later, name) in [
        ("x = ^a[i] + b[j];", 0, "a[i]"),
        ("x = a[^b[j] + 1];", 0, "b[j]"),
        ("x = ^rows[i][j];", 1, "rows[i]"),
        ("^p[i] = 1;", 1, "p"),
        ("if (list->next->^value > 0)", 0, "list->next->value"),
        ("return s.items[k].^cells[2];", 0, "s.items[k].cells[2]"),
        ("y = (*p).^x;", 0, "(*p).x"),
        ("y = 2 * ^*p++ + 1;", 0, "*p++"),
        ("y = ^*(int *)(p + 1);", 0, "*(int *)(p + 1)"),
        ("if (c) *p->q ^+= 2;", 0, "*p->q"),
        ("count[c]^++;", 0, "count[c]"),
        ("if (c) ^--a[i];", 0, "a[i]"),
        ("n = ^strlen(s) + 1;", 0, "in strlen(s)"),
    ] {
        let (line, at) = (marked.replace('^', ""), marked.find('^').unwrap());
        assert_eq!(read_at(&line, at, later).as_deref(), Some(name));
    }
    assert_eq!([read_at("return s;", 0, 0), read_at("é", 1, 0), read_at("a[i +", 0, 0)], [None, None, None]);
}
