//! Joins a call to a model: converts between the types that each has, and leaves open what C leaves open.

use super::accepts::literal;
use super::catalogue::Signature;
use super::linker::Linker;
use super::uses::Use;
use crate::ir::{Call, InstructionId};

impl Linker<'_> {
    /// The symbol to call instead.
    pub(super) fn adapt_call(&mut self, id: InstructionId, call: &Call, model: &str) -> String {
        let (module, usage) = (self.module, self.use_of_result(id));
        let instruction = &module.instructions[id];
        let wanted = self.catalogue.signature(model);
        let arguments = call.arguments.iter().take(wanted.parameters.len());
        let spell = |value| module.types.spell(module.type_of(instruction.function, value));
        let given = Signature {
            result: module.types.spell(instruction.ty),
            parameters: arguments.clone().map(|&(value, _)| spell(value)).collect(),
        };
        let widenings: Vec<Widening> = arguments
            .map(|(value, attributes)| match () {
                () if literal(module, *value) == Some(0) => Widening::OfZero,
                // Every other wide parameter is a size.
                () if attributes.signext || model.ends_with("abs") && !attributes.zeroext => Widening::Signed,
                () => Widening::Unsigned,
            })
            .collect();
        self.adapter(model, &given, &widenings, usage).unwrap_or_else(|| self.misdeclared(model))
    }

    /// The symbol that a pointer to the function leads to.
    pub(super) fn adapt_pointer(&mut self, model: &str) -> String {
        let signature = self.catalogue.signature(model);
        let widenings = vec![Widening::Unsigned; signature.parameters.len()];
        self.adapter(model, &signature, &widenings, Use::Value).unwrap_or_else(|| self.misdeclared(model))
    }

    fn adapter(&mut self, model: &str, given: &Signature, widenings: &[Widening], usage: Use) -> Option<String> {
        let wanted = self.catalogue.signature(model);
        let opener = unspecified_result(model, usage);
        if *given == wanted && opener.is_none() {
            return Some(model.into());
        }
        if given.parameters.len() < wanted.parameters.len() {
            return None;
        }

        let (mut parameters, mut arguments, mut body) = (Vec::new(), Vec::new(), String::new());
        for (index, (from, to)) in given.parameters.iter().zip(&wanted.parameters).enumerate() {
            parameters.push(format!("{from} %given{index}"));
            arguments.push(format!("{to} %argument{index}"));
            let cast = self.cast(from, to, widenings[index])?;
            body += &format!("  %argument{index} = {cast} {from} %given{index} to {to}\n");
        }
        let call = format!("call {} @{model}({})", wanted.result, arguments.join(", "));
        let (from, to) = (&wanted.result, &given.result);
        body += &match opener {
            _ if to == "void" => format!("  {call}\n  ret void"),
            _ if usage == Use::None => format!("  {call}\n  ret {to} zeroinitializer"),
            _ => {
                let value = match opener {
                    Some(opener) => format!("%sign = {call}\n  %value = call $int @{opener}($int %sign)"),
                    None => format!("%value = {call}"),
                };
                let cast = self.cast(from, to, Widening::Signed)?;
                format!("  {value}\n  %result = {cast} {from} %value to {to}\n  ret {to} %result")
            }
        };
        Some(self.generate(model, format!("define {to} @?({}) {{\n{body}\n}}", parameters.join(", "))))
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

/// The function that turns a model's result into any that C allows, if the program could tell the difference.
fn unspecified_result(model: &str, usage: Use) -> Option<&'static str> {
    let only_sign_is_specified = model.ends_with("cmp") || model.starts_with("is") || model.starts_with("__signbit");
    match model {
        "puts" | "fputs" if usage != Use::None => Some("unspecified.count"),
        _ if only_sign_is_specified && usage == Use::Value => Some("unspecified.magnitude"),
        _ => None,
    }
}
