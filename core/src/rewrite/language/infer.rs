//! Syntax trees to patterns: resolves names, and infers which terms share a width.

use super::syntax::{Condition, Expression, Form, Span, Sum, WrittenRule};
use super::widths::{Constraint, MAX_SLOTS, MAX_WIDTH, Plan, Relation, Slot};
use super::{Literal, MAX_VARIABLES, Pattern, Rule, Shape, Variable};
use crate::arrange::Arrange;
use crate::ilr::Op;
use crate::ir::ParseError;
use std::collections::BTreeMap;

/// Each doubles the number of variants to match.
const MAX_SWAPS: u32 = 8;

type Inferred<T> = Result<T, ParseError>;

pub(super) fn rule(text: &str, written: &WrittenRule) -> Inferred<Rule> {
    let mut inference = Inference::new(text);
    inference.declare_numbers(&written.left);
    inference.declare_numbers(&written.right);
    for condition in &written.conditions {
        if let Condition::Holds(term) = condition {
            inference.declare_numbers(term);
        }
    }
    let left = inference.pattern(&written.left)?;
    if !matches!(left.shape, Shape::Apply { .. }) {
        return inference.fail(&written.left.span, "the left side must apply an operator, as in `add(x, 0)`");
    }
    if inference.swaps > MAX_SWAPS {
        return inference
            .fail(&written.left.span, format!("a left side has at most {MAX_SWAPS} commutative operators"));
    }
    inference.on_left = false;
    let right = inference.pattern(&written.right)?;
    inference.unify(left.width, right.width, &written.right.span)?;
    let mut conditions = Vec::new();
    for condition in &written.conditions {
        conditions.extend(inference.condition(condition)?);
    }
    inference.finish(left, right, conditions, &written.left.span)
}

pub(super) fn term(text: &str, written: &Expression, default_width: Option<u32>) -> Inferred<Rule> {
    let mut inference = Inference::new(text);
    inference.declare_numbers(written);
    let left = inference.pattern(written)?;
    let right = left.clone();
    if default_width.is_some() {
        inference.default_width = default_width;
        inference.matched.clear();
    }
    inference.finish(left, right, Vec::new(), &written.span)
}

/// A class of slots that must be equal.
struct Class {
    parent: Slot,
    fixed: Option<i64>,
    /// Whether that has been required.
    is_bit_vector: bool,
    span: Span,
}

struct Inference<'t> {
    text: &'t str,
    on_left: bool,
    default_width: Option<u32>,
    classes: Vec<Class>,
    numbers: BTreeMap<&'t str, Slot>,
    variables: Vec<Variable>,
    constraints: Vec<Constraint>,
    /// The slots that matching sets, and whether each is the width of a term.
    matched: Vec<(Slot, bool)>,
    swaps: u32,
}

impl<'t> Inference<'t> {
    fn new(text: &'t str) -> Self {
        Self {
            text,
            on_left: true,
            default_width: None,
            classes: Vec::new(),
            numbers: BTreeMap::new(),
            variables: Vec::new(),
            constraints: Vec::new(),
            matched: Vec::new(),
            swaps: 0,
        }
    }

    fn fail<T>(&self, span: &Span, message: impl Into<String>) -> Inferred<T> {
        Err(ParseError::new(self.text, span.clone(), message))
    }

    fn slot(&mut self, fixed: Option<i64>, span: &Span) -> Slot {
        let slot = Slot::new(self.classes.len());
        self.classes.push(Class { parent: slot, fixed, is_bit_vector: false, span: span.clone() });
        slot
    }

    fn root(&self, mut slot: Slot) -> Slot {
        while self.classes[slot.index()].parent != slot {
            slot = self.classes[slot.index()].parent;
        }
        slot
    }

