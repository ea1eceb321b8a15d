//! A function of straight-line integer code as terms: its result, and when that is defined and no poison.

use crate::ilr::{Op, TermId, Terms, Word};
use crate::ir::{Attributes, Call, CastOp, ConstantKind, Flags, FunctionId, Instruction, Module, Operand, Operation};
use crate::ir::{Span, Type, TypeId};

/// Something that must be true, and what asks for it.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub holds: TermId,
    /// As in "`nsw`".
    pub cause: &'static str,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Value {
    pub term: TermId,
    /// The second member of the result of an operation `with.overflow`.
    pub overflows: Option<TermId>,
    /// It is poison unless all are met.
    pub demands: Vec<Demand>,
}

pub(super) struct Meaning {
    pub result: Value,
    /// The behaviour is undefined unless all are met.
    pub demands: Vec<Demand>,
}

/// What no rule can say, and where it is.
pub(super) type Refusal = (Span, String);

pub(super) fn meaning(
    module: &Module,
    id: FunctionId,
    arguments: &[Value],
    terms: &mut Terms,
) -> Result<Meaning, Refusal> {
    let function = &module.functions[id];
    let mut registers: Vec<Option<Value>> = arguments.iter().cloned().map(Some).collect();
    registers.resize(function.registers.len(), None);
    let mut reader = Reader { module, terms, registers, demands: Vec::new(), span: function.span };
    for (attributes, argument) in function.parameters.iter().zip(arguments) {
        reader.promise(attributes, argument)?;
    }
    for instruction in function.blocks[0].instructions().map(|id| &module.instructions[id]) {
        reader.span = instruction.span;
        if let Operation::Return(Some(operand)) = instruction.operation {
            let result = reader.operand(operand)?;
            reader.promise(&function.result_attributes, &result)?;
            return Ok(Meaning { result, demands: reader.demands });
        }
        let value = reader.instruction(instruction)?;
        instruction.result.into_iter().for_each(|register| reader.registers[register.index()] = Some(value.clone()));
    }
    unreachable!("a block ends in a terminator, and all others are refused")
}

struct Reader<'r> {
    module: &'r Module,
    terms: &'r mut Terms,
    registers: Vec<Option<Value>>,
    demands: Vec<Demand>,
    /// Of what is being read.
    span: Span,
}

fn named(name: &str) -> Option<Op> {
    Op::ALL.iter().copied().find(|op| op.is_on_one_width() && op.name() == name)
}

fn merge(into: &mut Vec<Demand>, demands: &[Demand]) {
    for demand in demands {
        into.extend(into.iter().all(|known| known.holds != demand.holds).then_some(*demand));
    }
}

