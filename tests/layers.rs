//! In `core/src`, a module uses only those that `lib.rs` lists above it, and no files use each other in a circle.
//!
//! A name that a `mod.rs` passes on counts for the file that defines it. A file may use what the modules around it
//! define themselves, since that is how the methods of one type are spread over files. Test code may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The segments of a path from the root of the crate.
type Name = Vec<String>;

/// By module, its text as tokens.
struct Sources(BTreeMap<Name, Vec<String>>);

impl Sources {
    fn of_core() -> Self {
        let mut files = BTreeMap::new();
        let mut pending = vec![(Path::new(env!("CARGO_MANIFEST_DIR")).join("core/src"), Name::new())];
        while let Some((folder, module)) = pending.pop() {
            for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                let stem = path.file_stem().unwrap().to_str().unwrap();
                let name = if matches!(stem, "mod" | "lib") { module.clone() } else { child(&module, stem) };
                if stem != "tests" && path.is_dir() {
                    pending.push((path, name));
                } else if stem != "tests" && path.extension().is_some_and(|it| it == "rs") {
                    files.insert(name, tokens(&std::fs::read_to_string(&path).unwrap()));
                }
            }
        }
        Self(files)
    }

    /// Every path in a file that leads into the crate, with the braces of `use` multiplied out.
    fn paths(&self, module: &Name) -> Vec<Name> {
        let tokens = &self.0[module];
        let (mut paths, mut groups, mut path) = (Vec::new(), Vec::<Name>::new(), Name::new());
        for (index, token) in tokens.iter().enumerate() {
            let goes_on = index > 0 && tokens[index - 1] == "::";
            match token.as_str() {
                "::" => {}
                "{" if goes_on => groups.push(path.clone()),
                _ if goes_on => path.push(token.clone()),
                _ => {
                    let is_whole = path.len() > groups.last().map_or(1, Vec::len);
                    paths.extend(self.anchor(module, &path).filter(|_| is_whole));
                    if token == "}" {
                        groups.pop();
                    }
                    path = groups.last().cloned().unwrap_or_default();
                    path.extend((token != "," && token != "}").then(|| token.clone()));
                }
            }
        }
        paths
    }

    fn anchor(&self, module: &Name, path: &Name) -> Option<Name> {
        let climbs = path.iter().take_while(|segment| *segment == "super").count();
        match path.first()?.as_str() {
            "crate" => Some(path[1..].into()),
            "self" => Some([module, &path[1..]].concat()),
            "super" => Some([&module[..module.len().saturating_sub(climbs)], &path[climbs..]].concat()),
            first => self.0.contains_key(&child(module, first)).then(|| [&module[..], path].concat()),
        }
    }

    fn defines(&self, module: &Name, item: &str) -> bool {
        let introduces = |word: &str| ["struct", "enum", "type", "trait", "fn", "const", "static"].contains(&word);
        let is_id = |three: &[String]| three == ["id_type", "!", "("];
        let tokens = &self.0[module];
        // What stands in braces is no item of the module.
        let mut depth = 0;
        tokens.iter().enumerate().any(|(at, token)| {
            depth += i32::from(token == "{") - i32::from(token == "}");
            depth == 0
                && token == item
                && (at > 0 && introduces(&tokens[at - 1]) || at > 2 && is_id(&tokens[at - 3..at]))
        })
    }

    /// The files that a file uses.
    fn used_by(&self, paths: &BTreeMap<&Name, Vec<Name>>, module: &Name) -> BTreeSet<Name> {
        let mut used = BTreeSet::new();
        for path in &paths[module] {
            if path.last().is_some_and(|last| last == "*") {
                let file = self.file_of(path).0;
                let words = self.0[module].iter().filter(|word| word.starts_with(char::is_uppercase));
                let items = BTreeSet::from_iter(words).into_iter().filter(|word| !self.defines(module, word));
                used.extend(items.filter_map(|item| self.home(paths, &child(&file, item))));
            }
            used.insert(self.home(paths, path).unwrap_or_else(|| self.file_of(path).0));
        }
        used
    }

    /// The innermost file on a path, and the item in it.
    fn file_of<'a>(&self, path: &'a Name) -> (Name, Option<&'a String>) {
        let length = (0..=path.len()).rfind(|&length| self.0.contains_key(&path[..length])).unwrap();
        (path[..length].into(), path.get(length))
    }

    /// The file that defines an item, which may have been passed on from inner modules.
    fn home(&self, paths: &BTreeMap<&Name, Vec<Name>>, path: &Name) -> Option<Name> {
        let (file, item) = self.file_of(path);
        let item = item?;
        if self.defines(&file, item) {
            return Some(file);
        }
        paths[&file].iter().find_map(|import| {
            let (source, name) = self.file_of(import);
            let is_inner = source.len() > file.len() && source.starts_with(&file);
            name.filter(|&name| is_inner && (name == item || name == "*"))?;
            self.home(paths, &child(&source, item))
        })
    }

    /// Pairs of siblings, the first of which uses the second.
    fn dependencies(&self) -> BTreeSet<(Name, Name)> {
        let paths = self.0.keys().map(|module| (module, self.paths(module))).collect();
        let mut pairs = BTreeSet::new();
        for user in self.0.keys() {
            for used in self.used_by(&paths, user) {
                let parting = user.iter().zip(&used).position(|(one, other)| one != other);
                pairs.extend(parting.map(|at| (user[..=at].into(), used[..=at].into())));
            }
        }
        pairs
    }

    fn uses_of_later_modules(&self) -> Vec<String> {
        let declared = self.0[&Name::new()].windows(2).filter(|pair| pair[0] == "mod");
        let order: Vec<&String> = declared.map(|pair| &pair[1]).collect();
        let place = |module: &Name| order.iter().position(|name| **name == module[0]).unwrap();
        let pairs = self.dependencies().into_iter().filter(|(user, used)| user.len() == 1 && place(user) < place(used));
        pairs.map(|(user, used)| format!("{} uses {}", user[0], used[0])).collect()
    }

    /// Each largest set of siblings that all depend on each other.
    fn circles(&self) -> BTreeSet<String> {
        let direct = self.dependencies();
        let reach = |start: &Name| {
            let (mut reached, mut pending) = (BTreeSet::new(), vec![start]);
            while let Some(next) = pending.pop() {
                pending.extend(direct.iter().filter(|it| it.0 == *next && reached.insert(&it.1)).map(|it| &it.1));
            }
            reached
        };
        let reached: BTreeMap<&Name, _> = self.0.keys().map(|module| (module, reach(module))).collect();
        let in_circles = reached.iter().filter(|(module, others)| others.contains(**module));
        let describe = |(module, others): (&&Name, &BTreeSet<&Name>)| {
            let members = others.iter().filter(|other| reached[**other].contains(*module));
            let members: Vec<&str> = members.map(|member| member.last().unwrap().as_str()).collect();
            format!("{}: {}", module[..module.len() - 1].join("/"), members.join(" "))
        };
        in_circles.map(describe).collect()
    }
}

