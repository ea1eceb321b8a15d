//! Rewords contracts and the clauses of loops, each on its own line. `unspool/annotations.h` has the macros, and
//! `transform/annotations` puts what clang makes of them in its place.
//!
//! A contract becomes a function that checks the clauses around a call. They stay in the order in which they were
//! written, and jumps between them give the order in which they run.

use super::tokens::{Code, Edit};
use itertools::Itertools;
use std::ops::Range;

const PREFIX: &str = "__CPROVER_";
const OF_A_LOOP: [&str; 3] = ["loop_invariant", "decreases", "assigns"];
const OF_A_FUNCTION: [&str; 3] = ["requires", "ensures", "assigns"];

/// The name, and where what it names must stand.
pub(super) fn place_of(name: &str) -> Option<(&str, &'static str)> {
    let place = match name {
        "loop_invariant" | "decreases" => "between a loop's heading and its body",
        "requires" | "ensures" => "between a function's heading and its body, outside any macro",
        "assigns" => "between the heading and the body of a loop or a function, outside any macro",
        "loop_entry" => "in the invariant of a loop, outside any macro",
        "old" | "return_value" => "in the `__CPROVER_ensures` of a function, outside any macro",
        "is_fresh" => "in the contract of a function, outside any macro",
        _ => return None,
    };
    Some((name, place))
}

/// A step of a contract, which begins at the label `__step` plus its token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Requires,
    Old,
    Frame,
    Assigns,
    Call,
    Ensures,
    Return,
}

