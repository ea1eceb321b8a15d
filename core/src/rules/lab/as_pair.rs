//! A rule as two functions in LLVM IR, `@src` and `@tgt`, of which the second may stand for the first exactly if the rule
//! holds at those widths.
//!
//! The rule's operators are total, so a division or a shift is guarded unless the conditions keep it defined.

use crate::arrange::Arrange;
use crate::host::Host;
use crate::ilr::{Family, Op, TermId, Terms};
use crate::ir::{self, BinaryOp, Builder, CastOp, Operand, Predicate, Subject, Type};
use crate::rewrite::language::{Bindings, Draft, Pattern, Rule, Shape, Widths};
use crate::rules::prove::{can_hold, instances_at, widths_to_try};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Begins the name of a parameter that is a `#` constant in the rule.
pub(super) const CONSTANT: &str = "const.";
const USUAL_WIDTH: u32 = 32;
const MOST_BITS: u32 = 128;
const MOST_INSTANCES: usize = 50;

/// For the sides and conditions of a rule. Its widest term gets the first of `widths` at which it applies, those nearest to
/// 32 first; with none given, of the widths at which it would be proved.
pub fn as_pair(body: &str, widths: &[u32], host: &dyn Host) -> Result<String, String> {
    let draft = Draft::read(body).ok_or("this is no rule")?;
    let mut choices = widths_to_try(&draft.rule, Some(widths).filter(|it| !it.is_empty())).collect_vec();
    choices.retain(|width| widths.is_empty() || widths.contains(width));
    choices.arrange_by_key(|&width| (width > USUAL_WIDTH, width.abs_diff(USUAL_WIDTH)));
    let chosen = choices.into_iter().find_map(|width| telling_instance(&draft, width, host));
    let chosen =
        chosen.ok_or(format!("the rule does not apply at such a width, with no term above {MOST_BITS} bits"))?;

    let (rule, empty) = (&draft.rule, ir::Module::default());
    let mut builder = Builder::new(&empty);
    let mut integer = |slot| builder.intern(Type::Int(chosen.of(slot)));
    let (result, parameters) =
        (integer(rule.left.width), rule.variables.iter().map(|it| integer(it.width)).collect_vec());
    let functions = ["src", "tgt"].map(|name| builder.declare(name, result, &parameters));
    for (function, is_source) in functions.into_iter().zip([true, false]) {
        builder.work_in(function, String::new());
        let entry = builder.block("entry", if is_source { "the left side" } else { "the right side" }, None);
        builder.work_in(function, "t".into());
        builder.append_to(entry);
        write_side(&mut builder, rule, chosen, is_source, host);
    }
    let lines = ir::print(&builder.finish().0);
    // Nothing here depends on the target.
    let first = lines.iter().position(|line| matches!(line.subject, Subject::Function(_))).unwrap_or(0);
    Ok(format!("; {}\n\n{}", draft.on_one_line(), ir::text_of(&lines[first..])))
}

/// Widths at which the conditions can hold. They differ as far as they can, since an extension to the same width says little.
fn telling_instance(draft: &Draft, width: u32, host: &dyn Host) -> Option<Widths> {
    let of_terms =
        |widths: &Widths| draft.sites.iter().map(|site| widths.of(site.pattern.width)).unique().collect_vec();
    let mut instances = instances_at(&draft.rule, width)?;
    instances.retain(|widths| of_terms(widths).iter().all(|&width| width <= MOST_BITS));
    instances.arrange_by_key(|widths| {
        let (widths, is_usual) = (of_terms(widths), |width: &u32| width.is_multiple_of(8));
        widths.iter().map(|width| if is_usual(width) { -2 } else { -1 }).sum::<i32>()
    });
    instances.into_iter().take(MOST_INSTANCES).find(|&widths| {
        let mut terms = Terms::default();
        let bindings = draft.rule.fresh_bindings(&mut terms, widths);
        let conditions = draft.rule.conditions.iter().map(|it| bindings.build_as_written(&mut terms, it)).collect_vec();
        can_hold(&terms, &conditions, host) == Some(true)
    })
}

