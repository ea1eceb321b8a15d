//! One form of the formula: what it asks, which of its terms have names, and where each comes from.

use super::{Form, Section};
use crate::encode::CutReason;
use crate::ilr::{Op, TermId, Terms};
use crate::view::Checked;
use crate::view::focus::ir_line;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A term with more operators than this gets a name, so that rows stay short and printing stays shallow.
const LARGEST_UNNAMED: u32 = 5;

pub(in crate::view) struct Outline {
    pub(super) goals: Vec<Goal>,
    /// Operands first.
    pub cone: Vec<TermId>,
    names: FxHashMap<TermId, String>,
    /// Lines of the IR, the earliest to run first.
    origins: FxHashMap<TermId, SmallVec<[u32; 2]>>,
}

pub(super) struct Goal {
    pub section: Section,
    pub term: TermId,
    pub label: String,
    pub ir_line: Option<u32>,
}

impl Outline {
    pub fn of(checked: &Checked, form: Form) -> Self {
        let in_form = |raw| if form == Form::Encoded { Some(raw) } else { checked.encoding().rewriter.cached(raw) };
        // What the solver was not asked about has not been rewritten.
        let goals: Vec<Goal> =
            goals(checked).filter_map(|goal| Some(Goal { term: in_form(goal.term)?, ..goal })).collect();
        let cone = checked.terms().cone(goals.iter().map(|goal| goal.term));
        let mut outline = Self { goals, cone, names: FxHashMap::default(), origins: FxHashMap::default() };
        outline.find_origins(checked, in_form);

        let mut given = Vec::from_iter(&checked.record().names);
        given.sort_unstable();
        // Where rewriting makes two terms one, the earlier name stays.
        let given = given.into_iter().rev().filter_map(|(&raw, name)| Some((in_form(raw)?, name.as_str()))).collect();
        outline.choose_names(checked.terms(), &given);
        outline
    }

    pub fn name(&self, term: TermId) -> Option<&str> {
        self.names.get(&term).map(String::as_str)
    }

    pub fn origins(&self, term: TermId) -> &[u32] {
        self.origins.get(&term).map_or(&[], |lines| lines)
    }

    pub fn home(&self, term: TermId) -> Option<u32> {
        self.origins(term).first().copied()
    }

    fn find_origins(&mut self, checked: &Checked, in_form: impl Fn(TermId) -> Option<TermId>) {
        let terms = checked.terms();
        let made =
            checked.record().origins.iter().map(|(raw, at)| (in_form(*raw), ir_line(checked.module(), at.instruction)));
        let asked = self.goals.iter().map(|goal| (Some(goal.term), goal.ir_line));
        let mut seen = FxHashSet::default();
        for (term, line) in made.chain(asked).filter_map(|(term, line)| term.zip(line)) {
            if terms[term].op != Op::Constant && seen.insert((term, line)) {
                self.origins.entry(term).or_default().push(line);
            }
        }
        // What a rule made belongs to the term that it is part of.
        for &term in self.cone.iter().rev() {
            let Some(line) = self.home(term) else { continue };
            for &operand in terms[term].operands().iter().filter(|&&operand| terms[operand].op.arity() > 0) {
                self.origins.entry(operand).or_insert_with(|| [line].into_iter().collect());
            }
        }
    }

    fn choose_names(&mut self, terms: &Terms, given: &FxHashMap<TermId, &str>) {
        let mut uses: FxHashMap<TermId, u32> = FxHashMap::default();
        let operands = self.cone.iter().flat_map(|&term| terms[term].operands());
        for &term in operands.chain(self.goals.iter().map(|goal| &goal.term)) {
            *uses.entry(term).or_default() += 1;
        }
        let mut sizes: FxHashMap<TermId, u32> = FxHashMap::default();
        let (mut taken, mut temporaries) = (FxHashMap::<String, u32>::default(), 0);
        for &term in &self.cone {
            let node = &terms[term];
            let size = 1 + node.operands().iter().filter_map(|operand| sizes.get(operand)).sum::<u32>();
            // `!g#1` and `pointer(3, 0)` say more than a name would.
            let is_plain = size == 1 && matches!(node.op, Op::Not | Op::Pointer);
            let name = match given.get(&term) {
                _ if node.op == Op::Variable => {
                    given.get(&term).copied().unwrap_or(terms.variable_name(term)).to_owned()
                }
                _ if node.op.arity() == 0 => continue,
                Some(&name) => name.to_owned(),
                None if size > LARGEST_UNNAMED || uses[&term] > 1 && !is_plain => {
                    temporaries += 1;
                    format!("t{temporaries}")
                }
                None => {
                    sizes.insert(term, size);
                    continue;
                }
            };
            let count = taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            self.names.insert(term, if *count == 1 { name } else { format!("{name}'{count}") });
        }
    }
}

/// With their raw terms.
fn goals(checked: &Checked) -> impl Iterator<Item = Goal> {
    let (module, obligations) = (checked.module(), &checked.encoding().obligations);
    let is_formula = checked.run.report.model.is_some();
    let checks = obligations.checks.iter().map(move |check| Goal {
        section: Section::Property,
        term: check.failure,
        label: if is_formula { "all assertions hold".into() } else { check.kind.title().to_lowercase() },
        ir_line: ir_line(module, check.instruction),
    });
    let cuts = obligations.cuts.iter().map(|cut| Goal {
        section: Section::Limits,
        term: cut.guard,
        label: match cut.reason {
            CutReason::Loop { .. } | CutReason::Range { .. } => "the loop goes on",
            CutReason::Recursion { .. } | CutReason::Depth { .. } => "the calls go deeper",
            CutReason::Unsupported(_) | CutReason::Missing(_) => "not modelled",
        }
        .into(),
        ir_line: ir_line(module, cut.instruction),
    });
    let layout = [checked.encoding().layout.places, checked.encoding().layout.apart]
        .into_iter()
        .filter(|&layout| layout != TermId::TRUE);
    let layout = layout.map(|term| Goal { section: Section::Layout, term, label: "addresses".into(), ir_line: None });
    checks.chain(cuts).chain(layout)
}
