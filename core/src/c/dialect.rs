//! Puts what CBMC adds to the syntax of C into words that clang reads, and keeps every line in its place.
//! `unspool/cprover.h` has the macros.

use super::tokens::{Code, Edit};
use super::{Diagnostic, Severity, annotations};
use crate::arrange::Arrange;
use crate::library::type_in_name;
use std::ops::Range;

/// How a label begins whose statement is to run as a thread.
pub(super) const ASYNC: &str = "__CPROVER_ASYNC_";

/// By the names after `__CPROVER_`, what to say in place of clang's error.
const UNSUPPORTED: [(&str, &str); 4] = [
    ("frees", "leave the clause out, and the function is checked at each call"),
    ("bitvector fixedbv floatbv integer rational", "use a type of C, such as `_BitInt(N)`"),
    ("constant_infinity_uint", "give the array a length"),
    ("forall exists", "write it in a function, as in `__CPROVER_forall { int i; 0 <= i && i < 4 ==> a[i] > 0 }`"),
];

pub(super) fn explain(error: &mut Diagnostic, read: &dyn Fn(&str) -> Option<Vec<u8>>) {
    let Some(bytes) = read(&error.file).filter(|_| error.severity == Severity::Error) else { return };
    // An error about a missing `;` stands at the end of the line before.
    let lines = if error.message.starts_with("expected") { 2 } else { 1 };
    let is_misplaced = ["expected ';'", "expected function body", "expected identifier", "__CPROVER_", "__unspool_in_"];
    let is_misplaced = is_misplaced.iter().any(|it| error.message.contains(it));
    let text = String::from_utf8_lossy(&bytes);
    let near = text.lines().skip(error.line.saturating_sub(1) as usize).take(lines);
    let words = near.flat_map(|line| line.split(|it: char| !it.is_alphanumeric() && it != '_'));
    let advice = |name| UNSUPPORTED.iter().find(|it| it.0.split(' ').any(|known| known == name)).map(|it| (name, it.1));
    let names = words.filter_map(|word| word.strip_prefix("__CPROVER_"));
    if let Some((name, advice)) = names.clone().find_map(advice) {
        error.message = format!("`__CPROVER_{name}` is not supported here; {advice}");
    } else if let Some((name, place)) = names.filter(|_| is_misplaced).find_map(annotations::place_of) {
        error.message = format!("`__CPROVER_{name}` cannot be read here; it belongs {place}");
    }
}

/// `None` if nothing changes. With `checks_casts`, each cast to an integer type gets an implicit conversion too.
pub(super) fn reword(text: &str, checks_casts: bool) -> Option<String> {
    let code = Code::of(text);
    let (mut edits, mut depth) = (Vec::<Edit>::new(), 0);
    for index in 0..code.tokens.len() {
        let found = match code.word(index) {
            "==>" => code.implication(index),
            "__CPROVER_forall" | "__CPROVER_exists" => code.quantifier(index),
            label if label.starts_with(ASYNC) => code.new_thread(index),
            "=" if depth == 0 => code.input_global(index),
            "(" if checks_casts => code.cast(index),
            brace => {
                depth += i32::from(brace == "{") - i32::from(brace == "}");
                None
            }
        };
        edits.extend(found.into_iter().flatten());
        edits.extend(if depth == 0 { code.contract(index) } else { code.loop_clause(index) }.into_iter().flatten());
    }
    edits.arrange_by_key(|(range, _)| (range.start, range.end));
    let (mut reworded, mut done) = (String::new(), 0);
    for (range, words) in edits.iter() {
        if let Some(kept) = text.get(done..range.start) {
            let line_ends = text[range.clone()].matches('\n').map(|_| " \\\n");
            reworded.extend([kept, words].into_iter().chain(line_ends));
            done = range.end;
        }
    }
    (!edits.is_empty()).then(|| reworded + &text[done..])
}

type Edits = Option<[Edit; 2]>;

