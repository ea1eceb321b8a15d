//! A rule together with its text, so that it can be changed the way its author would, and read again.

use super::syntax::{self, Condition, Expression, Form, Span};
use super::{Literal, Pattern, Rule, Shape, Slot, Widths, infer};
use crate::arrange::Arrange;

const HEAD: &str = "rule draft: ";

pub(crate) struct Draft {
    text: String,
    pub rule: Rule,
    /// Every term in the text, each after its operands.
    pub sites: Vec<Site>,
    /// The widths that are written as a number.
    pub stated_widths: Vec<(Span, u32)>,
    /// Names for widths that have none yet, each with the place where it would be given.
    spare_names: Vec<(String, Slot, usize)>,
    has_conditions: bool,
}

pub(crate) struct Site {
    pub span: Span,
    pub pattern: Pattern,
    pub part: Part,
    has_width: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Left,
    Right,
    Condition,
}

/// Where a file has the sides and conditions of the rule of that name.
pub fn body_in(file: &str, name: &str) -> Option<Span> {
    Some(syntax::rules(file).ok()?.into_iter().find(|rule| file[rule.name.clone()] == *name)?.body)
}

/// Whether a variable or a width of that name occurs in a text.
pub(crate) fn mentions(text: &str, name: &str) -> bool {
    text.split(|it: char| !it.is_ascii_alphanumeric() && !"_#".contains(it)).any(|word| word == name)
}

impl Draft {
    /// Of both sides and any conditions.
    pub fn read(body: &str) -> Option<Self> {
        let text = format!("{HEAD}{body}");
        let written = syntax::rules(&text).ok()?.into_iter().next()?;
        let rule = infer::rule(&text, &written).ok()?;
        let mut draft = Self {
            text: text[..written.body.end].into(),
            rule,
            sites: Vec::new(),
            stated_widths: Vec::new(),
            spare_names: Vec::new(),
            has_conditions: !written.conditions.is_empty(),
        };
        draft.note(&written.left, draft.rule.left.clone(), Part::Left);
        draft.note(&written.right, draft.rule.right.clone(), Part::Right);
        let terms = written.conditions.iter().filter_map(|condition| match condition {
            Condition::Holds(term) if !matches!(term.form, Form::Call { name: "varies", .. }) => Some(term),
            _ => None,
        });
        for (term, pattern) in terms.zip(draft.rule.conditions.clone()) {
            draft.note(term, pattern, Part::Condition);
        }
        draft.find_spare_names();
        Some(draft)
    }

    fn note(&mut self, written: &Expression, pattern: Pattern, part: Part) {
        let mut widths = Vec::from_iter(&written.width);
        if let Form::Call { name, parameters, operands } = &written.form {
            widths.extend(parameters.iter().skip(usize::from(*name == "extract")));
            operands.iter().zip(pattern.operands()).for_each(|(it, operand)| self.note(it, operand.clone(), part));
        }
        let numbers = widths.iter().filter(|sum| sum.names.is_empty());
        self.stated_widths.extend(numbers.map(|sum| (sum.span.clone(), sum.constant as u32)));
        self.sites.push(Site { span: written.span.clone(), pattern, part, has_width: written.width.is_some() });
    }

    fn find_spare_names(&mut self) {
        let mut open: Vec<&Site> =
            self.sites.iter().filter(|site| site.part == Part::Left && !site.has_width).collect();
        // A truth value is the last to need a name, and a variable is the most natural place for one.
        open.arrange_by_key(|site| match site.pattern.shape {
            Shape::Apply { op, .. } => 1 + u8::from(op.is_predicate()),
            _ => u8::from(site.pattern.constant),
        });
        let mut names = self.unused_names(&["w", "u", "v"]).into_iter();
        for Site { span, pattern, .. } in open {
            if self.name_of(pattern.width).is_none() {
                self.spare_names.extend(names.next().map(|name| (name, pattern.width, span.end)));
            }
        }
    }

    /// These, and then the same with a digit, as far as the rule does not use them.
    pub fn unused_names(&self, stems: &[&str]) -> Vec<String> {
        let names = ["", "2", "3"].into_iter().flat_map(|digit| stems.iter().map(move |stem| format!("{stem}{digit}")));
        names.filter(|name| !mentions(self.body(), name)).collect()
    }

    pub fn body(&self) -> &str {
        &self.text[HEAD.len()..]
    }

    pub fn on_one_line(&self) -> String {
        syntax::on_one_line(self.body())
    }

    pub fn text_at(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    /// What an edit may call a width or a bit position.
    pub fn name_of(&self, slot: Slot) -> Option<&str> {
        let given = self.rule.plan.names.iter().map(|(name, slot)| (name, slot));
        let mut names = given.chain(self.spare_names.iter().map(|(name, slot, _)| (name, slot)));
        Some(names.find(|name| *name.1 == slot)?.0)
    }

    /// With more conditions, and other text in some places. A width that these call by a spare name is given it.
    pub fn edited(&self, mut edits: Vec<(Span, String)>, conditions: &str) -> Option<Self> {
        if !conditions.is_empty() {
            let joint = if self.has_conditions { "," } else { " if" };
            edits.push((self.text.len()..self.text.len(), format!("{joint} {conditions}")));
        }
        for (name, _, at) in &self.spare_names {
            if edits.iter().any(|(_, text)| mentions(text, name)) {
                edits.push((*at..*at, format!(":{name}")));
            }
        }
        self.replaced(edits)
    }

    /// The places must not overlap.
    pub fn replaced(&self, mut edits: Vec<(Span, String)>) -> Option<Self> {
        edits.arrange_by_key(|edit| edit.0.start);
        let mut text = self.text.clone();
        edits.into_iter().rev().for_each(|(span, new)| text.replace_range(span, &new));
        Self::read(&text[HEAD.len()..])
    }

    /// The widths of a match of another draft, whose left side has the same form. `None` if this one excludes them.
    pub fn widths_from(&self, other: &Self, theirs: &Widths) -> Option<Widths> {
        let mut widths = Widths::NONE;
        let mut sites = self.sites.iter().zip(&other.sites).take_while(|(site, _)| site.part == Part::Left);
        let agree = sites.all(|(ours, site)| {
            let number = match site.pattern.shape {
                Shape::Number(slot) | Shape::Apply { low: Some(slot), .. } => theirs.of(slot),
                Shape::Literal(Literal::Integer(value)) => value as u32,
                _ => 0,
            };
            widths.bind(ours.pattern.width, theirs.of(site.pattern.width))
                && match ours.pattern.shape {
                    Shape::Number(slot) | Shape::Apply { low: Some(slot), .. } => widths.bind(slot, number),
                    _ => true,
                }
        });
        (agree && self.rule.plan.complete(&mut widths)).then_some(widths)
    }
}

impl Pattern {
    pub fn literal(&self) -> Option<Literal> {
        if let Shape::Literal(literal) = self.shape { Some(literal) } else { None }
    }

    pub fn operands(&self) -> &[Self] {
        match &self.shape {
            Shape::Apply { operands, .. } => operands,
            Shape::Log2(operand) => std::slice::from_ref(operand),
            _ => &[],
        }
    }
}
