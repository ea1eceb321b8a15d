//! Reads names that a demangler has put into the text with no quotes around them, as in `@A::f(int) const(ptr %this)`.

use super::outline::Symbol;
use super::{Kind, Parser, Token};
use rustc_hash::FxHashMap;

/// How the things that a compiler adds to a program are described.
const OPENINGS: &str = "typeinfo for |typeinfo name for |vtable for |construction vtable for |VTT for |\
    guard variable for |reference temporary for |non-virtual thunk to |virtual thunk to |covariant return thunk to |\
    thread-local wrapper routine for |thread-local initialization routine for |TLS wrapper function for |\
    TLS init function for ";

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_.$-~'".contains(letter)
}

/// Of the brackets that open the text, with all that is between them on this line.
fn group_length(text: &str) -> Option<usize> {
    // Inside parentheses, or between two pairs of them, `<` may compare.
    let (mut outer, mut parentheses, mut previous) = (0, 0, ' ');
    for (at, letter) in text.char_indices().take_while(|it| it.1 != '\n') {
        match letter {
            '(' => parentheses += 1,
            ')' => parentheses -= 1,
            '<' | '>' if previous == ' ' && text[at + 1..].starts_with(" (") => {}
            '<' | '[' | '{' if parentheses == 0 => outer += 1,
            '>' | ']' | '}' if parentheses == 0 && previous != '-' => outer -= 1,
            _ => {}
        }
        if outer == 0 && parentheses == 0 {
            return Some(at + 1);
        }
        previous = letter;
    }
    None
}

/// Of the `const` and the like that may follow parameters.
fn qualifiers_length(text: &str) -> usize {
    let mut rest = text;
    for qualifier in [" const", " volatile", " &&", " &"] {
        rest = rest.strip_prefix(qualifier).filter(|it| !it.starts_with(char::is_alphanumeric)).unwrap_or(rest);
    }
    text.len() - rest.len()
}

/// Of the name of an operator, up to its parameters.
fn operator_length(text: &str) -> Option<usize> {
    let rest = text
        .strip_prefix("operator")
        .filter(|it| !it.starts_with(|next: char| next.is_alphanumeric() || "_.".contains(next)))?;
    let rest = rest.strip_prefix("()").unwrap_or_else(|| rest.trim_start_matches(|it| "+-*/%^&|~!=<>,".contains(it)));
    let words = &rest[..rest.find(['(', '\n', '@', '%', '='])?];
    (rest[words.len()..].starts_with('(') && !words.ends_with(' ')).then(|| text.len() - rest.len() + words.len())
}

fn starts_suffix(text: &str) -> bool {
    text.starts_with(" (.") || text.starts_with(" [clone ")
}

/// Of the name that starts the text. If it may be called, the last parentheses are not its own.
fn name_length(text: &str, may_be_called: bool) -> usize {
    let opening = OPENINGS.split('|').find(|it| text.starts_with(it)).unwrap_or_default();
    // Words after a space belong to the name only if they turn out to have been the result type of a template.
    let (mut at, mut end, mut is_sure) = (opening.len(), 0, true);
    while let Some(letter) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let operator = (!before.ends_with(is_in_word)).then(|| operator_length(rest)).flatten();
        at += match letter {
            _ if operator.is_some() => {
                is_sure = true;
                operator.unwrap_or_default()
            }
            ':' if rest.starts_with("::") => 2,
            '(' => {
                let Some(length) = group_length(rest) else { break };
                let length = length + qualifiers_length(&rest[length..]);
                let goes_on =
                    ["(", "::", "."].iter().any(|it| rest[length..].starts_with(it)) || starts_suffix(&rest[length..]);
                if may_be_called && !goes_on && !before.trim_end().ends_with("decltype") {
                    break;
                }
                is_sure |= before.ends_with('>');
                length
            }
            '<' | '[' | '{' if at == opening.len() || !before.ends_with(' ') => match group_length(rest) {
                Some(length) => length,
                None => break,
            },
            ' ' if starts_suffix(rest) => 1 + group_length(&rest[1..]).unwrap_or_default(),
            ' ' if rest.starts_with(" to ") => break,
            ' ' | '*' | '&' => {
                is_sure &= opening.starts_with("typeinfo");
                1
            }
            _ if is_in_word(letter) => letter.len_utf8(),
            _ => break,
        };
        if is_sure && !text[..at].ends_with(' ') {
            end = at;
        }
    }
    end
}

/// Whether the symbol that follows this text is being called, defined or declared.
fn is_callee(before: &str) -> bool {
    let before = &before[before.rfind(['\n', '@']).map_or(0, |at| at + 1)..];
    before.split_whitespace().any(|word| matches!(word, "call" | "invoke" | "define" | "declare"))
        && before.matches('(').count() == before.matches(')').count()
}

