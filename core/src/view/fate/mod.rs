//! What became of the selection in a stage, and if the stage marks nothing, why not.

mod steps;
mod subject;
mod wording;

use super::formula::{Form, FormulaQuery};
use super::place::ir_line;
use super::{Checked, Focus, Request, Selection, Session};
use crate::host::Host;
use crate::ilr::TermId;
use crate::ir::{InstructionId, Operation};
use crate::library::Builtin;
use serde::{Deserialize, Serialize};

/// A stage as it is on screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shown {
    Ir { metadata: bool },
    Formula(FormulaQuery),
    Sat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FateOf {
    pub selection: Selection,
    pub shown: Shown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    /// Always there if the stage marks nothing.
    #[serde(skip)]
    pub fate: Option<Fate>,
    /// Empty if the marks say it all. Names are in backticks.
    pub sentence: String,
}

/// A value is given if it is the same each time.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    NoCode,
    /// Lines of the IR that are shown only on request.
    Metadata,
    Declaration,
    NeverReached,
    /// Time or a limit ended the encoding first.
    Stopped,
    NoTerm,
    /// A call of this function, which returns nothing.
    Inlined(String),
    /// It was known as it was encoded, so nothing refers to it.
    Constant {
        rules: Vec<String>,
        value: Option<String>,
    },
    NeverFails,
    /// Neither a check nor a limit depends on it.
    Unneeded,
    OnlyLimits,
    /// The question for the solver is plain `true`.
    Decided,
    Folded {
        rules: Vec<String>,
        value: Option<String>,
    },
    /// By these rules, to something that is marked.
    Rewritten(Vec<String>),
    /// By this rule, which fired on a term around it.
    RewrittenAway(String),
    /// Likewise, for memory or a pointer, which never reach the solver.
    Resolved(String),
    Hidden,
}

impl Checked {
    fn marks(&self, focus: &Focus, shown: &Shown, host: &dyn Host) -> bool {
        match shown {
            Shown::Ir { metadata: true } => !focus.ir_lines.is_empty(),
            Shown::Ir { metadata: false } => focus.touches(self.tidy_lines()),
            Shown::Formula(query) => self.formula_row(query, &focus.ir_lines).is_some(),
            Shown::Sat => {
                self.costs(host).terms.iter().any(|it| focus.touches(self.outline(Form::Rewritten).origins(it.0)))
            }
        }
    }

    /// Whether a listing would mark it if nothing were searched for, folded or closed.
    fn hides(&self, focus: &Focus, shown: &Shown) -> bool {
        let Shown::Formula(FormulaQuery { form, .. }) = *shown else { return false };
        let outline = self.outline(form);
        let mut listed = outline.goals.iter().filter(|goal| goal.term != TermId::FALSE);
        outline.cone.iter().any(|&term| focus.touches(outline.origins(term)))
            || listed.any(|goal| focus.touches(goal.ir_line.as_slice()))
    }

    /// `None` if the stage shows the subject just as it was encoded.
    fn fate(&self, focus: &Focus, shown: &Shown, host: &dyn Host) -> Option<Fate> {
        let form = match shown {
            _ if focus.ir_lines.is_empty() => return Some(Fate::NoCode),
            Shown::Ir { .. } => return (!self.marks(focus, shown, host)).then_some(Fate::Metadata),
            Shown::Formula(query) => query.form,
            Shown::Sat => Form::Rewritten,
        };
        let subject = self.subject(focus);
        if subject.terms.is_empty() {
            return Some(self.why_no_term(focus));
        }
        let (outline, encoded) = (self.outline(form), self.outline(Form::Encoded));
        let is_listed = |&term: &TermId| *shown != Shown::Sat || self.costs(host).lists(term);
        let find = |test: &dyn Fn(TermId) -> bool| subject.terms.iter().copied().find(|&raw| test(raw));
        let is_shown = |raw| outline.counterparts(self, raw, form).iter().any(is_listed);
        if let Some(raw) = find(&is_shown) {
            // That one round of a loop was simplified says little about the operator.
            let is_ever_kept =
                form == Form::Encoded || find(&|raw| is_shown(raw) && self.rules_on(raw).is_empty()).is_some();
            return (!is_ever_kept).then(|| Fate::Rewritten(self.rules_on(raw)));
        }
        let is_constant = |raw| self.in_form(raw, Form::Rewritten).is_some_and(|it| self.terms().value(it).is_some());
        let is_needed = |raw| encoded.contains(raw) && self.terms().value(raw).is_none();
        Some(match (find(&|raw| is_needed(raw) && !is_constant(raw)), find(&is_needed)) {
            (Some(_), _) if *shown == Shown::Sat && self.run.formula.first() == Some(&TermId::TRUE) => Fate::Decided,
            (Some(_), _) if self.run.formula.is_empty() => Fate::Stopped,
            (Some(raw), _) if let Some(rule) = self.weakening_that_dropped(raw) => Fate::RewrittenAway(rule),
            (Some(raw), _) => self.why_dropped(raw),
            (None, Some(raw)) => Fate::Folded { rules: self.rules_on(raw), value: self.only_value(&subject) },
            _ if subject.are_checks => Fate::NeverFails,
            _ if find(&|raw| !is_constant(raw)).is_none() => {
                Fate::Constant { rules: self.rules_on(subject.terms[0]), value: self.only_value(&subject) }
            }
            _ => Fate::Unneeded,
        })
    }

