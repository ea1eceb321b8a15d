//! Which published rules each of ours stands for: appendix A of Merz's thesis, and section 2.1 of Zhou's.

use crate::rewrite::Definition;
use crate::rewrite::language::labels;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// As in `A.8h` for Merz or `Zhou ITE-PUSH`.
    pub label: String,
    /// Whether it is wrong as printed.
    pub corrected: bool,
}

pub(super) fn list(sources: &[Source]) -> String {
    let follows = |source: &Source, next: &Source| match (source.label.as_bytes(), next.label.as_bytes()) {
        ([stem @ .., letter], [same @ .., after]) => {
            stem == same && letter + 1 == *after && source.corrected == next.corrected
        }
        _ => false,
    };
    let run = |run: &[Source]| {
        let end = run[1..].last().map_or(String::new(), |last| format!("-{}", &last.label[last.label.len() - 1..]));
        format!("{}{end}{}", run[0].label, if run[0].corrected { " (corrected)" } else { "" })
    };
    sources.chunk_by(follows).map(run).join(", ")
}

/// A lowering, the rules of Merz that it stands for, and those that it corrects.
///
/// An integer made from a pointer keeps its object, so the rules that remove or join pointer casts
/// come down to taking an address and finding its place. Memory holds whole bytes, cut only where accesses overlap.
const LOWERINGS: &[(&str, &str, &str)] = &[
    ("read-over-write", "A.5a", ""),
    ("advance-pointer", "A.5d-e", "A.25f-g"),
    ("pointer-address", "A.7e", "A.24e-g"),
    ("locate-address", "A.7d", "A.24d"),
    ("read-in-parts", "A.25a-b A.25d-e", ""),
];

/// A rule of Zhou, by its name or else its figure; whether it needed a correction; and ours for it.
///
/// Those that hold for any operator and always apply are used only where they pay. Figure 2.2 turns a disequation into
/// a negated equation; here it is the other way round, which likewise leaves one spelling.
const ZHOU: &[(&str, bool, &str)] = &[
    ("ITE-PUSH", false, "operator-into-select extract-into-select"),
    ("ITE-PULL", false, "select-pull-zext select-pull-sext select-pull-constant"),
    ("ITE-EQ-1", false, "test-into-select eq-select-then eq-select-else"),
    ("ITE-EQ-2", false, "eq-selects ne-selects"),
    ("figure 2.1", false, "select-true select-false select-same select-is-condition select-is-negation"),
    ("figure 2.2", false, "eq-self range-decides not-eq"),
    ("figure 2.2", true, "eq-common-summand sums-cancel xors-cancel ule-common-summand sle-common-summand"),
    ("figure 2.3", false, "not-not fold-logic"),
    ("NEG-PUSH", false, "not-into-select"),
    ("ADD-COMPRESS", false, "add-constants"),
    ("ADD-FLATTEN", false, "add-constant-outward sums-cancel difference-cancels"),
];

pub(super) fn of(definition: Definition) -> Vec<Source> {
    let name = definition.name();
    let (covers, corrects) = match definition {
        Definition::Declared(declaration) => (declaration.covers.clone(), declaration.corrects.clone()),
        Definition::Coded(coded) => (labels(coded.covers), labels(coded.corrects)),
        Definition::Pass(_) => Default::default(),
        Definition::Lowering(_) => {
            let row = LOWERINGS.iter().find(|row| row.0 == name);
            row.map(|row| (labels(row.1), labels(row.2))).unwrap_or_default()
        }
    };
    let merz = covers.into_iter().map(|label| (label, false)).chain(corrects.into_iter().map(|label| (label, true)));
    let zhou = ZHOU.iter().filter(|row| row.2.split(' ').any(|rule| rule == name));
    let all = merz.chain(zhou.map(|row| (format!("Zhou {}", row.0), row.1)));
    all.map(|(label, corrected)| Source { label, corrected }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Catalogue;

    /// The label A.5f stands beside no rule.
    const APPENDIX: &str = "A.1a-n A.2a-g A.3a-z A.4a-g A.5a-e A.6a-t A.7a-m A.8a-s A.9a-s A.10a-g A.11a A.12a-d \
        A.13a-f A.14a-e A.15a-g A.16a-g A.17a-l A.18a-s A.19a-s A.20a-h A.21a-l A.22a-g A.23a-j A.24a-l A.25a-g A.26a-b";
    /// The encoder lowers these as it goes: a pointer has no type to cast, and a load is of whole bytes and then cut.
    const IN_THE_ENCODER: &str = "A.7f A.24h-i A.25c";
    const WRONG_AS_PRINTED: &str = "A.2g A.3c A.3g A.3k A.4e A.7m A.8h A.15c A.15f-g A.17g A.17i A.17k A.18a A.18c \
        A.22d A.22f A.24d-g A.25f-g A.26a";

    #[test]
    fn each_rule_of_the_appendix_is_accounted_for_once() {
        let sources: Vec<Source> = Catalogue::built_in().entries().flat_map(|entry| entry.sources).collect();
        let ours = sources.iter().map(|source| source.label.clone()).filter(|label| label.starts_with("A."));
        let merz = ours.chain(labels(IN_THE_ENCODER));
        assert_eq!(labels(APPENDIX).len(), 275);
        assert_eq!(merz.sorted().collect_vec(), labels(APPENDIX).into_iter().sorted().collect_vec());
        for label in labels(WRONG_AS_PRINTED) {
            assert!(sources.contains(&Source { label: label.clone(), corrected: true }), "{label}");
        }
    }

    #[test]
    fn the_rules_named_for_zhou_exist() {
        let names = Catalogue::built_in().entries().map(|entry| entry.name).collect_vec();
        for name in ZHOU.iter().flat_map(|row| row.2.split(' ')) {
            assert!(names.iter().any(|known| known == name), "{name}");
        }
    }
}
