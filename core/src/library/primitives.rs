//! The builtin that each declaration in the model files stands for.

use super::threads;
use super::{Builtin, Mishap, Transcendental, intrinsics};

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
        "unsupported.rounding" => {
            unsupported("a rounding mode other than to nearest, for more than sums and conversions")
        }
        "unsupported.base" => unsupported("a base that is not 0 or from 2 to 36"),
        "unsupported.prefix" => unsupported("`0x` with no digit after it, on which the libraries disagree"),
        "unsupported.mode" => unsupported("a file that is opened for both reading and writing"),
        "unsupported.underflow" => unsupported("`errno` after an underflow, on which the libraries disagree"),
        "unsupported.throw" => unsupported("exceptions (`new` throws, and the program may catch that)"),
        "unsupported.range" => {
            unsupported("a quantifier over more than 1,024 values; begin it with a range, as in `0 <= i && i < 10 ==>`")
        }
        "unsupported.threads" => unsupported("more than 256 threads"),
        "unsupported.waiters" => {
            unsupported("a condition variable, barrier or read-write lock in a thread after the 32nd")
        }
        "unsupported.readers" => unsupported("a thread that holds a lock for reading more than 15 times"),
        "unsupported.keys" => unsupported("more than 16 keys"),
        "unsupported.relock" => {
            unsupported("a thread that locks its own mutex again, which is undefined, while `deadlock` is off")
        }
        "unsupported.unlock" => {
            unsupported("a thread that unlocks what it does not hold, which is undefined, while `thread-misuse` is off")
        }
        "unsupported.leaving" => unsupported("`pthread_exit` in the main thread, with functions to run at exit"),
        "unsupported.statics" => unsupported("a static local with a constructor, in a program with threads"),
        _ if let Some(primitive) = symbol.strip_prefix("thread.").and_then(threads::primitive) => primitive,
        _ if let Some(Ok(query)) = symbol.strip_prefix("object.").map(str::parse) => Builtin::Object(query),
        _ if let Some(function) = Transcendental::of_estimate(symbol) => Builtin::Estimate(function),
        _ if let Some(fault) = Builtin::fault(symbol) => fault,
        _ if symbol.ends_with("-input") => Builtin::Input { assumed: false },
        _ => symbol.strip_prefix("llvm.").and_then(intrinsics::builtin).unwrap_or_else(|| unsupported(symbol)),
    }
}