fn write_side(builder: &mut Builder, rule: &Rule, widths: Widths, is_source: bool, host: &dyn Host) {
    let mut terms = Terms::default();
    let bindings = rule.fresh_bindings(&mut terms, widths);
    let names = rule.variables.iter().map(|variable| variable.name.replace('#', CONSTANT));
    let parameters = names.enumerate().map(|(index, name)| builder.defined_parameter(index, name));
    let values = bindings.terms.into_iter().zip(parameters).collect();
    let mut writer = Writer { builder, terms, bindings, values, assumed: Vec::new(), host };
    for condition in &rule.conditions {
        // The target is compared only where the source's assumptions hold.
        if is_source {
            let holds = writer.value(condition);
            writer.intrinsic("assume", Type::Void, &[holds]);
        }
        writer.assumed.push(writer.bindings.build_as_written(&mut writer.terms, condition));
    }
    let result = writer.value(if is_source { &rule.left } else { &rule.right });
    writer.builder.give_back(result);
}

struct Writer<'w, 'm> {
    builder: &'w mut Builder<'m>,
    terms: Terms,
    bindings: Bindings,
    values: FxHashMap<TermId, Operand>,
    assumed: Vec<TermId>,
    host: &'w dyn Host,
}

impl Writer<'_, '_> {
    fn value(&mut self, pattern: &Pattern) -> Operand {
        let term = self.bindings.build_as_written(&mut self.terms, pattern);
        if let (Shape::Log2(operand), false) = (&pattern.shape, self.values.contains_key(&term)) {
            let operand = self.value(operand);
            let logarithm = self.log2(operand);
            self.values.insert(term, logarithm);
        }
        pattern.operands().iter().for_each(|operand| _ = self.value(operand));
        self.term(term)
    }

    /// Terms are as deep as a rule, which the parser limits.
    fn term(&mut self, term: TermId) -> Operand {
        if let Some(&known) = self.values.get(&term) {
            return known;
        }
        let value = match self.terms.value(term) {
            Some(word) => self.builder.integer(word.width(), word.signed().try_into().expect("widths are limited")),
            None => self.operator(term),
        };
        self.values.insert(term, value);
        value
    }

    fn operator(&mut self, term: TermId) -> Operand {
        let node = self.terms[term];
        let operands = node.operands().iter().map(|&operand| self.term(operand)).collect_vec();
        let (a, b, width) = (operands[0], operands[operands.len() - 1], node.width());
        match node.op {
            Op::Not => self.with_constant(BinaryOp::Xor, a, -1),
            Op::Select => self.builder.select(a, operands[1], b),
            Op::ZExt => self.builder.resize(a, CastOp::ZExt, width),
            Op::SExt => self.builder.resize(a, CastOp::SExt, width),
            Op::Extract => {
                let low =
                    if node.parameter == 0 { a } else { self.with_constant(BinaryOp::LShr, a, node.parameter.into()) };
                self.builder.resize(low, CastOp::ZExt, width)
            }
            Op::Concat => {
                let [high, low] = [a, b].map(|part| self.builder.resize(part, CastOp::ZExt, width));
                let high = self.with_constant(BinaryOp::Shl, high, self.builder.width_of(b).into());
                self.builder.binary(BinaryOp::Or, high, low)
            }
            Op::SDivO => {
                let bits = self.builder.width_of(a);
                let [smallest, minus_one] = [-1 << (bits - 1), -1].map(|value| self.builder.integer(bits, value));
                let [a, b] = [(a, smallest), (b, minus_one)].map(|it| self.builder.compare(Predicate::Eq, it.0, it.1));
                self.builder.binary(BinaryOp::And, a, b)
            }
            op if op.family() == Family::Overflow => {
                let fields = vec![self.builder.type_of(a), self.builder.intern(Type::Int(1))];
                let name = format!("{}.with.overflow.i{}", &op.name()[..4], self.builder.width_of(a));
                let both = self.intrinsic(&name, Type::Struct { fields, packed: false }, &[a, b]);
                self.builder.member(both.expect("it has a result"), 1)
            }
            op if op.is_comparison() => self.builder.compare(op.name().parse().expect("LLVM has the same names"), a, b),
            Op::Shl | Op::LShr | Op::AShr => self.shift(node.op, node[0], node[1]),
            Op::UDiv | Op::URem | Op::SDiv | Op::SRem => self.divide(node.op, node[0], node[1]),
            op => self.binary(op, a, b),
        }
    }

