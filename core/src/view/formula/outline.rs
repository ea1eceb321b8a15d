//! One form of the formula: what it asks, which of its terms have names, and where each comes from.

use super::{Form, Section, wording};
use crate::arrange::Arrange;
use crate::check::Problem;
use crate::encode::{CutReason, SourceTypes};
use crate::ilr::{Op, Sort, TermId, Terms, Vocabulary};
use crate::inputs::Site;
use crate::memory::ObjectId;
use crate::view::Checked;
use crate::view::place::ir_line;
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A term with more operators than this gets a name, so that rows stay short and printing stays shallow.
const LARGEST_UNNAMED: u32 = 5;
/// How many parts of a normal form are searched for those that the formula has kept.
const LONGEST_SEARCH: usize = 32;

pub(in crate::view) struct Outline {
    pub goals: Vec<Goal>,
    /// Operands first.
    pub cone: Vec<TermId>,
    /// By term, whether it is in the cone.
    members: FixedBitSet,
    names: FxHashMap<TermId, String>,
    /// Lines of the IR, the earliest to run first.
    origins: FxHashMap<TermId, SmallVec<[u32; 2]>>,
    pub vocabulary: Vocabulary,
    pub input_types: FxHashMap<TermId, String>,
}

pub(in crate::view) struct Goal {
    pub section: Section,
    pub term: TermId,
    pub label: String,
    pub ir_line: Option<u32>,
}

impl Outline {
    pub fn of(checked: &Checked, form: Form) -> Self {
        let in_form = |raw| checked.in_form(raw, form);
        // What the solver was not asked about has not been rewritten.
        let mut goals: Vec<Goal> =
            goals(checked).filter_map(|goal| Some(Goal { term: in_form(goal.term)?, ..goal })).collect();
        if let Some(weakened) = checked.run.weakened.as_ref().filter(|_| form == Form::Rewritten) {
            let label = weakened.rules.iter().map(|&rule| checked.encoding().rewriter.rules.name(rule)).join(", ");
            let lemma = |&term| Goal { section: Section::Lemmas, term, label: label.clone(), ir_line: None };
            goals.extend(weakened.form.lemmas.iter().map(lemma));
        }
        let cone = checked.terms().cone(goals.iter().map(|goal| goal.term));
        let members = cone.iter().map(|term| term.index()).collect();
        let (mut vocabulary, input_types) = match checked.program().map(SourceTypes::new) {
            Some(source) => {
                (wording::vocabulary(checked, &source, form, &cone), wording::input_types(checked, &source, &cone))
            }
            None => Default::default(),
        };
        vocabulary.spread(checked.terms(), &cone);
        let mut outline = Self {
            goals,
            cone,
            members,
            names: FxHashMap::default(),
            origins: FxHashMap::default(),
            vocabulary,
            input_types,
        };
        outline.find_origins(checked, form);

        let mut given = Vec::from_iter(&checked.record().names);
        given.arrange();
        // Where rewriting makes two terms one, the earlier name stays.
        let given = given.into_iter().rev().filter_map(|(&raw, name)| Some((in_form(raw)?, name.as_str()))).collect();
        outline.choose_names(checked, &given);
        outline
    }

    pub fn name(&self, term: TermId) -> Option<&str> {
        self.names.get(&term).map(String::as_str)
    }

    pub fn contains(&self, term: TermId) -> bool {
        self.members.contains(term.index())
    }

    /// What stands for a raw term here: its own form, or if that has gone into others, what its rules made of it.
    pub fn counterparts(&self, checked: &Checked, raw: TermId, form: Form) -> SmallVec<[TermId; 4]> {
        let (terms, mut found) = (checked.terms(), SmallVec::new());
        let mut open: SmallVec<[TermId; 4]> = checked.in_form(raw, form).into_iter().collect();
        if form == Form::Rewritten && terms.width(raw) == 1 {
            // The other arm of a branch may have `a <= b` for `!(a > b)`.
            let opposite = terms.find(terms.node(Op::Not, &[raw])).and_then(|it| checked.in_form(it, form));
            found.extend(opposite.filter(|&it| self.contains(it) && !matches!(terms[it].op, Op::Not | Op::Constant)));
        }
        let is_given = |part| terms[raw].operands().iter().any(|&it| checked.in_form(it, form) == Some(part));
        for _ in 0..LONGEST_SEARCH {
            let Some(term) = open.pop() else { break };
            match terms[term] {
                node if node.op == Op::Constant => {}
                _ if self.contains(term) => found.push(term),
                _ if form == Form::Encoded => {}
                // A negation costs nothing, so the formula may as well hold the opposite.
                node if node.op == Op::Not => open.push(node[0]),
                // Ids grow, so what is older than the raw term was not made for it.
                node => open.extend(node.operands().iter().copied().filter(|&it| it > raw && !is_given(it))),
            }
        }
        found
    }