    /// Of a term that the formula as encoded has.
    fn why_dropped(&self, raw: TermId) -> Fate {
        let failures = self.run.failures().into_iter();
        let open = failures.filter(|&failure| self.in_form(failure, Form::Rewritten) != Some(TermId::FALSE));
        let is_checked = self.terms().cone(open).binary_search(&raw).is_ok();
        let is_kept = !self.outline(Form::Rewritten).counterparts(self, raw, Form::Rewritten).is_empty();
        match self.rule_that_dropped(raw) {
            _ if is_kept && !is_checked => Fate::OnlyLimits,
            Some(rule) if self.terms().width(raw) == 0 => Fate::Resolved(rule),
            Some(rule) => Fate::RewrittenAway(rule),
            // The solver is not asked about a check whose range leaves it no way to fail.
            None if is_checked => Fate::NeverFails,
            None => Fate::OnlyLimits,
        }
    }

    fn why_no_term(&self, focus: &Focus) -> Fate {
        let (Some(program), module) = (self.program(), self.module()) else { return Fate::NoTerm };
        let all = (0..module.instructions.len()).map(InstructionId::new);
        let selected = Vec::from_iter(all.filter(|&id| focus.touches(ir_line(module, id).as_slice())));
        let callee = |id: InstructionId| match &module.instructions[id].operation {
            Operation::Call(call) => module.direct_callee(call.callee),
            _ => None,
        };
        let declares = |&id: &InstructionId| {
            matches!(module.instructions[id].operation, Operation::Alloca { .. })
                || callee(id).is_some_and(|it| program.builtin(it) == Some(&Builtin::LifetimeStart))
        };
        let is_own = |callee: &_| program.builtin(*callee).is_none() && !module.functions[*callee].library;
        match () {
            () if selected.iter().all(declares) => Fate::Declaration,
            () if selected.iter().any(|&id| self.record().reaches(id)) => {
                let inlined = selected
                    .iter()
                    .filter(|&&id| module.instructions[id].result.is_none())
                    .filter_map(|&id| callee(id))
                    .find(is_own);
                inlined.map_or(Fate::NoTerm, |it| Fate::Inlined(module.functions[it].name.clone()))
            }
            () if self.encoding().interrupt.is_some() => Fate::Stopped,
            () => Fate::NeverReached,
        }
    }
}

impl Request for FateOf {
    type Answer = Account;

    fn answer(self, session: &mut Session, host: &dyn Host) -> Option<Account> {
        let checked = session.checked()?;
        let (focus, is_widened) = checked.resolve(&self.selection);
        let is_marked = checked.marks(&focus, &self.shown, host);
        // Of several things, it would be unclear which the sentence is about.
        let is_one_thing = match self.selection {
            Selection::Source { .. } => focus.source.len() == 1,
            Selection::Ir(_) => focus.ir_lines.len() == 1,
        };
        let fate = match is_marked {
            false if checked.hides(&focus, &self.shown) => Some(Fate::Hidden),
            false => checked.fate(&focus, &self.shown, host).or(Some(Fate::Unneeded)),
            true if is_one_thing => checked.fate(&focus, &self.shown, host).filter(Fate::concerns_a_value),
            true => None,
        };
        let widened = if is_widened && fate != Some(Fate::NoCode) {
            "This has no instruction of its own, so its line is selected. "
        } else {
            ""
        };
        let sentence = fate.as_ref().map(|fate| fate.sentence(is_marked)).unwrap_or_default();
        Some(Account { sentence: format!("{widened}{sentence}").trim_end().into(), fate })
    }
}

impl Fate {
    /// Whether it is worth saying although something is marked.
    fn concerns_a_value(&self) -> bool {
        matches!(
            self,
            Self::Inlined(_)
                | Self::Unneeded
                | Self::OnlyLimits
                | Self::Resolved(_)
                | Self::Folded { .. }
                | Self::Rewritten(_)
                | Self::RewrittenAway(_)
        )
    }
}