    fn binary(&mut self, op: Op, left: Operand, right: Operand) -> Operand {
        self.builder.binary(op.name().parse().expect("LLVM has the same names"), left, right)
    }

    fn with_constant(&mut self, op: BinaryOp, left: Operand, right: i128) -> Operand {
        let right = self.builder.integer(self.builder.width_of(left), right);
        self.builder.binary(op, left, right)
    }

    fn intrinsic(&mut self, name: &str, result: Type, arguments: &[Operand]) -> Option<Operand> {
        let (result, parameters) =
            (self.builder.intern(result), arguments.iter().map(|&it| self.builder.type_of(it)).collect_vec());
        let function = self.builder.declare(&format!("llvm.{name}"), result, &parameters);
        self.builder.call(function, arguments)
    }

    /// Setting the lowest bit makes it 0 for 0.
    fn log2(&mut self, value: Operand) -> Operand {
        let (width, odd) = (self.builder.width_of(value), self.with_constant(BinaryOp::Or, value, 1));
        let (highest, no) = (self.builder.integer(width, (width - 1).into()), self.builder.truth(false));
        let zeros = self.intrinsic(&format!("ctlz.i{width}"), Type::Int(width), &[odd, no]);
        self.builder.binary(BinaryOp::Sub, highest, zeros.expect("it has a result"))
    }

    /// The test, unless it cannot hold here.
    fn possible(&mut self, op: Op, operands: [TermId; 2]) -> Option<Operand> {
        let test = self.terms.make(op, &operands);
        let question = [&self.assumed[..], &[test]].concat();
        (can_hold(&self.terms, &question, self.host) != Some(false)).then(|| self.term(test))
    }

    fn unless(&mut self, test: Option<Operand>, instead: i128, value: Operand) -> Operand {
        let instead = self.builder.integer(self.builder.width_of(value), instead);
        test.map_or(value, |test| self.builder.select(test, instead, value))
    }

    fn shift(&mut self, op: Op, value: TermId, distance: TermId) -> Operand {
        let width = self.terms.width(value);
        let limit = self.terms.number(width, width.into());
        let too_far = self.possible(Op::Uge, [distance, limit]);
        let distance = self.unless(too_far, (width - 1).into(), self.values[&distance]);
        let shifted = self.binary(op, self.values[&value], distance);
        self.unless(too_far.filter(|_| op != Op::AShr), 0, shifted)
    }

    fn divide(&mut self, op: Op, dividend: TermId, divisor: TermId) -> Operand {
        let (width, x) = (self.terms.width(divisor), self.values[&dividend]);
        // With one bit the two agree, and there is no signed 1 to divide by.
        let is_signed = op.reads_signed() && width > 1;
        let zero = self.terms.number(width, 0);
        let by_zero = self.possible(Op::Eq, [divisor, zero]);
        let overflows = if is_signed { self.possible(Op::SDivO, [dividend, divisor]) } else { None };
        // Dividing the smallest number by 1 gives what dividing it by -1 wraps to.
        let safe =
            [by_zero, overflows].into_iter().fold(self.values[&divisor], |safe, test| self.unless(test, 1, safe));
        let is_quotient = matches!(op, Op::UDiv | Op::SDiv);
        let result = self.binary(
            if is_signed {
                op
            } else if is_quotient {
                Op::UDiv
            } else {
                Op::URem
            },
            x,
            safe,
        );
        let Some(by_zero) = by_zero else { return result };
        let mut total = if is_quotient { self.builder.integer(width, -1) } else { x };
        if is_quotient && is_signed {
            let is_negative = self.possible(Op::Slt, [dividend, zero]);
            total = self.unless(is_negative, 1, total);
        }
        self.builder.select(by_zero, total, result)
    }
}
