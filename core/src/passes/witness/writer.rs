//! Writes LLVM instructions that compute expressions.

use super::expression::{Expression, Form, Scalar};
use super::library_state::STAND_IN;
use super::variables::{Variable, Variables};
use crate::ir::{CastOp, FunctionId, GlobalId, RegisterId};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Write};

/// The values of variables in some iteration. One that is missing has the value that it holds now.
pub(super) type Values = BTreeMap<Variable, String>;

pub(super) struct Writer<'a> {
    pub variables: &'a Variables<'a>,
    pub function: FunctionId,
    /// Begins every new name.
    pub prefix: String,
    pub text: String,
    count: usize,
}

impl Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Pointer => f.write_str("ptr"),
        }
    }
}

/// A name as LLVM text spells it.
pub(super) fn spell(sigil: char, name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-$._".contains(&byte);
    let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
    if !name.is_empty() && (is_number || name.bytes().all(is_plain) && !name.as_bytes()[0].is_ascii_digit()) {
        return format!("{sigil}{name}");
    }
    let escaped =
        name.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("\\{byte:02X}") });
    format!("{sigil}\"{}\"", escaped.collect::<String>())
}

impl<'a> Writer<'a> {
    pub fn new(variables: &'a Variables<'a>, function: FunctionId, prefix: String) -> Self {
        Self { variables, function, prefix, text: String::new(), count: 0 }
    }

    pub fn name(&self, name: &str) -> String {
        format!("%{}.{name}", self.prefix)
    }

    pub fn block(&mut self, name: &str, comment: &str) {
        let _ = writeln!(self.text, "{}.{name}: ; {comment}", self.prefix);
    }

    pub fn line(&mut self, instruction: impl Display) {
        let _ = writeln!(self.text, "  {instruction}");
    }

    pub fn named(&mut self, name: &str, instruction: impl Display) -> String {
        let name = self.name(name);
        self.line(format_args!("{name} = {instruction}"));
        name
    }

    pub fn value(&mut self, instruction: impl Display) -> String {
        self.count += 1;
        self.named(&self.count.to_string(), instruction)
    }

    pub fn assume(&mut self, condition: &str) {
        self.line(format_args!("call void @witness-assume(i1 {condition})"));
    }

    /// `extension` applies if the new width is greater.
    pub fn resize(&mut self, value: &str, from: u32, extension: CastOp, to: u32) -> String {
        match from.cmp(&to) {
            std::cmp::Ordering::Equal => value.into(),
            std::cmp::Ordering::Less => self.value(format_args!("{extension} i{from} {value} to i{to}")),
            std::cmp::Ordering::Greater => self.value(format_args!("trunc i{from} {value} to i{to}")),
        }
    }

    pub fn times(&mut self, value: &str, width: u32, factor: i64) -> String {
        if factor == 1 { value.into() } else { self.value(format_args!("mul i{width} {value}, {factor}")) }
    }

    pub fn register(&self, register: RegisterId) -> String {
        spell('%', &self.variables.module.functions[self.function].registers[register].name)
    }

    fn global(&self, global: GlobalId) -> String {
        let global = &self.variables.module.globals[global];
        spell('@', &format!("{}{}", if global.library { STAND_IN } else { "" }, global.name))
    }

    fn address(&self, variable: Variable) -> String {
        match variable {
            Variable::Local(local) => self.register(local),
            Variable::Global(global) => self.global(global),
        }
    }

    pub fn type_of(&self, variable: Variable) -> String {
        self.variables.module.types.spell(self.variables.type_of(self.function, variable))
    }

    pub fn load(&mut self, variable: Variable) -> String {
        self.value(format!("load {}, ptr {}", self.type_of(variable), self.address(variable)))
    }

    pub fn store(&mut self, variable: Variable, value: &str) {
        self.line(format!("store {} {value}, ptr {}", self.type_of(variable), self.address(variable)));
    }

    pub fn compute(&mut self, expression: &Expression, values: &Values) -> String {
        let parts: Vec<String> = expression.parts().iter().map(|part| self.compute(part, values)).collect();
        let last_type = expression.parts().last().map_or(expression.ty, |part| part.ty);
        let listed = parts.join(", ");
        match expression.form {
            Form::Number(_) if expression.ty == Scalar::Pointer => "null".into(),
            Form::Number(value) => value.to_string(),
            Form::Register(register) => self.register(register),
            Form::Global(global) => self.global(global),
            Form::Variable(variable) => values.get(&variable).cloned().unwrap_or_else(|| self.load(variable)),
            Form::Binary(op, _) => self.value(format_args!("{op} {last_type} {listed}")),
            Form::Compare(predicate, _) => self.value(format_args!("icmp {predicate} {last_type} {listed}")),
            Form::Cast(op, _) => self.value(format_args!("{op} {last_type} {listed} to {}", expression.ty)),
            Form::Advance(_) => {
                self.value(format_args!("getelementptr i8, ptr {}, {last_type} {}", parts[0], parts[1]))
            }
        }
    }
}
