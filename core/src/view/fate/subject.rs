//! What a selection is chiefly about: for `a + b` the sum, and not the test for its overflow.

use crate::encode::SourceTypes;
use crate::ilr::{Reading, Sort, TermId};
use crate::ir::{InstructionId, Operation};
use crate::view::formula::{Form, goals, is_literal};
use crate::view::place::ir_line;
use crate::view::{Checked, Focus};

pub(in crate::view) struct Subject {
    /// Raw, one for each time that it runs.
    pub terms: Vec<TermId>,
    /// The instruction whose values they are.
    instruction: Option<InstructionId>,
    pub(super) are_checks: bool,
}

impl Checked {
    /// The values of the weightiest instruction. If those say little, what it did to memory, or else its checks.
    pub(in crate::view) fn subject(&self, focus: &Focus) -> Subject {
        let (module, record, terms) = (self.module(), self.record(), self.terms());
        let is_selected = |id| focus.touches(ir_line(module, id).as_slice());
        let weight = |id: InstructionId| match module.instructions[id].operation {
            Operation::Cast { .. } => 0,
            Operation::Binary { .. } | Operation::Compare { .. } | Operation::FloatCompare { .. } => 2,
            _ => 1,
        };
        let is_argument = |&(term, id): &(TermId, InstructionId)| {
            let instruction = &module.instructions[id];
            let gives_pointer = module.types.holds_pointer(instruction.ty);
            matches!(instruction.operation, Operation::Call(_)) && terms[term].sort == Sort::Pointer && !gives_pointer
        };
        let handled = || record.values.iter().filter(|it| is_selected(it.1) && !is_argument(it));
        let instruction = handled().map(|it| it.1).max_by_key(|&id| (weight(id), id));
        let values = Vec::from_iter(handled().filter(|it| Some(it.1) == instruction).map(|it| it.0));
        let made = || self.made().filter(|it| focus.touches(it.1.line.as_slice())).map(|it| it.0);
        if values.iter().all(|&value| is_literal(terms, value)) {
            let memories = Vec::from_iter(made().filter(|&term| terms[term].sort == Sort::Memory));
            let checks = goals(self).filter(|goal| focus.touches(goal.ir_line.as_slice())).map(|goal| goal.term);
            let checks = Vec::from_iter(checks);
            if !memories.is_empty() {
                return Subject { terms: memories, instruction: None, are_checks: false };
            } else if values.is_empty() {
                let are_checks = !checks.is_empty();
                return Subject { terms: if are_checks { checks } else { made().collect() }, instruction, are_checks };
            }
        }
        Subject { terms: values, instruction, are_checks: false }
    }

    /// As C would print it, if it is the same constant each time.
    pub(super) fn only_value(&self, subject: &Subject) -> Option<String> {
        let mut normal = subject.terms.iter().map(|&raw| self.in_form(raw, Form::Rewritten));
        let first = normal.next()?.filter(|&first| normal.all(|other| other == Some(first)))?;
        let value = self.terms().value(first)?;
        let reading = subject.instruction.and_then(|id| SourceTypes::new(self.program()?).reading(id));
        Some(match (reading, value.width(), value.to_u64()) {
            (_, 1, _) => (!value.is_zero()).to_string(),
            (Some(Reading::Float), 32, Some(bits)) => format!("{:?}", f32::from_bits(bits as u32)),
            (Some(Reading::Float), 64, Some(bits)) => format!("{:?}", f64::from_bits(bits)),
            (Some(Reading::Unsigned), ..) => value.unsigned().to_string(),
            _ => value.signed().to_string(),
        })
    }
}