impl Code<'_> {
    /// The name of the clause or primitive that begins here, without its prefix.
    fn primitive(&self, index: usize) -> Option<&str> {
        self.word(index)
            .strip_prefix(PREFIX)
            .filter(|_| self.word(index + 1) == "(" && self.partners[index + 1] > index + 1)
    }

    fn arguments(&self, keyword: usize) -> Range<usize> {
        keyword + 2..self.partners[keyword + 1]
    }

    fn bytes(&self, keyword: usize) -> Range<usize> {
        self.tokens[keyword].start..self.tokens[self.partners[keyword + 1]].end
    }

    fn uses(&self, name: &'static str, clause: usize) -> impl Iterator<Item = usize> {
        self.arguments(clause).filter(move |&index| self.primitive(index) == Some(name))
    }

    fn split(&self, range: Range<usize>, separator: &str) -> Vec<Range<usize>> {
        let ends = self.outer(range.clone()).filter(|&index| self.word(index) == separator).chain([range.end]);
        let parts = ends.scan(range.start, |start, end| Some(std::mem::replace(start, end + 1)..end));
        parts.filter(|part| !part.is_empty()).collect()
    }

    /// Statements that allow each target of an `assigns` clause, as in `a, *b; flag: __CPROVER_object_whole(c)`.
    fn targets(&self, clause: usize) -> String {
        let group = |group: Range<usize>| {
            let signs = Vec::from_iter(self.outer(group.clone()).filter(|&it| ["?", ":"].contains(&self.word(it))));
            let colon = signs.last().filter(|_| signs.len() % 2 == 1);
            let condition = colon.map_or("1".into(), |&colon| self.spell(group.start..colon));
            let targets = self.split(colon.map_or(group.start, |colon| colon + 1)..group.end, ",");
            let allow = |target: Range<usize>| match self.primitive(target.start) {
                Some(name) => format!("__UNSPOOL_{name}({condition},{});", self.spell(self.arguments(target.start))),
                None => format!("__UNSPOOL_typed_target({condition},{});", self.spell(target)),
            };
            targets.into_iter().map(allow).join(" ")
        };
        self.split(self.arguments(clause), ";").into_iter().map(group).join(" ")
    }

    pub(super) fn loop_clause(&self, keyword: usize) -> Option<Vec<Edit>> {
        let name = self.primitive(keyword).filter(|name| OF_A_LOOP.contains(name))?;
        if name == "assigns" {
            return Some(vec![(self.bytes(keyword), format!("__UNSPOOL_LOOP_ASSIGNS({})", self.targets(keyword)))]);
        }
        let remember = |entry: usize| {
            let (key, value) = (format!("-{entry}"), self.spell(self.arguments(entry)));
            [
                (self.before(keyword), format!("__UNSPOOL_REMEMBER({key},{value}) ")),
                (self.bytes(entry), format!("__UNSPOOL_RECALL({key},{value})")),
            ]
        };
        let mut edits = Vec::from_iter(self.uses("loop_entry", keyword).flat_map(remember));
        if name == "loop_invariant" {
            let text = self.spell(self.arguments(keyword)).trim().replace('\\', r"\\").replace('"', "\\\"");
            let opening = self.tokens[keyword].start..self.tokens[keyword + 1].end;
            edits.push((opening, format!("__UNSPOOL_INVARIANT(\"{text}\",")));
        }
        Some(edits)
    }

    /// `first` may be the first clause after a function's heading.
    pub(super) fn contract(&self, first: usize) -> Option<Vec<Edit>> {
        let is_clause = |index: &usize| self.primitive(*index).is_some_and(|name| OF_A_FUNCTION.contains(&name));
        let next = |&clause: &usize| Some(self.partners[clause + 1] + 1).filter(is_clause);
        let clauses = Vec::from_iter(std::iter::successors(Some(first).filter(is_clause), next));
        let end = self.partners[clauses.last()? + 1];
        let heading = Heading::before(self, first).filter(|_| ["{", ";"].contains(&self.word(end + 1)))?;

        let named = |name| clauses.iter().copied().filter(move |&clause| self.primitive(clause) == Some(name));
        let stages = [("requires", Stage::Requires), ("assigns", Stage::Assigns), ("ensures", Stage::Ensures)];
        let steps = stages.into_iter().flat_map(|(name, stage)| named(name).map(move |clause| (stage, clause)));
        let olds = named("ensures").flat_map(|clause| self.uses("old", clause)).map(|old| (Stage::Old, old));
        let (frame, call) = (heading.name, first - 1);
        let fixed = [(Stage::Frame, frame), (Stage::Call, call), (Stage::Return, end)];
        let order = std::collections::BTreeSet::from_iter(steps.chain(olds).chain(fixed));
        let onward = |step: usize| {
            let next = order.iter().map(|it| it.1).skip_while(|&it| it != step).nth(1);
            format!(" goto __step{};", next.unwrap_or(end))
        };

        let fresh =
            Vec::from_iter(clauses.iter().flat_map(|&it| self.uses("is_fresh", it).map(move |use_| (it, use_))));
        let result = if heading.returns_nothing(self) { "" } else { "__CPROVER_return_value" };
        let opening = format!(
            "; {} {{ __UNSPOOL_CONTRACT {} goto __step{}; __step{frame}: __unspool_assigns_begin({});{} \
             __step{call}: __unspool_contract_call(); {} {}({}); __unspool_assigns_end();{} ",
            heading.of_contract(self),
            fresh.iter().map(|(_, it)| format!("const void *__fresh{it} = 0;")).join(" "),
            order.first()?.1,
            u8::from(named("assigns").next().is_some()),
            onward(frame),
            if result.is_empty() { String::new() } else { format!("__auto_type {result} =") },
            self.word(heading.name),
            heading.parameters(self).join(", "),
            onward(call),
        );
        let mut edits = vec![(self.before(first), opening)];
        for &clause in &clauses {
            let name = self.primitive(clause)?;
            for old in self.uses("old", clause).filter(|_| name == "ensures") {
                let value = self.spell(self.arguments(old));
                edits.push((
                    self.before(clause),
                    format!("__step{old}:; __auto_type __old{old} = ({value});{} ", onward(old)),
                ));
                edits.push((self.bytes(old), format!("__old{old}")));
            }
            edits.push(match name {
                "assigns" => (self.bytes(clause), format!("__step{clause}: {}", self.targets(clause))),
                _ => (self.tokens[clause].clone(), format!("__step{clause}: __UNSPOOL_{name}")),
            });
            let after = self.bytes(clause).end;
            edits.push((after..after, onward(clause)));
        }
        for (place, &(clause, keyword)) in fresh.iter().enumerate() {
            let apart =
                fresh[..place].iter().map(|it| format!(" && __UNSPOOL_APART(__fresh{keyword}, __fresh{})", it.1));
            let is_made = if self.primitive(clause) == Some("requires") { "__is_entry" } else { "0" };
            let words = format!("__UNSPOOL_FRESH({is_made}, __fresh{keyword}, 1{},", apart.collect::<String>());
            edits.push((self.tokens[keyword].start..self.tokens[keyword + 1].end, words));
        }
        let after = self.tokens[end].end;
        edits.push((after..after, format!(" __step{end}: return {result}; }} {} ", self.spell(heading.start..first))));
        Some(edits)
    }
}

