//! The C expression that a register holds, and whether it is signed, worked out from the IR and its debug info.

mod operators;
mod places;
mod signs;

use super::names::Names;
use super::number::Number;
use super::source_types::{CType, Notation};
use crate::ir::{
    BinaryOp, Call, CastOp, ConstantKind, FunctionId, Module, Operand, Operation, Place, Register, RegisterId, Type,
};
use operators::{comparison, operator, ordered, type_name};

const DEEPEST_EXPRESSION: u32 = 7;
const MOST_ARGUMENTS: usize = 3;
/// Stands for what cannot be told.
const UNKNOWN: &str = "…";

/// How tightly operators bind.
const UNARY: u8 = 10;
const POSTFIX: u8 = 11;

pub(super) struct Expression {
    text: String,
    precedence: u8,
    pub ty: Option<CType>,
    signed: Option<bool>,
}

impl Expression {
    fn plain(text: String) -> Self {
        Self {
            precedence: if text.starts_with(['*', '&', '-']) { UNARY } else { POSTFIX },
            text,
            ty: None,
            signed: None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        Some(&*self.text).filter(|&text| text != UNKNOWN)
    }

    fn operand_of(&self, precedence: u8) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text.clone() }
    }
}

/// Reads the instructions of one function.
#[derive(Clone, Copy)]
pub(super) struct Expressions<'n, 'a> {
    names: &'n Names<'a>,
    module: &'a Module,
    function: FunctionId,
    depth: u32,
}

impl<'a> Names<'a> {
    pub fn expressions(&self, function: FunctionId) -> Expressions<'_, 'a> {
        Expressions { names: self, module: self.module, function, depth: 0 }
    }
}

