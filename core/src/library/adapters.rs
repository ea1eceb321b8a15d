//! Joins a call to a model: converts between the types that each has, and adds what depends on the call.

use super::catalogue::Signature;
use super::linker::Linker;
use super::members::{self, Rooms};
use super::target;
use super::uses::{self, Use};
use crate::ir::{Call, InstructionId};

/// What is known of the calls that an adapter serves.
struct Caller {
    types: Signature,
    widenings: Vec<Widening>,
    usage: Use,
    rooms: Rooms,
    /// Whether a compiler would have worked the result out itself.
    folds: bool,
}

impl Linker<'_> {
    /// The symbol to call instead.
    pub(super) fn adapt_call(&mut self, id: InstructionId, call: &Call, model: &str) -> String {
        let (module, usage) = (self.module, self.use_of_result(id));
        let instruction = &module.instructions[id];
        let wanted = self.catalogue.signature(model);
        let arguments = call.arguments.iter().take(wanted.parameters.len());
        let spell = |value| module.types.spell(module.type_of(instruction.function, value));
        let types = Signature {
            result: module.types.spell(instruction.ty),
            parameters: arguments.clone().map(|&(value, _)| spell(value)).collect(),
            watched: false,
        };
        let widenings: Vec<Widening> = arguments
            .map(|(value, attributes)| match () {
                () if module.integer_literal(*value) == Some(0) => Widening::OfZero,
                // Every other wide parameter is a size.
                () if attributes.signext || model.ends_with("abs") && !attributes.zeroext => Widening::Signed,
                () => Widening::Unsigned,
            })
            .collect();
        let is_literal = |(value, _): &(_, _)| uses::constant_bytes(module, *value).is_some();
        let folds = target::is_from_c(module) && call.arguments.iter().take(2).all(is_literal);
        let strings: Vec<usize> = (0..members::strings_of(model)).collect();
        let rooms = self.rooms(id, call, &strings, wanted.parameters.len());
        let caller = Caller { types, widenings, usage, rooms, folds };
        self.adapter(model, &caller).unwrap_or_else(|| self.misdeclared(model))
    }

    /// The symbol that a pointer to the function leads to.
    pub(super) fn adapt_pointer(&mut self, model: &str) -> String {
        let types = Signature { watched: false, ..self.catalogue.signature(model) };
        let widenings = vec![Widening::Unsigned; types.parameters.len()];
        let caller = Caller { types, widenings, usage: Use::Value, rooms: Rooms::default(), folds: false };
        self.adapter(model, &caller).unwrap_or_else(|| self.misdeclared(model))
    }

    /// Whether the program could tell that output has failed.
    pub(super) fn is_watched(&self, usage: Use) -> bool {
        usage != Use::None || self.models.contains("__errno_location") || self.models.contains("ferror")
    }

    fn adapter(&mut self, model: &str, caller: &Caller) -> Option<String> {
        let Caller { types: given, widenings, usage, rooms, .. } = caller;
        let wanted = self.catalogue.signature(model);
        let other_result = other_result(model, caller);
        if *given == wanted && other_result.is_none() && rooms.text.is_empty() {
            return Some(model.into());
        }
        if given.parameters.len() < wanted.parameters.len() {
            return None;
        }

        let (mut parameters, mut arguments, mut body) = (Vec::new(), Vec::new(), rooms.text.clone());
        for (index, (from, to)) in given.parameters.iter().zip(&wanted.parameters).enumerate() {
            parameters.push(format!("{from} %given{index}"));
            arguments.push(format!("{to} %argument{index}"));
            let cast = self.cast(from, to, widenings[index])?;
            body += &format!("  %argument{index} = {cast} {from} %given{index} to {to}\n");
        }
        arguments.extend(wanted.watched.then(|| format!("i1 {}", self.is_watched(*usage))));
        let (from, to, (before, after)) = (&wanted.result, &given.result, rooms.guards(model));
        let assigned = if from == "void" { "" } else { "%value = " };
        body += &format!("{before}  {assigned}call {from} @{model}({})\n{after}", arguments.join(", "));
        body += &match other_result {
            _ if to == "void" => "  ret void".into(),
            _ if *usage == Use::None => format!("  ret {to} zeroinitializer"),
            Some(call) => {
                let cast = self.cast(from, to, Widening::Signed)?;
                format!("  %other = call $int @{call}\n  %result = {cast} {from} %other to {to}\n  ret {to} %result")
            }
            None => {
                let cast = self.cast(from, to, Widening::Signed)?;
                format!("  %result = {cast} {from} %value to {to}\n  ret {to} %result")
            }
        };
        let parameters = parameters.join(", ") + &rooms.parameters;
        Some(self.generate(model, format!("define {to} @?({parameters}) {{\n{body}\n}}")))
    }

    fn cast(&self, from: &str, to: &str, widening: Widening) -> Option<&'static str> {
        let width = |ty: &str| ty.strip_prefix('i')?.parse::<u32>().ok();
        Some(match (width(from), width(to)) {
            _ if from == to => "bitcast",
            (Some(from), Some(to)) if from > to => "trunc",
            (Some(_), Some(_)) if widening == Widening::Signed => "sext",
            (Some(_), Some(_)) => "zext",
            (Some(from), None) if to == "ptr" && (from == self.target.size || widening == Widening::OfZero) => {
                "inttoptr"
            }
            (None, Some(to)) if from == "ptr" && to == self.target.size => "ptrtoint",
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Widening {
    Signed,
    Unsigned,
    /// The argument is a literal 0, which is also a null pointer.
    OfZero,
}

/// A model gives glibc's result. This call gives what else the program may get, if it could tell the difference.
fn other_result(model: &str, caller: &Caller) -> Option<&'static str> {
    let is_test = model.starts_with("is") || model.starts_with("__signbit");
    match (model, caller.usage) {
        (_, Use::None) => None,
        ("puts" | "fputs", _) => Some("libc.capped($int %value, $int 0)"),
        (_, Use::Value) if is_test => Some("libc.capped($int %value, $int 1)"),
        _ if model.ends_with("cmp") && caller.folds => Some("libc.sign($int %value)"),
        _ => None,
    }
}
