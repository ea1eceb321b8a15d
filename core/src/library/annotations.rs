//! The calls that stand for invariants and contracts, and those that a proof by induction adds.

use super::{Annotation, Builtin, ObjectQuery, ProofCall};
use crate::ir::{FunctionId, Module};

/// Ends the name of the function that checks a contract around a call of the one whose name it continues.
pub(crate) const CONTRACT: &str = ".contract";

/// The first call in the head of a loop that has invariants, and the call that follows them. Both take one number.
pub(crate) const INVARIANTS: [&str; 2] = ["__unspool_invariants", "__unspool_invariants_end"];

/// A name may end in a point and a type or a number.
pub(super) fn builtin(name: &str) -> Option<Builtin> {
    if let Some(name) = name.strip_prefix("proof-") {
        return Some(match name.split('.').next()? {
            "any" => Builtin::Input { assumed: false },
            "havoc" => Builtin::MakeSymbolic,
            "stop" => Builtin::Stop,
            name => Builtin::Proof(name.parse().ok()?),
        });
    }
    Some(match name.strip_prefix("__unspool_")?.split('.').next()? {
        "is_entry" => Builtin::Annotation(Annotation::IsEntry),
        "assigns_begin" => Builtin::Annotation(Annotation::BeginAssigns),
        "assigns" => Builtin::Annotation(Annotation::Assigns),
        "assigns_end" => Builtin::Annotation(Annotation::EndAssigns),
        "instance" => Builtin::Proof(ProofCall::Instance),
        "decided" => Builtin::Proof(ProofCall::Decided),
        "clause_end" | "invariants" | "invariants_end" | "contract_call" | "instantiates" => Builtin::Nothing,
        "assume" => Builtin::Assume,
        "havoc" => Builtin::MakeSymbolic,
        "allocate" => Builtin::Allocate,
        "is_fresh" => Builtin::Object(ObjectQuery::Readable),
        "same" => Builtin::Object(ObjectQuery::Same),
        "offset" => Builtin::Object(ObjectQuery::Offset),
        "size" => Builtin::Object(ObjectQuery::Size),
        _ => return None,
    })
}

/// The function that checks this one's contract.
pub(crate) fn contract_of(module: &Module, function: FunctionId) -> Option<FunctionId> {
    module.function_named(&format!("{}{CONTRACT}", module.functions[function].name))
}
