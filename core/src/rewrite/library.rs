//! The built-in rules, read once, in the order in which they are tried.

use super::coded::{self, Coded};
use super::index::{Candidate, Index};
use super::language::{Declaration, Shape, parse_rules};
use crate::ilr::Op;
use std::sync::LazyLock;

const FILES: [&str; 8] = [
    include_str!("../../rules/logic.rules"),
    include_str!("../../rules/arithmetic.rules"),
    include_str!("../../rules/overflow.rules"),
    include_str!("../../rules/shifts.rules"),
    include_str!("../../rules/comparisons.rules"),
    include_str!("../../rules/casts.rules"),
    include_str!("../../rules/narrowing.rules"),
    include_str!("../../rules/selects.rules"),
];

pub(super) static LIBRARY: LazyLock<Library> = LazyLock::new(Library::read);

/// A rule's place counts through the folds, the other coded rules and then the declared ones.
pub(super) struct Library {
    pub coded: Vec<&'static Coded>,
    pub declared: Vec<Declaration>,
    /// Without the folds.
    pub index: Index,
    /// By operator, the place of the rule that folds it.
    pub folds: Vec<Option<usize>>,
}

impl Library {
    fn read() -> Self {
        let parse = |file| parse_rules(file, "").unwrap_or_else(|error| panic!("in a built-in rule file: {error}"));
        let declared: Vec<Declaration> = FILES.into_iter().flat_map(parse).collect();
        let coded: Vec<&Coded> = coded::FOLDS.iter().chain(coded::EARLY).chain(coded::LATE).collect();
        let (first_early, first_late) = (coded::FOLDS.len(), coded.len() - coded::LATE.len());
        let add_declared = |index: &mut Index, collapsing: bool| {
            for (place, Declaration { rule, .. }) in declared.iter().enumerate() {
                if matches!(rule.right.shape, Shape::Apply { .. }) != collapsing {
                    index.add_variants(coded.len() + place, rule);
                }
            }
        };
        let add_coded = |index: &mut Index, places: std::ops::Range<usize>| {
            for rule in places {
                for &root in Op::ALL.iter().filter(|&&op| (coded[rule].roots)(op)) {
                    index.add(root, [None; 3], Candidate { rule, variant: 0 });
                }
            }
        };
        // A rule whose result is a variable or a literal builds nothing, so no other could do better.
        let mut index = Index::default();
        add_declared(&mut index, true);
        add_coded(&mut index, first_early..first_late);
        add_declared(&mut index, false);
        add_coded(&mut index, first_late..coded.len());
        let folds = Op::ALL.iter().map(|&op| coded::FOLDS.iter().position(|fold| (fold.roots)(op))).collect();
        Self { coded, declared, index, folds }
    }
}
