//! What LLVM's intrinsics mean.

use super::meaning::Meaning;
use super::target::{ArgumentList, Target};
use super::{Arithmetic, Builtin, FloatIntrinsic, IntegerIntrinsic, Reduction};
use crate::options::CheckKind;

/// `name` is what follows `llvm.`, type suffixes included.
pub(super) fn meaning(name: &str, target: &Target) -> Meaning {
    let words: Vec<&str> = name.split('.').collect();
    let model = match (&words[..], target.argument_list) {
        (["ubsantrap"], _) => return Meaning::SanitizerTrap,
        (["fmuladd", ..], _) if target.fuses => {
            return Meaning::unsupported(
                "`fmuladd`, which this machine may round once; compile with -ffp-contract=off".into(),
            );
        }
        (["assume"], _) => "llvm.assume",
        (["objectsize", ..], _) => "llvm.objectsize",
        (["ptrmask", ..], _) if !name.contains(".v") => "llvm.ptrmask",
        (["load", "relative", ..], _) => "llvm.load.relative",
        (["va_start", ..], Some(ArgumentList::SystemV)) => "va_start-registers",
        (["va_copy", ..], Some(ArgumentList::SystemV)) => "va_copy-registers",
        (["va_start", ..], Some(ArgumentList::Pointer)) => "va_start-pointer",
        (["va_copy", ..], Some(ArgumentList::Pointer)) => "va_copy-pointer",
        (["va_start" | "va_copy", ..], None) => {
            return Meaning::unsupported("variadic arguments on this target".into());
        }
        _ => {
            return builtin(name).map_or_else(|| Meaning::Expanded(name.into()), Meaning::Builtin);
        }
    };
    Meaning::Model(model.into())
}

pub(super) fn builtin(name: &str) -> Option<Builtin> {
    let words: Vec<&str> = name.split('.').collect();
    Some(match words[..] {
        ["memcpy", ..] => Builtin::Copy { may_overlap: false },
        ["memmove", ..] => Builtin::Copy { may_overlap: true },
        ["memset", ..] => Builtin::Set,
        ["lifetime", "start", ..] => Builtin::LifetimeStart,
        ["lifetime", "end", ..] => Builtin::LifetimeEnd,
        ["invariant", "start", ..] => Builtin::InvariantStart,
        ["invariant", "end", ..] => Builtin::InvariantEnd,
        ["stacksave", ..] => Builtin::StackSave,
        ["stackrestore", ..] => Builtin::StackRestore,
        ["trap" | "debugtrap"] => Builtin::Fail(CheckKind::Assertion),
        ["expect" | "annotation", ..]
        | ["threadlocal", "address", ..]
        | ["launder" | "strip", "invariant", "group", ..]
        | ["ptr", "annotation", ..]
        | ["ssa", "copy", ..]
        | ["arithmetic", "fence", ..] => Builtin::Identity,
        ["va_end" | "dbg" | "donothing" | "sideeffect" | "prefetch" | "pseudoprobe" | "pcmarker", ..]
        | ["codeview", "annotation"]
        | ["reloc", "none"]
        | ["var", "annotation", ..]
        | ["fake", "use"]
        | ["experimental", "noalias", "scope", "decl"] => Builtin::Nothing,
        ["readcyclecounter" | "readsteadycounter"] => Builtin::Input { assumed: false },
        ["vector", "reduce", operation, ..] | ["experimental", "vector", "reduce", operation, ..] => {
            Builtin::Reduce(reduction(operation)?)
        }
        _ => return integer(&words).map(Builtin::Integer).or_else(|| float(&words).map(Builtin::Float)),
    })
}

fn integer(words: &[&str]) -> Option<IntegerIntrinsic> {
    use IntegerIntrinsic::*;
    let signed = words[0].starts_with('s');
    let arithmetic = match words[0] {
        "sadd" | "uadd" => Some(Arithmetic::Add),
        "ssub" | "usub" => Some(Arithmetic::Sub),
        "smul" | "umul" => Some(Arithmetic::Mul),
        _ => None,
    };
    Some(match (words, arithmetic) {
        ([_, "with", "overflow", ..], Some(op)) => WithOverflow { op, signed },
        ([_, "sat", ..], Some(op @ (Arithmetic::Add | Arithmetic::Sub))) => Saturating { op, signed },
        (["sshl" | "ushl", "sat", ..], _) => SaturatingShift { signed },
        _ => match words[0] {
            "smin" | "umin" => Min { signed },
            "smax" | "umax" => Max { signed },
            "scmp" | "ucmp" => ThreeWay { signed },
            "abs" => Abs,
            "ctpop" => CountOnes,
            "ctlz" => LeadingZeros,
            "cttz" => TrailingZeros,
            "bswap" => ByteSwap,
            "bitreverse" => BitReverse,
            "fshl" => FunnelLeft,
            "fshr" => FunnelRight,
            _ => return None,
        },
    })
}

fn float(words: &[&str]) -> Option<FloatIntrinsic> {
    Some(match *words {
        ["minnum", ..] => FloatIntrinsic::Min,
        ["maxnum", ..] => FloatIntrinsic::Max,
        ["fmuladd", ..] => FloatIntrinsic::MulAdd,
        ["fma", ..] => FloatIntrinsic::FusedMulAdd,
        ["is", "fpclass", ..] => FloatIntrinsic::IsClass,
        [name @ ("fptosi" | "fptoui"), "sat", ..] => FloatIntrinsic::SaturatingToInteger { signed: name == "fptosi" },
        _ => return exact_operation(words[0]),
    })
}

/// By its name in math.h, for `double`.
pub(super) fn exact_operation(name: &str) -> Option<FloatIntrinsic> {
    use FloatIntrinsic::*;
    Some(match name {
        "fabs" => Abs,
        "copysign" => CopySign,
        "sqrt" => Sqrt,
        "floor" => Floor,
        "ceil" => Ceil,
        "trunc" => Trunc,
        "round" => Round,
        "roundeven" | "rint" | "nearbyint" => RoundEven,
        "fmin" => Min,
        "fmax" => Max,
        _ => return None,
    })
}

fn reduction(name: &str) -> Option<Reduction> {
    Some(match name {
        "add" => Reduction::Add,
        "mul" => Reduction::Mul,
        "and" => Reduction::And,
        "or" => Reduction::Or,
        "xor" => Reduction::Xor,
        "smin" | "umin" => Reduction::Min { signed: name == "smin" },
        "smax" | "umax" => Reduction::Max { signed: name == "smax" },
        _ => return None,
    })
}