    fn unify(&mut self, wanted: Slot, found: Slot, span: &Span) -> Inferred<()> {
        let (wanted, found) = (self.root(wanted), self.root(found));
        let fixed = match (self.classes[wanted.index()].fixed, self.classes[found.index()].fixed) {
            (Some(wanted), Some(found)) if wanted != found => {
                return self.fail(span, format!("this has width {found}, but width {wanted} is needed here"));
            }
            (wanted, found) => wanted.or(found),
        };
        self.classes[wanted.max(found).index()].parent = wanted.min(found);
        self.classes[wanted.min(found).index()].fixed = fixed;
        self.classes[wanted.min(found).index()].is_bit_vector |= self.classes[wanted.max(found).index()].is_bit_vector;
        Ok(())
    }

    fn require(&mut self, slots: &[(Slot, i64)], constant: i64, relation: Relation) {
        self.constraints.push(Constraint { slots: slots.to_vec(), constant, relation });
    }

    fn require_bit_vector(&mut self, width: Slot) {
        let root = self.root(width);
        if std::mem::replace(&mut self.classes[root.index()].is_bit_vector, true) {
            return;
        }
        self.require(&[(width, 1)], -1, Relation::NotNegative);
        self.require(&[(width, -1)], MAX_WIDTH, Relation::NotNegative);
    }

    /// A name stands for a number throughout a rule if it is anywhere a width or a bit position.
    fn declare_numbers(&mut self, expression: &Expression<'t>) {
        let mut sums: Vec<&Sum<'t>> = expression.width.iter().collect();
        if let Form::Call { parameters, operands, .. } = &expression.form {
            sums.extend(parameters);
            operands.iter().for_each(|operand| self.declare_numbers(operand));
        }
        for sum in sums {
            for &(name, _) in &sum.names {
                let slot = self.slot(None, &sum.span);
                self.numbers.entry(name).or_insert(slot);
            }
        }
    }

    fn number(&mut self, sum: &Sum) -> Inferred<Slot> {
        if sum.names.iter().map(|term| term.1).chain([sum.constant]).any(|number| number.abs() > MAX_WIDTH.into()) {
            return self.fail(&sum.span, format!("widths go up to {MAX_WIDTH}"));
        }
        let mut slots = Vec::new();
        for &(name, weight) in &sum.names {
            let Some(&slot) = self.numbers.get(name) else {
                let advice = "name a width as in `x:w`, and compute with terms as in `add(x, 1)`";
                return self.fail(&sum.span, format!("`{name}` is not a width; {advice}"));
            };
            slots.push((slot, weight as i64));
        }
        if sum.lone_name().is_some() {
            return Ok(slots[0].0);
        }
        let slot = self.slot(slots.is_empty().then_some(sum.constant as i64), &sum.span);
        if !slots.is_empty() {
            slots.push((slot, -1));
            self.require(&slots, sum.constant as i64, Relation::Zero);
        }
        Ok(slot)
    }

    fn annotate(&mut self, width: Slot, sum: &Sum, span: &Span) -> Inferred<()> {
        if sum.names.is_empty() && sum.constant < 1 {
            return self.fail(&sum.span, "a width is at least 1");
        }
        let stated = self.number(sum)?;
        self.require_bit_vector(width);
        self.unify(stated, width, span)
    }

    fn pattern(&mut self, expression: &Expression) -> Inferred<Pattern> {
        let span = &expression.span;
        let pattern = match &expression.form {
            Form::Constant(name) => self.variable(name, span)?,
            Form::Call { name, parameters, operands } => self.call(name, parameters, operands, span)?,
            Form::Sum(sum) => match sum.lone_name() {
                Some("true") => self.leaf(Shape::Literal(Literal::Integer(1)), Some(1), span),
                Some("false") => self.leaf(Shape::Literal(Literal::Integer(0)), Some(1), span),
                Some("smin") => self.leaf(Shape::Literal(Literal::SignedMin), None, span),
                Some("smax") => self.leaf(Shape::Literal(Literal::SignedMax), None, span),
                Some(name) if !self.numbers.contains_key(name) => self.variable(name, span)?,
                _ if sum.names.is_empty() => self.leaf(Shape::Literal(Literal::Integer(sum.constant)), None, span),
                _ => {
                    let number = self.number(sum)?;
                    self.matched.extend(self.on_left.then_some((number, false)));
                    self.leaf(Shape::Number(number), None, span)
                }
            },
        };
        if let Some(width) = &expression.width {
            self.annotate(pattern.width, width, span)?;
        }
        self.matched.extend(self.on_left.then_some((pattern.width, true)));
        Ok(pattern)
    }