impl Code<'_> {
    /// `a ==> b` is `!(a)|| b`, since only `?:`, assignment and the comma bind less tightly.
    fn implication(&self, arrow: usize) -> Edits {
        let mut start = arrow;
        while let Some(previous) = start.checked_sub(1) {
            let first = self.partners[previous].min(previous);
            let is_heading = |name: usize| self.word(name.wrapping_sub(1)) == "define";
            let has_parameters =
                first < previous && first > 0 && self.tokens[first - 1].end == self.tokens[first].start;
            match self.word(previous) {
                "(" | "[" | "{" | "," | ";" | "?" | ":" | "=" | "==>" | "return" | "\n" => break,
                _ if is_heading(previous) || has_parameters && is_heading(first - 1) => break,
                _ => start = first,
            }
        }
        Some([(self.before(start), "!(".into()), (self.tokens[arrow].clone(), ")||".into())])
    }

    /// Only the new thread runs the statement that follows.
    fn new_thread(&self, label: usize) -> Edits {
        let colon = self.tokens.get(label + 1).filter(|_| self.word(label + 1) == ":")?;
        Some([
            (self.tokens[label].clone(), "for (; __unspool_fork();".into()),
            (colon.clone(), "__unspool_finish())".into()),
        ])
    }

    fn quantifier(&self, keyword: usize) -> Edits {
        let end = *self.partners.get(keyword + 1).filter(|_| self.word(keyword + 1) == "{")?;
        let semicolon = self.outer(keyword + 2..end).find(|&it| self.word(it) == ";")?;
        let (name, mut bounds) = (self.word(semicolon - 1), [None, None]);
        self.read_range(name, self.guard(semicolon + 1..end), &mut bounds);
        let [least, most] = [0, 1].map(|side| match bounds[side].take() {
            Some(bound) => format!("__UNSPOOL_COMPARED_WITH({name}, {})", self.spell(bound)),
            None => format!("__UNSPOOL_{}({name})", ["LEAST", "MOST"][side]),
        });
        let (all, declaration) = (u8::from(self.word(keyword).ends_with("all")), self.spell(keyword + 2..semicolon));
        let opening = format!("__UNSPOOL_QUANTIFY({all}, {declaration}, {name}, {least}, {most},");
        Some([
            (self.tokens[keyword].start..self.tokens[semicolon].end, opening),
            (self.tokens[end].clone(), ")".into()),
        ])
    }

    /// The part of a body which, when it is false, leaves the body with one value: `G` in `G ==> P` and `!(G) || P`.
    fn guard(&self, body: Range<usize>) -> Range<usize> {
        let body = self.unwrapped(body);
        let find = |wanted: &[&str]| self.outer(body.clone()).find(|&it| wanted.contains(&self.word(it)));
        match (find(&["?", ",", "="]), find(&["==>"]), find(&["||"])) {
            (None, Some(arrow), _) => body.start..arrow,
            (None, None, Some(or)) if self.word(body.start) == "!" && self.partners[body.start + 1] + 1 == or => {
                body.start + 1..or
            }
            _ => body,
        }
    }

    /// From the comparisons that a conjunction begins with. Says whether it has nothing else.
    fn read_range(&self, name: &str, guard: Range<usize>, bounds: &mut [Option<Range<usize>>; 2]) -> bool {
        let guard = self.unwrapped(guard);
        let all =
            |wanted: &[&str]| Vec::from_iter(self.outer(guard.clone()).filter(|&it| wanted.contains(&self.word(it))));
        if !all(&["?", ",", "=", "==>", "||"]).is_empty() {
            return false;
        }
        if let Some(&and) = all(&["&&"]).first() {
            return self.read_range(name, guard.start..and, bounds)
                && self.read_range(name, and + 1..guard.end, bounds);
        }
        let ([sign], []) = (&all(&["<", "<=", ">", ">="])[..], &all(&["==", "!=", "&", "|", "^"])[..]) else {
            return false;
        };
        let (left, right) = (guard.start..*sign, sign + 1..guard.end);
        let is_it = |side: &Range<usize>| self.spell(self.unwrapped(side.clone())).trim() == name;
        let is_upper = self.word(*sign).starts_with('<') == is_it(&left);
        let other = if is_it(&left) {
            right
        } else if is_it(&right) {
            left
        } else {
            return false;
        };
        let is_bound = other.clone().all(|it| self.word(it) != name);
        if is_bound {
            bounds[usize::from(is_upper)].get_or_insert(other);
        }
        is_bound
    }

    /// `int limit = nondet_int();` outside a function.
    fn input_global(&self, equals: usize) -> Edits {
        let (name, call) = (self.word(equals.checked_sub(1)?), [2, 3, 4].map(|step| self.word(equals + step)));
        type_in_name(self.word(equals + 1)).filter(|_| call == ["(", ")", ";"] && self.is_name(equals - 1))?;
        let opening = format!("= 0; __attribute__((__constructor__)) static void initialise_{name}(void) {{ {name} =");
        Some([(self.tokens[equals].clone(), opening), (self.tokens[equals + 4].clone(), "; }".into())])
    }

    /// One name in brackets, before another name, is a type. If it is no integer, the macro does no harm.
    fn is_integer_cast(&self, open: usize) -> bool {
        let inside = open + 1..self.partners[open];
        let is_type =
            inside.len() == 1 && self.is_name(open + 1) && self.is_name(open + 3) && self.word(open + 1) != "void";
        self.word(open) == "("
            && !inside.is_empty()
            && (is_type || inside.into_iter().all(|it| self.is_integer(self.word(it))))
    }

    fn cast(&self, open: usize) -> Edits {
        let previous = open.checked_sub(1)?;
        let follows_name = self.is_name(previous) && !["return", "else", "case"].contains(&self.word(previous));
        let start = Some(self.partners[open] + 1).filter(|_| self.is_integer_cast(open) && !follows_name)?;
        let mut end = start;
        while ["-", "+", "~", "!", "*", "&", "++", "--", "sizeof"].contains(&self.word(end))
            || end < self.tokens.len() && self.is_integer_cast(end) && self.word(end - 1) != "sizeof"
        {
            end = self.partners[end] + 1;
        }
        // A literal needs no check, and one with a point is several tokens.
        let is_variable = self.is_name(end) && !self.word(end).starts_with(|it: char| it.is_ascii_digit());
        end = self.partners.get(end).filter(|_| is_variable || self.word(end) == "(")? + 1;
        loop {
            end = match self.word(end) {
                "(" | "[" | "++" | "--" => self.partners[end].max(end) + 1,
                "." | "->" => end + 2,
                // What seemed the operand was a cast to another kind of type.
                _ if self.is_name(end) => return None,
                _ => break,
            };
        }
        let after = self.tokens.get(end - 1)?.end;
        let opening = format!("__UNSPOOL_CAST({},", self.spell(open + 1..start - 1));
        Some([(self.before(start), opening), (after..after, ")".into())])
    }
}