/// Of a function, by its tokens.
struct Heading {
    start: usize,
    name: usize,
}

impl Heading {
    fn before(code: &Code, clause: usize) -> Option<Self> {
        let close = clause.checked_sub(1).filter(|&close| code.word(close) == ")")?;
        let name = code.partners[close].checked_sub(1).filter(|&name| code.is_name(name))?;
        let start = (0..name).rfind(|&it| [";", "}", "\n"].contains(&code.word(it))).map_or(0, |end| end + 1);
        let is_plain = code.word(start) != "#" && !code.word(name).starts_with(PREFIX) && start < name;
        (is_plain && code.word(close - 1) != ".").then_some(Self { start, name })
    }

    fn returns_nothing(&self, code: &Code) -> bool {
        let words = || (self.start..self.name).map(|index| code.word(index));
        words().contains(&"void") && !words().contains(&"*")
    }

    fn of_contract(&self, code: &Code) -> String {
        let result = (self.start..self.name).map(|index| code.word(index));
        let result = result.filter(|word| !["static", "extern", "inline", "_Noreturn"].contains(word)).join(" ");
        let parameters = code.spell(self.name + 1..code.partners[self.name + 1] + 1);
        format!(
            "__attribute__((__used__)) static {result} __unspool_contract{}_{}{parameters}",
            self.name,
            code.word(self.name)
        )
    }

    /// Their names. That of a pointer to a function or an array is in the first brackets.
    fn parameters<'a>(&self, code: &Code<'a>) -> Vec<&'a str> {
        let name = |mut range: Range<usize>| {
            if let Some(open) = code.outer(range.clone()).find(|&it| code.word(it) == "(" && code.word(it + 1) == "*") {
                range = open + 1..code.partners[open];
            }
            code.outer(range).filter(|&index| code.is_name(index)).last().map(|index| code.word(index))
        };
        code.split(code.arguments(self.name), ",").into_iter().filter_map(name).filter(|&name| name != "void").collect()
    }
}

/// The text with these invariants added to the `for`, `while` or `do` loop that has a keyword at this place.
pub fn with_invariants(text: &str, (line, column): (u32, u32), invariants: &[String]) -> Option<String> {
    let code = Code::of(text);
    let line_start: usize = text.split_inclusive('\n').take(line.checked_sub(1)? as usize).map(str::len).sum();
    let is_on_line =
        |&index: &usize| text.get(line_start..code.tokens[index].start).is_some_and(|it| !it.contains('\n'));
    let keywords = (0..code.tokens.len()).filter(|&it| ["for", "while"].contains(&code.word(it))).filter(is_on_line);
    let keyword = keywords.min_by_key(|&it| (code.tokens[it].start + 1).abs_diff(line_start + column as usize))?;
    let before_body = keyword.checked_sub(1).and_then(|close| code.partners[close].checked_sub(1));
    let (first, last) = match before_body.filter(|&it| code.word(it) == "do" && code.word(keyword - 1) == "}") {
        Some(opening) => (opening, opening),
        None => (keyword, *code.partners.get(keyword + 1).filter(|&&close| close > keyword + 1)?),
    };
    let heading = text[..code.tokens[first].start].rsplit('\n').next()?;
    let indent = &heading[..heading.len() - heading.trim_start().len()];
    let (before, after) = text.split_at(code.tokens[last].end);
    let clauses = invariants.iter().map(|it| format!("\n{indent}  {PREFIX}loop_invariant({it})")).join("");
    let rest = after.trim_start_matches([' ', '\t']);
    let gap = match rest.chars().next() {
        Some('\n' | '\r') => String::new(),
        Some('{') => format!("\n{indent}"),
        _ => format!("\n{indent}  "),
    };
    Some([before, &clauses, &gap, rest].concat())
}
