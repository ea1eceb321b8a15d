//! For every operator and name of every example, each stage marks something that leads back to it, or says why not.

use crate::stages::{IR, Stages, bound, formula};
use unspool_core::Options;
use unspool_core::view::*;

const TYPE_WORDS: [&str; 14] = [
    "void", "char", "short", "int", "long", "unsigned", "signed", "float", "double", "struct", "const", "static",
    "else", "sizeof",
];

/// The names and operators outside comments, strings and directives, each with its offset.
fn words(source: &str) -> Vec<(usize, &str)> {
    let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut words, mut offset) = (Vec::new(), 0);
    while let Some(first) = source[offset..].chars().next() {
        let rest = &source[offset..];
        let pair = ["->", "++", "--", "&&", "||", "<<", ">>"].iter().any(|pair| rest.starts_with(pair));
        let (length, counts) = match first {
            _ if rest.starts_with("//") || first == '#' => (rest.find('\n').unwrap(), false),
            '"' | '\'' => (rest[1..].find(first).unwrap() + 2, false),
            _ if is_name(first) => (rest.find(|letter| !is_name(letter)).unwrap(), !first.is_ascii_digit()),
            _ if "+-*/%&|^<>=!~?.[".contains(first) => {
                let length = 1 + usize::from(pair);
                (length + usize::from(first != '[' && rest[length..].starts_with('=')), true)
            }
            _ => (first.len_utf8(), false),
        };
        words.extend(Some((offset, &rest[..length])).filter(|(_, word)| counts && !TYPE_WORDS.contains(word)));
        offset += length;
    }
    words
}

/// In IR and SMT-LIB a click selects its line.
fn selections(stages: &Stages) -> Vec<(String, Selection)> {
    if stages.is_c {
        let select = |(offset, word): (usize, &str)| (word.into(), stages.stretch(offset, word.len()));
        return words(&stages.source).into_iter().map(select).collect();
    }
    let lines = stages.source.lines().zip(1..).filter(|(text, _)| !text.is_empty() && !text.starts_with(';'));
    lines.map(|(text, line)| (text.into(), Selection::Ir(vec![line]))).collect()
}

fn rules_in(fate: &Fate) -> &[String] {
    match fate {
        Fate::Constant { rules, .. } | Fate::Folded { rules, .. } | Fate::Rewritten(rules) => rules,
        Fate::RewrittenAway(rule) | Fate::Resolved(rule) => std::slice::from_ref(rule),
        _ => &[],
    }
}

/// Gives the words that only select their line, or nothing.
fn holds_in(name: &str, stages: &mut Stages) -> Vec<String> {
    let fired: Vec<String> = stages.ask(RuleCounts).into_iter().filter(|it| it.1 > 0).map(|it| it.0.name).collect();
    let mut codeless = Vec::new();
    for shown in [IR, formula(Form::Encoded), formula(Form::Rewritten), Shown::Sat] {
        let clickables = stages.clickables(&shown);
        for (word, selection) in selections(stages) {
            let (focus, account) = (stages.ask(selection.clone()), stages.account(&selection, &shown));
            let context = format!("{name}: `{word}` at {selection:?} in {shown:?}: {account:?}");
            let is_own = !matches!(selection, Selection::Source { from, .. } if focus.source != [from]);
            assert!(is_own || !account.sentence.is_empty(), "more is selected without a word. {context}");
            codeless.extend((!is_own && shown == IR).then(|| word.clone()));

            let marked: Vec<_> = clickables.iter().filter(|it| focus.touches(&it.ir_lines)).collect();
            for clickable in marked.iter().take(3) {
                let back = stages.ask(Selection::Ir(clickable.ir_lines.clone()));
                let leads_back = !stages.is_c || back.source.iter().any(|at| focus.source.contains(at));
                assert!(leads_back, "{clickable:?} leads elsewhere. {context}");
            }
            match &account.fate {
                None | Some(Fate::Rewritten(_)) => assert!(!marked.is_empty(), "nothing is marked. {context}"),
                Some(Fate::Hidden | Fate::Stopped) => panic!("that is not so. {context}"),
                Some(_) => assert_eq!(account.sentence.contains("is marked"), !marked.is_empty(), "{context}"),
            }
            let is_blamed =
                matches!(account.fate, Some(Fate::RewrittenAway(_) | Fate::Resolved(_) | Fate::Rewritten(_)));
            assert!(!is_blamed || shown != formula(Form::Encoded), "nothing is rewritten yet. {context}");
            for rule in account.fate.iter().flat_map(rules_in) {
                assert!(fired.contains(rule), "`{rule}` never fired. {context}");
            }
            if shown == Shown::Sat {
                let found = stages.ask(FindCircuit { term: None, selection: Some(selection) });
                let row = found.row.map(|row| &clickables[row]);
                assert_eq!(row.is_some(), !marked.is_empty(), "{context}");
                assert!(row.is_none_or(|row| focus.touches(&row.ir_lines)), "{row:?} is unrelated. {context}");
                found.term.into_iter().for_each(|term| _ = stages.ask(CircuitOf { term, width: Some(3) }));
            }
        }
    }
    codeless
}

fn files(folder: &str) -> Vec<(String, String, String)> {
    let entries = std::fs::read_dir(format!("{}/static/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let read = |path: std::path::PathBuf| {
        let [name, extension] = [path.file_name(), path.extension()].map(|it| it.unwrap().to_str().unwrap().to_owned());
        (name, extension, std::fs::read_to_string(path).unwrap())
    };
    entries.map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn in_every_example() {
    let examples = files("examples");
    assert!(examples.len() >= 10);
    for (name, extension, source) in examples {
        let mut options = bound(if name == "bit-count.c" { 16 } else { 3 });
        options.abstract_arrays = name == "squares.c";
        let codeless = holds_in(&name, &mut Stages::new(&extension, &source, "-O0", options, true));
        // A name may be a type's or a constant's, and these may be part of a declaration. Any other operator computes.
        let computes = |word: &&String| !word.starts_with(|it: char| it.is_alphabetic() || "_*[".contains(it));
        assert_eq!(codeless.iter().find(computes), None, "{name}");
    }
}

#[test]
fn in_optimised_examples() {
    for (name, _, source) in files("examples").into_iter().filter(|(_, extension, _)| extension == "c") {
        holds_in(&name, &mut Stages::new("c", &source, "-O1", bound(2), true));
    }
}

/// The formula is only made, since some of these are meant to be hard.
#[test]
fn in_every_lesson() {
    let links = unspool_course::lessons().map(|lesson| &lesson.steps[unspool_course::START].link);
    for link in links.filter(|link| link.files.is_empty()) {
        let extension = link.file.rsplit('.').next().unwrap();
        let mut options = bound(2);
        options.entry = link.options.read::<Options>().0.entry;
        holds_in(&link.file, &mut Stages::new(extension, &link.source, "-O0", options, false));
    }
}