/// Of a label that has its line to itself, with the colon.
fn label_length(text: &str) -> Option<usize> {
    let line = text.lines().next()?;
    let label = line.split_once(": ").map_or(line.strip_suffix(':'), |(label, rest)| {
        Some(label).filter(|_| rest.trim_start().chars().next().is_none_or(|next| next == ';'))
    })?;
    (!label.contains(['@', '"']) && (!label.contains(';') || label.contains('['))).then_some(label.len() + 1)
}

impl Parser<'_> {
    /// Makes the token that has just been read as long as the demangled name that it starts.
    pub(super) fn take_in_demangled_name(&mut self) {
        let mut token = self.token;
        let (before, rest) = self.text.split_at(token.span.start as usize);
        let label = before.ends_with('\n').then(|| label_length(rest)).flatten();
        let (kind, length) = match (label, rest.as_bytes().first()) {
            (Some(length), _) => (Kind::Label, length),
            (_, Some(b'@')) => (Kind::Global, 1 + name_length(&rest[1..], is_callee(before))),
            (_, Some(b'%')) => (Kind::Local, 1 + name_length(&rest[1..], true)),
            (_, Some(b'$')) => (Kind::Comdat, 1 + name_length(&rest[1..], false)),
            _ => return,
        };
        let end = token.span.start + length as u32;
        if end > token.span.end {
            (token.kind, token.span.end) = (kind, end);
            self.seek(token);
        }
    }

    /// Demangling gives one name to the variants of a destructor, and to the instances of a generic function of Rust.
    /// Such a name leads nowhere, and is taken out of the symbols that wait for their places.
    pub(super) fn set_aside_namesakes(&mut self, symbols: &mut Vec<(Token, &str)>) {
        let rest_of_line = |name: Token| self.text[name.span.end as usize..].lines().next().unwrap_or_default();
        symbols.retain(|&(name, keyword)| {
            keyword != "alias"
                || !self.contents(name).contains("::")
                || !rest_of_line(name).trim_end().ends_with(self.slice(name.span))
        });
        let mut counts = FxHashMap::default();
        for name in symbols.iter().map(|it| self.contents(it.0)).filter(|it| it.contains([':', '('])) {
            *counts.entry(name).or_insert(0) += 1;
        }
        counts.retain(|_, count| *count > 1);
        symbols.retain(|it| !counts.contains_key(&self.contents(it.0)));
        self.outline.symbols.extend(counts.into_keys().map(|name| (name, Symbol::Ambiguous)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_ends_at_the_mark() {
        let callees = [
            "f¦(i32 %x) memory(none)",
            "f¦()",
            "f()¦()",
            "share(unsigned int)¦(i32 noundef %0) #0 {",
            "A::f(void (*)(int)) const &¦(ptr %this)",
            "(anonymous namespace)::f[abi:cxx11](int)¦(i32 %x)",
            "unsigned long const& std::min<unsigned long>(unsigned long const&)¦(ptr %a)",
            "std::enable_if<(3) > (2), int>::type f<3>()¦()",
            "decltype(auto) f<int>(int&&)¦(ptr %x)",
            "main::$_0::operator()(int) const¦(ptr %this, i32 1)",
            "f()::'lambda'(int)::operator()(int) const¦(ptr %this, i32 1)",
            "bool operator< <int>(P<int>, P<int>)¦(i32 %a, i32 %b)",
            "A::operator unsigned int() const¦(ptr %this)",
            "operator new[](unsigned long)¦(i64 4)",
            "non-virtual thunk to B::~B()¦(ptr %this)",
            "f(int) (.cold.1)¦(i32 %x)",
            "<[u8; 4] as core::ops::Index<fn() -> u8>>::index::{{closure}}::h12¦(ptr %x)",
            "f(int).exit¦, label %next",
            "operator¦ = call i32 @f(i32 1)",
            "struct.S¦* %x",
        ];
        let values = [
            "g¦ seq_cst, align 4",
            "g¦ to <2 x i32>",
            "A::f(int)¦], align 8",
            "f()::count¦ = internal global i32 0",
            "typeinfo for char const*¦, ptr null",
            "typeinfo name for A¦ }",
            "vtable for A<int, 2>¦, i32 0)",
            "__PRETTY_FUNCTION__.int f<int>(int)¦)",
        ];
        for (texts, may_be_called) in [(&callees[..], true), (&values[..], false)] {
            for marked in texts {
                assert_eq!(Some(name_length(&marked.replace('¦', ""), may_be_called)), marked.find('¦'), "{marked}");
            }
        }
    }
}