    pub fn origins(&self, term: TermId) -> &[u32] {
        self.origins.get(&term).map_or(&[], |lines| lines)
    }

    pub fn home(&self, term: TermId) -> Option<u32> {
        self.origins(term).first().copied()
    }

    fn find_origins(&mut self, checked: &Checked, form: Form) {
        let (terms, module, record) = (checked.terms(), checked.module(), checked.record());
        let made = checked.made().map(|(raw, made)| (raw, made.line));
        let entry = checked.program().map(|program| module.functions[program.entry].span.line);
        // The start-up code runs before any of the user's, and prepares the entry function's parameters.
        let early = (0..record.first_seen.first().map_or(0, |first| first.0.0)).map(TermId);
        let is_computed =
            |&raw: &TermId| terms[raw].op.arity() > 0 && terms[raw].sort != Sort::Contents && !is_literal(terms, raw);
        let prepared = early.filter(is_computed).map(|raw| (raw, entry));
        let passed = record.parameters.iter().map(|&raw| (raw, entry));
        let addresses = self.cone.iter().filter(|&&term| terms[term].op == Op::Pointer && is_literal(terms, term));
        let declared = addresses.map(|&pointer| (pointer, declaration(checked, pointer)));
        let asked = goals(checked).map(|goal| (goal.term, goal.ir_line));
        let handled = record.values.iter().map(|&(raw, id)| (raw, ir_line(module, id)));

        let (mut origins, mut seen) = (FxHashMap::<TermId, SmallVec<[u32; 2]>>::default(), FxHashSet::default());
        for (raw, line) in prepared.chain(made).chain(passed).chain(declared).chain(asked).chain(handled) {
            let (Some(own), Some(line)) = (checked.in_form(raw, form), line) else { continue };
            for term in self.counterparts(checked, raw, form).into_iter().chain([own]) {
                if terms[term].op != Op::Constant && seen.insert((term, line)) {
                    origins.entry(term).or_default().push(line);
                }
            }
        }
        self.origins = origins;
        // What a rule made belongs to the term that it is part of.
        for &term in self.cone.iter().rev() {
            let Some(line) = self.home(term) else { continue };
            for &operand in
                terms[term].operands().iter().filter(|&&it| terms[it].op.arity() > 0 && !is_literal(terms, it))
            {
                self.origins.entry(operand).or_insert_with(|| [line].into_iter().collect());
            }
        }
    }

    fn choose_names(&mut self, checked: &Checked, given: &FxHashMap<TermId, &str>) {
        let (terms, is_program) = (checked.terms(), !checked.is_script());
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
            // `!g#1` says more than a name would.
            let is_plain = size == 1 && node.op == Op::Not;
            let name = match given.get(&term) {
                // The bare name is the object's.
                _ if node.op == Op::Variable && node.sort == Sort::Contents && is_program => {
                    format!("{}.bytes", terms.variable_name(term))
                }
                _ if node.op == Op::Variable => {
                    given.get(&term).copied().unwrap_or(terms.variable_name(term)).to_owned()
                }
                _ if node.op.arity() == 0 || is_literal(terms, term) => continue,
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

/// Whether a term is a number or a fixed address, which is written out wherever it is used.
pub(in crate::view) fn is_literal(terms: &Terms, term: TermId) -> bool {
    let node = &terms[term];
    node.op == Op::Constant || node.op == Op::Pointer && terms[node[1]].op == Op::Constant
}

/// The line of the IR that declares the global or function that a fixed address lies in.
fn declaration(checked: &Checked, pointer: TermId) -> Option<u32> {
    let (module, terms) = (checked.module(), checked.terms());
    match checked.encoding().rewriter.theory.objects.get(ObjectId::of(terms, terms[pointer][0]))?.site {
        Site::Global(id) => Some(&module.globals[id]).filter(|it| !it.library).map(|it| it.span.line),
        Site::Function(id) => Some(&module.functions[id]).filter(|it| !it.library).map(|it| it.span.line),
        _ => None,
    }
}

/// With their raw terms.
pub(in crate::view) fn goals(checked: &Checked) -> impl Iterator<Item = Goal> {
    let (module, obligations) = (checked.module(), &checked.encoding().obligations);
    let script = if let Problem::Script(script) = &checked.run.problem { Some(script) } else { None };
    let asserted = script.map(|script| Goal {
        section: Section::Property,
        term: script.conjunction,
        label: "all assertions hold".into(),
        ir_line: script.lines.last().map(|&(_, line)| line),
    });
    let checks = obligations.checks.iter().map(|check| Goal {
        section: Section::Property,
        term: check.failure,
        label: check.kind.title().to_lowercase(),
        ir_line: ir_line(module, check.instruction),
    });
    let cuts = obligations.cuts.iter().map(|cut| Goal {
        section: Section::Limits,
        term: cut.guard,
        label: match cut.reason {
            CutReason::Switches { .. } => "a thread is pre-empted",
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
    checks.chain(asserted).chain(cuts).chain(layout)
}