impl Reader<'_> {
    fn refuse<T>(&self, what: &str) -> Result<T, Refusal> {
        Err((self.span, format!("a rule cannot say this: {what}")))
    }

    fn width(&self, ty: TypeId) -> Result<u32, Refusal> {
        if let Type::Int(width) = self.module.types[ty] { Ok(width) } else { self.refuse("it has only integers") }
    }

    fn demand(&mut self, op: Op, operands: &[TermId], cause: &'static str) -> Demand {
        Demand { holds: self.terms.make(op, operands), cause, span: self.span }
    }

    /// A value that is poison makes the behaviour undefined here.
    fn use_up(&mut self, value: &Value) {
        merge(&mut self.demands, &value.demands);
    }

    fn promise(&mut self, attributes: &Attributes, value: &Value) -> Result<(), Refusal> {
        if attributes.noundef {
            self.use_up(value);
        }
        if attributes.ranges.is_empty() { Ok(()) } else { self.refuse("write `range` as a call of `llvm.assume`") }
    }

    fn operand(&mut self, operand: Operand) -> Result<Value, Refusal> {
        let constant = match operand {
            Operand::Register(register) => return Ok(self.registers[register.index()].clone().expect("it dominates")),
            Operand::Constant(constant) => &self.module.constants[constant],
        };
        let width = self.width(constant.ty)?;
        let term = match &constant.kind {
            ConstantKind::Bits(bits) => self.terms.constant(&Word::new(width, bits.clone())),
            ConstantKind::Zero => self.terms.number(width, 0),
            _ => return self.refuse("its constants are numbers, and never `undef` or `poison`"),
        };
        Ok(Value { term, overflows: None, demands: Vec::new() })
    }

    fn instruction(&mut self, instruction: &Instruction) -> Result<Value, Refusal> {
        use Operation::*;
        let operation = &instruction.operation;
        match operation {
            Call(call) => return self.call(call),
            Binary { .. } | Compare { .. } | Cast { .. } | Select { .. } | Freeze(_) | ExtractValue { .. } => {}
            Jump(_) | Branch { .. } | Switch { .. } => return self.refuse("it has no branches, only `select`"),
            _ => return self.refuse("it has only arithmetic on integers"),
        }
        let width = self.width(instruction.ty)?;
        let operands = operation.operands().into_iter().map(|it| self.operand(it)).collect::<Result<Vec<_>, _>>()?;
        let (a, b, mut demands) = (operands[0].term, operands[operands.len() - 1].term, operands[0].demands.clone());
        let mut own = Vec::new();
        let term = match *operation {
            Binary { op, flags, .. } => {
                let op = named(&op.to_string()).expect("it works on integers");
                self.binary(op, flags, [&operands[0], &operands[1]], &mut own)
            }
            Compare { predicate, flags, .. } => {
                if flags.samesign {
                    let (signs, zero) = (self.terms.make(Op::Xor, &[a, b]), self.terms.number(self.terms.width(a), 0));
                    own.push(self.demand(Op::Sle, &[zero, signs], "`samesign`"));
                }
                self.terms.make(named(&predicate.to_string()).expect("the names are the same"), &[a, b])
            }
            Cast { op, flags, .. } => self.cast(op, flags, a, width, &mut own),
            Select { .. } => {
                let otherwise = self.terms.make(Op::Not, &[a]);
                for (arm, is_passed_over) in [(&operands[1], otherwise), (&operands[2], a)] {
                    let or_not_taken =
                        |it: &Demand| Demand { holds: self.terms.make(Op::Or, &[is_passed_over, it.holds]), ..*it };
                    own.extend(arm.demands.iter().map(or_not_taken));
                }
                self.terms.make(Op::Select, &[a, operands[1].term, b])
            }
            ExtractValue { ref path, .. } => operands[0].overflows.filter(|_| path[0] == 1).unwrap_or(a),
            _ if demands.iter().all(|it| self.demands.iter().any(|met| met.holds == it.holds)) => a,
            _ => return self.refuse("`freeze` of what may be poison chooses a value"),
        };
        if !matches!(operation, Select { .. }) {
            merge(&mut demands, &operands[operands.len() - 1].demands);
        }
        merge(&mut demands, &own);
        Ok(Value { term, overflows: None, demands })
    }

    fn binary(&mut self, op: Op, flags: Flags, [left, right]: [&Value; 2], own: &mut Vec<Demand>) -> TermId {
        let (a, b, width) = (left.term, right.term, self.terms.width(left.term));
        let [zero, limit] = [0, width.into()].map(|value| self.terms.number(width, value));
        let is_negation = op == Op::Xor && self.terms.value(b) == Some(Word::ones(width));
        let result = if is_negation { self.terms.make(Op::Not, &[a]) } else { self.terms.make(op, &[a, b]) };
        if matches!(op, Op::Shl | Op::LShr | Op::AShr) {
            own.push(self.demand(Op::Ult, &[b, limit], "shift"));
        }
        if matches!(op, Op::UDiv | Op::URem | Op::SDiv | Op::SRem) {
            self.use_up(right);
            let mut demands = vec![self.demand(Op::Ne, &[b, zero], "division")];
            if op.reads_signed() {
                let overflows = self.terms.make(Op::SDivO, &[a, b]);
                demands.push(self.demand(Op::Not, &[overflows], "division"));
                // A dividend that is poison could be the smallest number.
                let minus_one = self.terms.constant(&Word::ones(width));
                let is_harmless = self.terms.make(Op::Ne, &[b, minus_one]);
                demands.extend(left.demands.iter().map(|it| self.demand(Op::Or, &[is_harmless, it.holds], "division")));
            }
            merge(&mut self.demands, &demands);
        }
        for (is_set, cause) in
            [(flags.nsw, "`nsw`"), (flags.nuw, "`nuw`"), (flags.exact, "`exact`"), (flags.disjoint, "`disjoint`")]
        {
            let is_signed = cause == "`nsw`";
            // An operator, its first operand, and what it must give.
            let (test, operand, expected) = match op {
                _ if !is_set => continue,
                Op::Shl => (if is_signed { Op::AShr } else { Op::LShr }, result, a),
                Op::LShr | Op::AShr => (Op::Shl, result, a),
                Op::UDiv => (Op::URem, a, zero),
                Op::SDiv => (Op::SRem, a, zero),
                Op::Or => (Op::And, a, zero),
                _ => {
                    let test = named(&format!("{}{}o", if is_signed { "s" } else { "u" }, op.name()));
                    let overflows = self.terms.make(test.expect("only these take the flag"), &[a, b]);
                    own.push(self.demand(Op::Not, &[overflows], cause));
                    continue;
                }
            };
            let found = self.terms.make(test, &[operand, b]);
            own.push(self.demand(Op::Eq, &[found, expected], cause));
        }
        result
    }

    fn cast(&mut self, op: CastOp, flags: Flags, value: TermId, width: u32, own: &mut Vec<Demand>) -> TermId {
        let from = self.terms.width(value);
        let result = match op {
            CastOp::Trunc => self.terms.extract(value, 0, width),
            CastOp::ZExt => self.terms.convert(Op::ZExt, width, value),
            CastOp::SExt => self.terms.convert(Op::SExt, width, value),
            _ => value,
        };
        for (_, back, cause) in
            [(flags.nuw, Op::ZExt, "`nuw`"), (flags.nsw, Op::SExt, "`nsw`")].into_iter().filter(|it| it.0)
        {
            let back = self.terms.convert(back, from, result);
            own.push(self.demand(Op::Eq, &[back, value], cause));
        }
        if flags.nneg {
            let zero = self.terms.number(from, 0);
            own.push(self.demand(Op::Sle, &[zero, value], "`nneg`"));
        }
        result
    }

    fn call(&mut self, call: &Call) -> Result<Value, Refusal> {
        let callee = self.module.direct_callee(call.callee).map(|id| &self.module.functions[id]);
        let name = callee.filter(|it| !it.has_body()).and_then(|it| it.name.strip_prefix("llvm.")).unwrap_or_default();
        let (mut operands, mut demands) = (Vec::new(), Vec::new());
        for (argument, attributes) in &call.arguments {
            let value = self.operand(*argument)?;
            self.promise(attributes, &value)?;
            merge(&mut demands, &value.demands);
            operands.push(value.term);
        }
        let (stem, rest) = name.split_once('.').unwrap_or((name, ""));
        let is_alike = |a: TermId, b: TermId| self.terms.width(a) == self.terms.width(b);
        let arithmetic = stem.get(1..).and_then(named).zip(named(&format!("{stem}o")));
        let (term, overflows) = match (stem, &operands[..], arithmetic) {
            ("assume", &[holds], _) if is_alike(holds, TermId::TRUE) => {
                demands.push(Demand { holds, cause: "`llvm.assume`", span: self.span });
                merge(&mut self.demands, &demands);
                (holds, None)
            }
            ("umin" | "umax" | "smin" | "smax", &[a, b], _) if is_alike(a, b) => {
                let less = self.terms.make(if stem.starts_with('u') { Op::Ult } else { Op::Slt }, &[a, b]);
                (self.terms.make(Op::Select, &if stem.ends_with("min") { [less, a, b] } else { [less, b, a] }), None)
            }
            ("abs", &[a, is_strict], _) => {
                let width = self.terms.width(a);
                let (zero, smallest) = (self.terms.number(width, 0), self.terms.constant(&Word::signed_min(width)));
                demands.extend((is_strict != TermId::FALSE).then(|| self.demand(Op::Ne, &[a, smallest], "`llvm.abs`")));
                let (is_negative, negated) =
                    (self.terms.make(Op::Slt, &[a, zero]), self.terms.make(Op::Sub, &[zero, a]));
                (self.terms.make(Op::Select, &[is_negative, negated, a]), None)
            }
            (_, &[a, b], Some((op, test))) if rest.starts_with("with.overflow") && is_alike(a, b) => {
                (self.terms.make(op, &[a, b]), Some(self.terms.make(test, &[a, b])))
            }
            _ => return self.refuse("it has no calls but `llvm.assume`, `abs`, `min`, `max` and `with.overflow`"),
        };
        // The parser does not know what an intrinsic returns.
        let fields = match callee.map(|it| &self.module.types[it.result]) {
            Some(Type::Struct { fields, .. }) => {
                fields.iter().map(|&field| self.width(field)).collect::<Result<_, _>>()?
            }
            Some(Type::Int(width)) => vec![*width],
            _ => vec![1],
        };
        if !fields.into_iter().eq([term].into_iter().chain(overflows).map(|term| self.terms.width(term))) {
            return self.refuse("the intrinsic has another type");
        }
        let value = Value { term, overflows, demands };
        self.promise(&call.result_attributes, &value)?;
        Ok(value)
    }
}
