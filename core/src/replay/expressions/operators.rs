//! C's spelling of the IR's operators and types.

use crate::ir::{BinaryOp, FloatPredicate, Module, Predicate, Type, TypeId};

/// Its symbol and precedence, and whether it is signed.
pub(super) fn operator(op: BinaryOp) -> (&'static str, u8, Option<bool>) {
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

pub(super) fn comparison(predicate: Predicate) -> (&'static str, u8, Option<bool>) {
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
pub(super) fn ordered(predicate: FloatPredicate) -> Option<Predicate> {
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

pub(super) fn type_name(module: &Module, ty: TypeId, signed: Option<bool>) -> Option<String> {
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
