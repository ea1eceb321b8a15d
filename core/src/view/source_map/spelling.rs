//! How the source would have written an instruction of clang's.

use crate::encode::SourceTypes;
use crate::ir::{BinaryOp, ConstantKind, FunctionId, Instruction, Module, Operand, Operation, Type};
use crate::ir::{FloatPredicate, Predicate};

/// Stands for any of the keywords whose statement has a condition.
pub(super) const CONDITION: &str = "if while for switch";

pub(super) struct Speller<'a> {
    pub module: &'a Module,
    pub source: SourceTypes<'a>,
}

impl<'a> Speller<'a> {
    /// The name or operator that it came from. `None` for one that the source does not write, such as a conversion.
    pub fn spell(&self, instruction: &Instruction) -> Option<&'a str> {
        let function = &self.module.functions[instruction.function];
        let result = instruction.result.map_or("", |register| &function.registers[register].name);
        Some(match instruction.operation {
            _ if result.starts_with("tobool") => return None,
            _ if result.starts_with("lnot") => "!",
            Operation::Binary { op, .. } => binary(op),
            Operation::FloatNegate { .. } => "-",
            Operation::Compare { predicate, .. } => comparison(predicate),
            Operation::FloatCompare { predicate, .. } => float_comparison(predicate)?,
            Operation::Load { pointer, .. } => self.variable(instruction.function, pointer)?,
            Operation::Store { .. } => "=",
            Operation::GetElementPtr { .. } if result.starts_with("add.ptr") => "+",
            Operation::GetElementPtr { element, ref indices, .. }
                if indices.len() == 2 && matches!(self.module.types[element], Type::Struct { .. }) =>
            {
                // Clang names it after the field, with a number if that name is taken.
                result.trim_end_matches(|letter: char| letter.is_ascii_digit())
            }
            // A string has no name.
            Operation::GetElementPtr { base: base @ Operand::Constant(_), .. } => {
                self.variable(instruction.function, base).unwrap_or("[")
            }
            Operation::GetElementPtr { base, .. } => self.variable(instruction.function, base)?,
            Operation::Call(ref call) => &self.module.functions[self.module.direct_callee(call.callee)?].name,
            Operation::Select { .. } => "?",
            Operation::Phi(_) if result.starts_with("cond") => "?",
            Operation::Branch { then, otherwise, .. } => {
                let leads_to = |name| [then, otherwise].iter().any(|&it| function.blocks[it].name.starts_with(name));
                match () {
                    () if leads_to("land.rhs") || leads_to("land.lhs") => "&&",
                    () if leads_to("lor.rhs") || leads_to("lor.lhs") => "||",
                    () if leads_to("cond.true") => "?",
                    () => CONDITION,
                }
            }
            _ => return None,
        })
    }

    /// The variable that an operand is the address of, or of a part of.
    pub fn variable(&self, function: FunctionId, mut operand: Operand) -> Option<&'a str> {
        while let Operand::Constant(constant) = operand
            && let ConstantKind::Expression(operation) = &self.module.constants[constant].kind
        {
            operand = *operation.operands().first()?;
        }
        Some(&self.source.variable_at(function, operand)?.name)
    }
}

fn binary(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        Add | FAdd => "+",
        Sub | FSub => "-",
        Mul | FMul => "*",
        UDiv | SDiv | FDiv => "/",
        URem | SRem | FRem => "%",
        Shl => "<<",
        LShr | AShr => ">>",
        And => "&",
        Or => "|",
        Xor => "^",
    }
}

fn comparison(predicate: Predicate) -> &'static str {
    use Predicate::*;
    match predicate {
        Eq => "==",
        Ne => "!=",
        Ugt | Sgt => ">",
        Uge | Sge => ">=",
        Ult | Slt => "<",
        Ule | Sle => "<=",
    }
}

fn float_comparison(predicate: FloatPredicate) -> Option<&'static str> {
    use FloatPredicate::*;
    Some(match predicate {
        Oeq => "==",
        Une => "!=",
        Ogt => ">",
        Oge => ">=",
        Olt => "<",
        Ole => "<=",
        _ => return None,
    })
}
