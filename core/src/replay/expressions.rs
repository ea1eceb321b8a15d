//! The C expression that a register holds, and whether it is signed, worked out from the IR and its debug info.

use super::memory::Kind;
use super::names::Names;
use super::number::Number;
use super::parts::Part;
use super::source_types::{CType, Notation};
use crate::ir::{
    BinaryOp, Call, CastOp, ConstantKind, FloatPredicate, FunctionId, InstructionId, Module, Operand, Operation, Place,
    Predicate, Register, RegisterId, Type, TypeId,
};

const DEEPEST_EXPRESSION: u32 = 7;
const MOST_ARGUMENTS: usize = 3;
/// How many instructions after a value are searched for a use that shows its sign.
const USES_SEARCHED: u32 = 48;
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
        let text = match (self.literal(operand), module.direct_callee(operand)) {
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

    fn literal(self, operand: Operand) -> Option<Number> {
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
            Operation::Binary { op: BinaryOp::Sub, flags, left, right } if self.literal(left) == Some(Number::ZERO) => {
                Expression { signed: Some(flags.nsw), ..self.unary("-", right) }
            }
            Operation::Binary { op: BinaryOp::Xor, left, right, .. }
                if self.literal(right) == Some(Number::largest(module.types.scalar_width(ty)?, false)) =>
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
        let text = match (symbol, self.literal(right)) {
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

    fn sign_of_parameter(self, call: &Call, index: usize) -> Option<bool> {
        let (callee, debug) = (self.module.direct_callee(call.callee)?, &self.module.debug);
        let function = Some(&self.module.functions[callee]).filter(|it| index < it.parameters.len())?;
        let variable = function.has_body().then(|| self.names.parameter(callee, RegisterId::new(index)))??;
        CType::from(variable.ty?).notation(debug)?.sign()
    }

    fn stored_at(self, pointer: Operand, ty: TypeId) -> Option<Expression> {
        let (debug, size) = (&self.module.debug, Some(self.module.types.store_size(ty)));
        let part = self.pointee(pointer)?.narrowed(debug, size);
        Some(self.typed(part.spell(), part.exact_type(debug, size)))
    }

    fn address(self, pointer: Operand) -> Option<Expression> {
        let size = match self.definition(pointer) {
            Some(Operation::GetElementPtr { element, indices, .. }) => {
                let select = |ty, &index| self.member(ty, index).0;
                Some(self.module.types.allocation_size(indices.iter().skip(1).fold(*element, select)))
            }
            _ => None,
        };
        let text = self.pointee(pointer)?.narrowed(&self.module.debug, size).spell_address();
        // A string literal is its own address.
        Some(Expression::plain(text.strip_prefix("&\"").map_or(text.clone(), |rest| format!("\"{rest}"))))
    }

    /// The type that an index of a `getelementptr` leads to, and its offset if the index is constant.
    fn member(self, ty: TypeId, index: Operand) -> (TypeId, u64) {
        self.module.types.member(ty, self.literal(index).map_or(0, |index| index.low()))
    }

    fn pointee(self, pointer: Operand) -> Option<Part> {
        let (module, debug) = (self.module, &self.module.debug);
        let inner = Some(Self { depth: self.depth + 1, ..self }).filter(|it| it.depth <= DEEPEST_EXPRESSION)?;
        let kind = match pointer {
            Operand::Register(id) => Some(Kind::Local(self.function, id)),
            Operand::Constant(id) if let ConstantKind::Global(id) = module.constants[id].kind => Some(Kind::Global(id)),
            Operand::Constant(_) => None,
        };
        if let Some(kind) = kind.filter(|kind| matches!(kind, Kind::Global(_)) || self.names.variable(kind).is_some()) {
            let ty = self.names.variable(&kind).and_then(|variable| variable.ty);
            return Some(Part::new(self.names.label_of(&kind), ty.map(CType::from)));
        }
        match self.definition(pointer) {
            Some(Operation::GetElementPtr { element, base, indices, .. }) => {
                let (mut part, mut ty) = (inner.pointee(*base)?, *element);
                for (position, &index) in indices.iter().enumerate() {
                    let (next, offset) = if position == 0 { (ty, 0) } else { self.member(ty, index) };
                    let (stride, text) = (module.types.allocation_size(next), inner.of(index).text);
                    let beside = part.beside(debug, &text, stride).filter(|_| position == 0 && text != "0");
                    part = match (beside, self.literal(index)) {
                        (Some(beside), _) => beside,
                        (_, Some(count)) if position == 0 => {
                            part.at(count.low().wrapping_mul(stride)).in_neighbour(debug)
                        }
                        (_, Some(_)) => part.at(offset),
                        (_, None) => part.indexed(debug, text, stride)?,
                    };
                    ty = next;
                }
                Some(part)
            }
            Some(&Operation::Cast { op: CastOp::Bitcast, value, .. }) => inner.pointee(value),
            Some(Operation::Alloca { .. }) => None,
            _ => {
                let pointer = Some(inner.of(pointer)).filter(|it| it.text().is_some())?;
                Some(Part::behind(
                    pointer.operand_of(POSTFIX),
                    pointer.ty.and_then(|ty| ty.pointee(debug)).map(CType::from),
                ))
            }
        }
    }

    fn sign_in_use(self, register: RegisterId) -> Option<bool> {
        let (module, function) = (self.module, &self.module.functions[self.function]);
        let (value, made) = (Operand::Register(register), function.registers[register].definition?);
        let end = function.blocks.last()?.range.end.min(made.0 + USES_SEARCHED);
        // A cast that is met on the way asks this again, so the search must get shallower.
        let inner = Self { depth: self.depth + 2, ..self };
        let users = (made.0 + 1..end).map(|id| &module.instructions[InstructionId(id)].operation);
        users.filter(|user| user.operands().contains(&value)).find_map(|user| {
            let other = |left, right| inner.of(if left == value { right } else { left }).signed;
            match *user {
                Operation::Cast { op: CastOp::ZExt | CastOp::UiToFp, .. } => Some(false),
                Operation::Cast { op: CastOp::SExt | CastOp::SiToFp, .. } => Some(true),
                Operation::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, right, .. }
                    if right == value =>
                {
                    None
                }
                Operation::Binary { op, flags, left, right } => {
                    flags.nsw.then_some(true).or(operator(op).2).or_else(|| other(left, right))
                }
                Operation::Compare { predicate, left, right, .. } => {
                    comparison(predicate).2.or_else(|| other(left, right))
                }
                Operation::Store { pointer, .. } => inner.stored_at(pointer, function.registers[register].ty)?.signed,
                Operation::Return(_) => self.names.returns_signed(self.function),
                Operation::Call(ref call) => {
                    self.sign_of_parameter(call, call.arguments.iter().position(|argument| argument.0 == value)?)
                }
                _ => None,
            }
        })
    }
}

/// Its symbol and precedence, and whether it is signed.
fn operator(op: BinaryOp) -> (&'static str, u8, Option<bool>) {
    use BinaryOp::*;
    let (symbol, precedence) = match op {
        Mul | FMul => ("*", 9),
        UDiv | SDiv | FDiv => ("/", 9),
        URem | SRem | FRem => ("%", 9),
        Add | FAdd => ("+", 8),
        Sub | FSub => ("-", 8),
        Shl => ("<<", 7),
        LShr | AShr => (">>", 7),
        And => ("&", 4),
        Xor => ("^", 3),
        Or => ("|", 2),
    };
    (
        symbol,
        precedence,
        matches!(op, UDiv | URem | LShr | SDiv | SRem | AShr).then_some(matches!(op, SDiv | SRem | AShr)),
    )
}

fn comparison(predicate: Predicate) -> (&'static str, u8, Option<bool>) {
    use Predicate::*;
    let signed = Some(matches!(predicate, Sgt | Sge | Slt | Sle));
    match predicate {
        Eq => ("==", 5, None),
        Ne => ("!=", 5, None),
        Ugt | Sgt => (">", 6, signed),
        Uge | Sge => (">=", 6, signed),
        Ult | Slt => ("<", 6, signed),
        Ule | Sle => ("<=", 6, signed),
    }
}

/// The comparisons of floats that C has operators for.
fn ordered(predicate: FloatPredicate) -> Option<Predicate> {
    Some(match predicate {
        FloatPredicate::Oeq => Predicate::Eq,
        FloatPredicate::Une => Predicate::Ne,
        FloatPredicate::Ogt => Predicate::Sgt,
        FloatPredicate::Oge => Predicate::Sge,
        FloatPredicate::Olt => Predicate::Slt,
        FloatPredicate::Ole => Predicate::Sle,
        _ => return None,
    })
}

fn type_name(module: &Module, ty: TypeId, signed: Option<bool>) -> Option<String> {
    let name = match module.types[ty] {
        Type::Int(8) => "char",
        Type::Int(16) => "short",
        Type::Int(32) => "int",
        Type::Int(64) if module.types.pointer_width() == 64 => "long",
        Type::Int(64) => "long long",
        Type::Float(_) => return Some(module.types.spell(ty)),
        _ => return None,
    };
    Some(format!("{}{name}", if signed == Some(false) { "unsigned " } else { "" }))
}
