//! The library's LLVM text, split into definitions so that only those that a program needs are parsed.
//!
//! A model file holds functions and globals, each starting at the left margin. A name with a `.` or `-` in it is not
//! offered to programs. `Target::instantiate` fills in the widths, and a line that opens with one of `CONDITIONS` is kept only
//! for a program that needs its function. `@name = "text"` is short for a constant that holds the text.

use super::target::Target;
use super::{ctype, thread_names, transcendental};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

const FILES: [&str; 17] = [
    include_str!("models/cprover.ll"),
    include_str!("models/cxx.ll"),
    include_str!("models/files.ll"),
    include_str!("models/numbers.ll"),
    include_str!("models/sorting.ll"),
    include_str!("models/text.ll"),
    include_str!("models/builtins.ll"),
    include_str!("models/heap.ll"),
    include_str!("models/intrinsics.ll"),
    include_str!("models/lanes.ll"),
    include_str!("models/members.ll"),
    include_str!("models/memory.ll"),
    include_str!("models/search.ll"),
    include_str!("models/stdin.ll"),
    include_str!("models/stdio.ll"),
    include_str!("models/stdlib.ll"),
    include_str!("models/string.ll"),
];
/// They read the types as Linux lays them out.
const OF_THREADS: [&str; 2] = [include_str!("models/threads.ll"), include_str!("models/locks.ll")];
const FOR_EACH_FLOAT_TYPE: &str = include_str!("models/math.ll");

const CONDITIONS: [(&str, &str); 9] = [
    ("$keys", "pthread_key_create"),
    ("$handlers", "exit.work"),
    ("$hangs_unseen", "deadlock.unchecked"),
    ("$threads", "pthread_create"),
    ("$directed", "rounding.direct"),
    ("$errno", "__errno_location"),
    ("$files", "fopen"),
    ("$objects", "__cxa_atexit"),
    ("$catches", "__cxa_end_catch"),
];

pub(super) struct Catalogue {
    target: Target,
    definitions: FxHashMap<String, Cow<'static, str>>,
}

/// Types as LLVM spells them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Signature {
    pub result: String,
    pub parameters: Vec<String>,
    /// Whether a last parameter, which is not among those, says if the program could tell a failure.
    pub watched: bool,
}

impl Catalogue {
    pub fn new(target: Target) -> Self {
        let mut catalogue = Self { target, definitions: FxHashMap::default() };
        for definition in FILES.into_iter().chain(OF_THREADS.into_iter().filter(|_| target.is_linux)).flat_map(split) {
            catalogue.insert(definition.into());
        }
        for definition in split(FOR_EACH_FLOAT_TYPE) {
            for (float, suffix, bits) in [("double", "", "i64"), ("float", "f", "i32")] {
                catalogue.add(definition.replace("$float", float).replace("$f", suffix).replace("$bits", bits));
            }
        }
        catalogue
    }

    /// Adds one definition or declaration.
    pub fn add(&mut self, definition: String) {
        self.insert(definition.into());
    }

    fn insert(&mut self, mut definition: Cow<'static, str>) {
        if definition.starts_with('@')
            && let Some((name, text)) = definition.trim_end().split_once(" = \"")
        {
            definition = format!("{name} = constant [{} x i8] c\"{text}", text.len() - 1).into();
        }
        let name = symbols(&definition).next().expect("a definition has a name").into();
        self.definitions.insert(name, definition);
    }

    /// Whether a program that declares this function gets a model.
    pub fn offers(&self, name: &str) -> bool {
        let is_function = |text: Cow<str>| text.starts_with("define");
        name == "exit" || !name.contains(['.', '-']) && self.template(name).is_some_and(is_function)
    }

    pub fn template(&self, name: &str) -> Option<Cow<'_, str>> {
        let written = self.definitions.get(name).map(|text| Cow::Borrowed(&**text));
        written.or_else(|| {
            let made = ctype::definition(name, &self.target).or_else(|| transcendental::definition(name));
            made.or_else(|| self.with_status(name)).map(Cow::Owned)
        })
    }

    fn with_status(&self, name: &str) -> Option<String> {
        let model = thread_names::behind_status(name).filter(|_| self.target.is_linux)?;
        Some(thread_names::with_status(name, model, &self.signature(model).parameters))
    }

    pub fn signature(&self, name: &str) -> Signature {
        let template = self.template(name).expect("every model that is named exists");
        let header = self.target.instantiate(template.lines().next().unwrap_or_default());
        let words: Vec<&str> = header.split([' ', '(', ')', ',']).filter(|word| !word.is_empty()).collect();
        let parameters = words.windows(2).filter(|pair| pair[1].starts_with('%') && pair[1] != "%watched");
        let parameters = parameters.map(|pair| pair[0].into()).collect();
        Signature { result: words[1].into(), parameters, watched: words.contains(&"%watched") }
    }

    /// The definitions of the roots and of all that they name.
    pub fn text<'a>(&self, roots: impl Iterator<Item = &'a str>, is_named: &dyn Fn(&str) -> bool) -> String {
        let conditions = CONDITIONS.map(|(prefix, function)| (prefix, is_named(function)));
        let mut pending: Vec<String> = roots.map(Into::into).collect();
        let mut seen = FxHashSet::default();
        let mut text = String::new();
        while let Some(name) = pending.pop() {
            if let Some(template) = self.template(&name).filter(|_| seen.insert(name)) {
                let start = text.len();
                for line in template.lines() {
                    match conditions.iter().find(|(prefix, _)| line.starts_with(prefix)) {
                        None => text.extend([line, "\n"]),
                        Some((prefix, true)) => text.extend([&line[prefix.len()..], "\n"]),
                        Some(_) => {}
                    }
                }
                pending.extend(symbols(&text[start..]).map(Into::into));
            }
        }
        self.target.instantiate(&text)
    }

    #[cfg(test)]
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(String::as_str)
    }
}

fn split(file: &str) -> impl Iterator<Item = &str> {
    let mut rest = file;
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let end = if rest.starts_with("define") { "\n}" } else { "\n" };
            let definition;
            (definition, rest) = rest.split_at(rest.find(end).map_or(rest.len(), |at| at + end.len()));
            if definition.starts_with(['d', '@']) {
                return Some(definition);
            }
        }
        None
    })
}

fn symbols(text: &str) -> impl Iterator<Item = &str> {
    let ends_name = |letter: char| !letter.is_ascii_alphanumeric() && !"_.-".contains(letter);
    text.split('@').skip(1).filter_map(move |rest| rest.split(ends_name).next())
}