    fn leaf(&mut self, shape: Shape, width: Option<i64>, span: &Span) -> Pattern {
        let width = self.slot(width, span);
        self.require_bit_vector(width);
        Pattern { shape, width, constant: true }
    }

    fn variable(&mut self, name: &str, span: &Span) -> Inferred<Pattern> {
        let index = match self.variables.iter().position(|variable| variable.name == name) {
            Some(index) => index,
            None if !self.on_left => return self.fail(span, format!("`{name}` does not occur on the left side")),
            None if self.variables.len() == MAX_VARIABLES => {
                return self.fail(span, format!("there can be at most {MAX_VARIABLES} variables"));
            }
            None => {
                let width = self.slot(None, span);
                self.variables.push(Variable { name: name.into(), width, varies: false });
                self.variables.len() - 1
            }
        };
        let width = self.variables[index].width;
        Ok(Pattern { shape: Shape::Variable(index), width, constant: name.starts_with('#') })
    }

    fn operator(&self, name: &str, span: &Span) -> Inferred<Op> {
        let operators = Op::ALL.iter().copied().filter(|op| op.is_computable() && op.is_bit_vector());
        if let Some(op) = operators.clone().find(|op| op.name() == if name == "trunc" { "extract" } else { name }) {
            return Ok(op);
        }
        let known = operators.map(Op::name).collect::<Vec<_>>().join(", ");
        let message = format!("`{name}` is not an operator on bit-vectors; those are {known} and trunc");
        self.fail(&(span.start..span.start + name.len()), message)
    }

    fn call(&mut self, name: &str, parameters: &[Sum], written: &[Expression], span: &Span) -> Inferred<Pattern> {
        let mut operands = written.iter().map(|operand| self.pattern(operand)).collect::<Inferred<Vec<_>>>()?;
        let constant = operands.iter().all(|operand| operand.constant);
        let (first, last) = (operands[0].width, operands[operands.len() - 1].width);
        if name == "log2" {
            if self.on_left || !constant || operands.len() != 1 || !parameters.is_empty() {
                return self.fail(span, "`log2` takes one constant, on the right side or in a condition");
            }
            return Ok(Pattern { shape: Shape::Log2(Box::new(operands.remove(0))), width: first, constant });
        }
        let op = self.operator(name, span)?;
        if operands.len() != op.arity() {
            let wanted = ["one operand", "two operands", "three operands"][op.arity() - 1];
            return self.fail(span, format!("`{name}` takes {wanted}, not {}", operands.len()));
        }
        let (low, stated) = match (name, parameters) {
            ("extract", [low]) => (Some(self.number(low)?), None),
            ("extract", [low, width]) => (Some(self.number(low)?), Some(width)),
            ("extract", _) => return self.fail(span, "write `extract<lowest bit, width>(x)`"),
            ("trunc", [] | [_]) => (Some(self.slot(Some(0), span)), parameters.first()),
            ("zext" | "sext", [width]) => (None, Some(width)),
            (_, []) => (None, None),
            _ => return self.fail(span, format!("`{name}` does not take these numbers in `<>`")),
        };
        let width = self.slot(op.is_predicate().then_some(1), span);
        match (op, low) {
            (_, Some(low)) => {
                self.matched.extend(self.on_left.then_some((low, false)));
                self.require(&[(low, 1)], 0, Relation::NotNegative);
                self.require(&[(first, 1), (low, -1), (width, -1)], 0, Relation::NotNegative);
            }
            (Op::ZExt | Op::SExt, _) => self.require(&[(width, 1), (first, -1)], 0, Relation::NotNegative),
            (Op::Concat, _) => self.require(&[(first, 1), (last, 1), (width, -1)], 0, Relation::Zero),
            (Op::Select, _) => {
                let truth = self.slot(Some(1), span);
                self.unify(truth, first, &written[0].span)?;
                self.unify(operands[1].width, last, &written[2].span)?;
                self.unify(width, last, span)?;
            }
            _ => {
                self.unify(first, last, &written[written.len() - 1].span)?;
                if !op.is_predicate() {
                    self.unify(width, first, span)?;
                }
            }
        }
        if op != Op::Select {
            [first, last, width].into_iter().for_each(|slot| self.require_bit_vector(slot));
        }
        if let Some(stated) = stated {
            self.annotate(width, stated, span)?;
        }
        let swappable = self.on_left && op.is_commutative() && operands[0] != operands[1];
        let swap = u32::from(swappable).unbounded_shl(self.swaps);
        self.swaps += u32::from(swappable);
        Ok(Pattern { shape: Shape::Apply { op, low, swap, operands }, width, constant })
    }

