//! The builtin that each declaration in the model files stands for.

use super::{Builtin, Mishap, intrinsics};

pub(super) fn builtin(symbol: &str) -> Builtin {
    let unsupported = |construct: &str| Builtin::Unsupported(construct.into());
    match symbol {
        "heap.allocate" => Builtin::Allocate,
        "heap.free" => Builtin::Free,
        "heap.size" => Builtin::BlockSize,
        "address.bits" => Builtin::AddressBits,
        "input.pointer" => Builtin::InputPointer,
        "input.bytes" => Builtin::MakeSymbolic,
        "input.assume" => Builtin::Assume,
        "program.stop" => Builtin::Stop,
        "output.fails" => Builtin::Mishap(Mishap::Output),
        "input.typed" => Builtin::Typed,
        "program.finish" => Builtin::Finish,
        "variadic.arguments" => Builtin::VariadicArguments,
        "unsupported.alignment" => unsupported("an alignment that is not a power of two up to 4096"),
        "unsupported.handlers" => unsupported("more than 32 calls to `atexit`, or one while the program exits"),
        "unsupported.rounding" => unsupported("a rounding mode other than to nearest"),
        _ if let Some(fault) = Builtin::fault(symbol) => fault,
        _ if symbol.ends_with("-input") => Builtin::Input { assumed: false },
        _ => symbol.strip_prefix("llvm.").and_then(intrinsics::builtin).unwrap_or_else(|| unsupported(symbol)),
    }
}