impl<'a> Expressions<'_, 'a> {
    pub fn of(self, operand: Operand) -> Expression {
        self.with_sign(operand, None)
    }

    /// `None` if nothing shows it: IR's integers have no sign.
    pub fn is_signed(self, operand: Operand) -> Option<bool> {
        self.module.functions[self.function].subprogram?;
        let Operand::Register(register) = operand else { return None };
        self.of(operand).signed.or_else(|| self.sign_in_use(register))
    }

    /// `signed` applies to a constant.
    fn with_sign(self, operand: Operand, signed: Option<bool>) -> Expression {
        let inner = Self { depth: self.depth + 1, ..self };
        let found = match operand {
            _ if self.depth >= DEEPEST_EXPRESSION => None,
            Operand::Register(register) => self.variable(register).or_else(|| inner.computed(register)),
            Operand::Constant(_) => inner.constant(operand, signed),
        };
        found.unwrap_or_else(|| Expression::plain(UNKNOWN.into()))
    }

    fn typed(self, text: String, ty: Option<CType>) -> Expression {
        let signed = ty.and_then(|ty| ty.notation(&self.module.debug)).and_then(Notation::sign);
        Expression { ty, signed, ..Expression::plain(text) }
    }

    fn variable(self, register: RegisterId) -> Option<Expression> {
        let mut bindings = self.module.functions[self.function].bindings.iter();
        let binding = bindings.find(|it| matches!(it.place, Place::Value(held) if held == Operand::Register(register)));
        let variable = &self.module.debug.variables[binding?.variable];
        Some(self.typed(variable.name.clone(), variable.ty.map(CType::from)))
    }

    fn definition(self, operand: Operand) -> Option<&'a Operation> {
        let module = self.module;
        match operand {
            Operand::Register(id) => {
                Some(&module.instructions[module.functions[self.function].registers[id].definition?].operation)
            }
            Operand::Constant(id) => match &module.constants[id].kind {
                ConstantKind::Expression(operation) => Some(operation),
                _ => None,
            },
        }
    }

    fn constant(self, operand: Operand, signed: Option<bool>) -> Option<Expression> {
        let (module, ty) = (self.module, self.module.type_of(self.function, operand));
        let text = match (self.constant_bits(operand), module.direct_callee(operand)) {
            (Some(bits), _) => Notation::of(&module.types, ty).with_sign(signed).write(
                &module.debug,
                &bits,
                module.types.scalar_width(ty)?,
            ),
            (_, Some(function)) => self.names.function(function).into(),
            _ => return self.address(operand),
        };
        Some(Expression::plain(text))
    }

    fn constant_bits(self, operand: Operand) -> Option<Number> {
        let Operand::Constant(id) = operand else { return None };
        match &self.module.constants[id].kind {
            ConstantKind::Bits(bits) => Some(bits.into()),
            ConstantKind::Zero => Some(Number::ZERO),
            _ => None,
        }
    }

    fn computed(self, register: RegisterId) -> Option<Expression> {
        let (module, operand) = (self.module, Operand::Register(register));
        let Register { ty, ref name, .. } = module.functions[self.function].registers[register];
        Some(match *self.definition(operand)? {
            Operation::Load { pointer, .. } => self.stored_at(pointer, ty)?,
            Operation::GetElementPtr { element, base, .. } if name.starts_with("arraydecay") => {
                self.stored_at(base, element)?
            }
            Operation::Alloca { .. } | Operation::GetElementPtr { .. } => self.address(operand)?,
            Operation::Binary { op: BinaryOp::Sub, flags, left, right }
                if self.constant_bits(left) == Some(Number::ZERO) =>
            {
                Expression { signed: Some(flags.nsw), ..self.unary("-", right) }
            }
            Operation::Binary { op: BinaryOp::Xor, left, right, .. }
                if self.constant_bits(right) == Some(Number::largest(module.types.scalar_width(ty)?, false)) =>
            {
                self.unary(if module.types[ty] == Type::Int(1) { "!" } else { "~" }, left)
            }
            Operation::FloatNegate { value, .. } => self.unary("-", value),
            Operation::Binary { op, flags, left, right } => {
                let (symbol, precedence, signed) = operator(op);
                self.binary(left, symbol, precedence, right, flags.nsw.then_some(true).or(signed))
            }
            Operation::Compare { predicate, left, right, .. } => {
                let (symbol, precedence, signed) = comparison(predicate);
                Expression { signed: None, ..self.binary(left, symbol, precedence, right, signed) }
            }
            Operation::FloatCompare { predicate, left, right, .. } => {
                let (symbol, precedence, _) = comparison(ordered(predicate)?);
                self.binary(left, symbol, precedence, right, None)
            }
            Operation::Cast { op: CastOp::ZExt | CastOp::SExt | CastOp::FpExt, value, .. } => {
                Expression { ty: None, signed: None, ..self.of(value) }
            }
            Operation::Cast { value, .. } if matches!(module.types[ty], Type::Pointer | Type::Int(1)) => self.of(value),
            Operation::Cast { value, .. } => {
                let signed = self.sign_in_use(register);
                Expression { signed, ..self.unary(&format!("({})", type_name(module, ty, signed)?), value) }
            }
            Operation::Freeze(value) => self.of(value),
            Operation::Select { condition, then, otherwise } => {
                let [condition, then, otherwise] = [condition, then, otherwise].map(|it| self.of(it));
                let text = format!("{} ? {} : {}", condition.operand_of(1), then.text, otherwise.text);
                Expression { text, precedence: 0, ty: then.ty, signed: then.signed.or(otherwise.signed) }
            }
            Operation::Call(ref call) => self.call(call)?,
            Operation::ExtractValue { aggregate, ref path } if path[..] == [0] => self.checked_arithmetic(aggregate)?,
            _ => return None,
        })
    }

    fn unary(self, symbol: &str, operand: Operand) -> Expression {
        let operand = self.of(operand);
        let text = format!("{symbol}{}", operand.operand_of(UNARY + u8::from(symbol == "-")));
        Expression { text, precedence: UNARY, ty: None, signed: operand.signed }
    }

    fn binary(self, left: Operand, symbol: &str, precedence: u8, right: Operand, signed: Option<bool>) -> Expression {
        let (mut first, mut second) = (self.of(left), self.of(right));
        // By C's conversions, one unsigned operand makes it unsigned, except in a shift.
        let other = second.signed.filter(|_| symbol != "<<");
        let signed = signed.or(if other == Some(false) { other } else { first.signed.or(other) });
        for (operand, expression) in [(left, &mut first), (right, &mut second)] {
            if let Operand::Constant(_) = operand {
                *expression = self.with_sign(operand, signed);
            }
        }
        let text = match (symbol, self.constant_bits(right)) {
            // `i--` adds -1, whatever its sign.
            ("+", Some(_)) if self.of(right).text == "-1" => format!("{} - 1", first.operand_of(precedence)),
            _ => format!("{} {symbol} {}", first.operand_of(precedence), second.operand_of(precedence + 1)),
        };
        Expression { text, precedence, ty: None, signed }
    }

    /// The sanitizer's form of `+`, `-` and `*`.
    fn checked_arithmetic(self, pair: Operand) -> Option<Expression> {
        let Operation::Call(call) = self.definition(pair)? else { return None };
        let name = self.module.functions[self.module.direct_callee(call.callee)?].name.strip_prefix("llvm.")?;
        let (symbol, precedence, _) = operator(name.split_once(".with.overflow")?.0.get(1..)?.parse().ok()?);
        let [(left, _), (right, _)] = call.arguments[..] else { return None };
        Some(self.binary(left, symbol, precedence, right, Some(name.starts_with('s'))))
    }

    fn call(self, call: &Call) -> Option<Expression> {
        let callee = self.module.direct_callee(call.callee);
        if callee.is_some_and(|id| self.module.functions[id].name.starts_with("llvm.")) {
            return None;
        }
        let arguments = call.arguments.iter().enumerate().map(|(index, &(argument, _))| match index {
            ..MOST_ARGUMENTS => self.with_sign(argument, self.sign_of_parameter(call, index)).text,
            _ => UNKNOWN.into(),
        });
        let arguments: Vec<String> = arguments.take(MOST_ARGUMENTS + 1).collect();
        let text = format!("{}({})", self.of(call.callee).operand_of(POSTFIX), arguments.join(", "));
        let expression = self.typed(text, callee.and_then(|callee| self.names.result_type(callee)));
        Some(Expression { signed: callee.and_then(|callee| self.names.returns_signed(callee)), ..expression })
    }
}