    fn condition(&mut self, condition: &Condition) -> Inferred<Option<Pattern>> {
        match condition {
            Condition::Compare(left, relation, right) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                let (sign, constant, relation) = match *relation {
                    "==" => (1, 0, Relation::Zero),
                    "!=" => (1, 0, Relation::NotZero),
                    ">=" => (1, 0, Relation::NotNegative),
                    ">" => (1, -1, Relation::NotNegative),
                    "<=" => (-1, 0, Relation::NotNegative),
                    _ => (-1, -1, Relation::NotNegative),
                };
                self.require(&[(left, sign), (right, -sign)], constant, relation);
            }
            Condition::Holds(Expression { form: Form::Call { name: "varies", operands, .. }, span, .. }) => {
                for operand in operands {
                    let Pattern { shape: Shape::Variable(index), constant: false, .. } = self.pattern(operand)? else {
                        return self.fail(span, "`varies` takes variables that have no `#`");
                    };
                    self.variables[index].varies = true;
                }
            }
            Condition::Holds(term) => {
                let (pattern, truth) = (self.pattern(term)?, self.slot(Some(1), &term.span));
                return self.unify(truth, pattern.width, &term.span).map(|()| Some(pattern));
            }
        }
        Ok(None)
    }

    /// The constraints over the roots of classes, with the fixed numbers put in.
    fn simplified_constraints(&self, span: &Span) -> Inferred<Vec<Constraint>> {
        let mut simplified = Vec::new();
        for constraint in &self.constraints {
            let (mut weights, mut constant) = (BTreeMap::new(), constraint.constant);
            for &(slot, weight) in &constraint.slots {
                match self.classes[self.root(slot).index()].fixed {
                    Some(value) => constant += weight * value,
                    None => *weights.entry(self.root(slot)).or_insert(0) += weight,
                }
            }
            let slots: Vec<_> = weights.into_iter().filter(|&(_, weight)| weight != 0).collect();
            let constraint = Constraint { slots, constant, relation: constraint.relation };
            if constraint.slots.is_empty() && !constraint.holds(&super::Widths::NONE) {
                return self.fail(span, "the widths do not fit together");
            }
            if !constraint.slots.is_empty() && !simplified.contains(&constraint) {
                simplified.push(constraint);
            }
        }
        Ok(simplified)
    }

    /// Orders the classes, matched ones first, so that each of the others follows from those before it.
    fn solve(&self, used: &[Slot], span: &Span) -> Inferred<(Vec<Slot>, Plan)> {
        let mut plan = Plan { constraints: self.simplified_constraints(span)?, ..Plan::default() };
        let mut order = Vec::new();
        for &(slot, _) in &self.matched {
            order.extend(Some(self.root(slot)).filter(|root| !order.contains(root)));
        }
        plan.matched = order.len();
        let fix = |slot, value| Constraint { slots: vec![(slot, -1)], constant: value, relation: Relation::Zero };
        let mut open: Vec<Slot> = used.iter().map(|&slot| self.root(slot)).collect();
        open.extend(plan.constraints.iter().flat_map(|constraint| constraint.slots.iter().map(|term| term.0)));
        open.arrange();
        open.dedup();
        let fixed = open.iter().filter_map(|&slot| Some(fix(slot, self.classes[slot.index()].fixed?)));
        plan.constraints.splice(0..0, fixed);
        while let Some(&next) = open.iter().find(|slot| !order.contains(slot)) {
            if order.len() >= MAX_SLOTS {
                break;
            }
            let solvable = plan.constraints.iter().find_map(|equation| {
                let mut unknown = equation.slots.iter().filter(|term| !order.contains(&term.0));
                let (&(slot, weight @ (1 | -1)), None) = (unknown.next()?, unknown.next()) else { return None };
                let slots = equation.slots.iter().map(|term| (term.0, -weight * term.1)).collect();
                let solved = Constraint { slots, constant: -weight * equation.constant, relation: Relation::Zero };
                (equation.relation == Relation::Zero).then_some((slot, solved))
            });
            let Some(derived) = solvable.or_else(|| Some((next, fix(next, self.default_width?.into())))) else {
                let message =
                    "nothing gives this a width; state one, as in `zext<w>(x)` or `0:w` with `x:w` on the left";
                return self.fail(&self.classes[next.index()].span, message);
            };
            order.push(derived.0);
            plan.derived.push(derived);
        }
        if open.len() > MAX_SLOTS {
            return self.fail(span, format!("there can be at most {MAX_SLOTS} widths and bit positions"));
        }
        Ok((order, plan))
    }

    fn finish(
        mut self,
        mut left: Pattern,
        mut right: Pattern,
        mut conditions: Vec<Pattern>,
        span: &Span,
    ) -> Inferred<Rule> {
        let mut used: Vec<Slot> = self.numbers.values().copied().collect();
        for pattern in conditions.iter_mut().chain([&mut left, &mut right]) {
            pattern.visit_slots(&mut |slot| used.push(*slot));
        }
        let (order, mut plan) = self.solve(&used, span)?;
        let mut variables = std::mem::take(&mut self.variables);
        let place = |slot| Slot::new(order.iter().position(|&root| root == self.root(slot)).expect("all are ordered"));
        for pattern in conditions.iter_mut().chain([&mut left, &mut right]) {
            pattern.visit_slots(&mut |slot| *slot = place(*slot));
        }
        variables.iter_mut().for_each(|variable| variable.width = place(variable.width));
        plan.derived.iter_mut().for_each(|derived| derived.0 = place(derived.0));
        for constraint in plan.constraints.iter_mut().chain(plan.derived.iter_mut().map(|derived| &mut derived.1)) {
            constraint.slots.iter_mut().for_each(|term| term.0 = place(term.0));
        }
        plan.term_widths = self.matched.iter().filter(|slot| slot.1).map(|slot| place(slot.0)).collect();
        plan.names = self.numbers.iter().map(|(&name, &slot)| (name.into(), place(slot))).collect();
        Ok(Rule { left, right, conditions, variables, plan, swaps: self.swaps })
    }
}

impl Pattern {
    fn visit_slots(&mut self, visit: &mut impl FnMut(&mut Slot)) {
        visit(&mut self.width);
        match &mut self.shape {
            Shape::Variable(_) | Shape::Literal(_) => {}
            Shape::Number(slot) => visit(slot),
            Shape::Log2(operand) => operand.visit_slots(visit),
            Shape::Apply { low, operands, .. } => {
                low.iter_mut().for_each(&mut *visit);
                operands.iter_mut().for_each(|operand| operand.visit_slots(visit));
            }
        }
    }
}