fn child(module: &Name, name: &str) -> Name {
    [&module[..], &[name.into()]].concat()
}

/// Words, `::` and single characters, up to the file's tests. Comments, strings and characters are left out.
fn tokens(text: &str) -> Vec<String> {
    let (mut tokens, mut rest) = (Vec::new(), text.split("#[cfg(test)]\nmod tests {").next().unwrap());
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    while let Some(first) = rest.chars().next() {
        let through = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
        let mut is_escaped = false;
        let mut ends_string = |it: char| {
            let ends = it == '"' && !is_escaped;
            is_escaped = it == '\\' && !is_escaped;
            ends
        };
        let (length, is_code) = match first {
            '/' if rest.starts_with("//") => (through("\n", 0), false),
            'r' if rest.starts_with("r#\"") => (through("\"#", 3), false),
            'r' if rest.starts_with("r\"") => (through("\"", 2), false),
            '"' => (rest[1..].find(&mut ends_string).unwrap() + 2, false),
            '\'' if rest.starts_with("'\\") => (through("'", 3), false),
            '\'' if rest.chars().nth(2) == Some('\'') => (through("'", 1), false),
            ':' if rest.starts_with("::") => (2, true),
            _ if is_word(first) => (rest.find(|it| !is_word(it)).unwrap_or(rest.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_code.then(|| rest[..length].to_owned()));
        rest = &rest[length..];
    }
    tokens
}

#[test]
fn a_module_uses_only_those_above_it() {
    assert_eq!(Sources::of_core().uses_of_later_modules(), [""; 0]);
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    assert_eq!(Sources::of_core().circles(), BTreeSet::new());
}

#[test]
fn faults_are_found_however_a_name_is_reached() {
    let files = [
        ("", "mod top; mod middle; mod bottom; pub use bottom::Low;"),
        ("top", "// crate::middle::Shared\nfn f() { g(\"crate::middle\", '\"'); crate::Low::new(); }"),
        ("bottom", "use crate::middle::{self, Shared}; pub struct Low;"),
        ("middle", "mod a; mod b; mod c; mod d; pub use a::*; pub use c::C; pub struct Shared;"),
        ("middle/a", "use super::{Shared, b::{B, Other}}; id_type!(AId);"),
        ("middle/b", "use crate::middle::*; pub struct B(C); pub struct Other;"),
        ("middle/c", "pub struct C(super::AId);"),
        ("middle/d", "use super::{C, Shared}; #[cfg(test)]\nmod tests { use crate::bottom::Low; }"),
    ];
    let name = |path: &str| path.split_terminator('/').map(String::from).collect();
    let sources = Sources(files.into_iter().map(|(path, text)| (name(path), tokens(text))).collect());
    assert_eq!(sources.uses_of_later_modules(), ["top uses bottom"]);
    assert_eq!(Vec::from_iter(sources.circles()), ["middle: a b c"]);
}
