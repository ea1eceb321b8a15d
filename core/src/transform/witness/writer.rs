//! Adds the instructions that compute expressions, and the calls that the encoder knows the witness index by.

use super::expression::{Expression, Form, Scalar};
use super::variables::{Variable, Variables};
use crate::ir::{BinaryOp, Builder, FunctionId, Operand, Predicate, Type, TypeId};
use std::collections::BTreeMap;

/// The values of variables in some iteration. One that is missing has the value that it holds now.
pub(super) type Values = BTreeMap<Variable, Operand>;

pub(super) struct Writer<'a, 'm> {
    pub variables: &'a Variables<'a>,
    pub function: FunctionId,
    pub build: &'a mut Builder<'m>,
}

/// Calls a builtin with no result. `library::harness` knows it by its name.
fn call(build: &mut Builder, name: &str, arguments: &[Operand]) {
    let parameters: Vec<TypeId> = arguments.iter().map(|&argument| build.type_of(argument)).collect();
    let void = build.intern(Type::Void);
    let builtin = build.declare(name, void, &parameters);
    build.call(builtin, arguments);
}

impl<'a, 'm> Writer<'a, 'm> {
    /// `prefix` begins every new name.
    pub fn new(variables: &'a Variables<'a>, build: &'a mut Builder<'m>, function: FunctionId, prefix: String) -> Self {
        build.work_in(function, prefix);
        Self { variables, function, build }
    }

    pub fn assume(&mut self, condition: Operand) {
        call(self.build, "witness-assume", &[condition]);
    }

    /// From here on, checks count only if the condition holds, as far as this level's witness goes.
    pub fn focus(&mut self, level: usize, condition: Operand) {
        let level = self.build.integer(32, level as i128);
        call(self.build, "witness-focus", &[level, condition]);
    }

    /// Makes the bytes arbitrary, or the whole object unless `is_exact` holds.
    pub fn forget(&mut self, start: Operand, length: Operand, is_exact: Operand) {
        call(self.build, "witness-forget", &[start, length, is_exact]);
    }

    pub fn give_up_on_wrapping(&mut self) {
        call(self.build, "witness-counter-wraps", &[]);
    }

    /// An `i64`, the same wherever it is read.
    pub fn witness(&mut self, level: usize) -> Operand {
        let ty = self.build.intern(Type::Int(64));
        let index = self.build.external_variable(&format!("witness-index.{level}"), ty);
        let address = self.build.address_of(index);
        self.build.load(ty, address)
    }

    pub fn any(&mut self, width: u32) -> Operand {
        let ty = self.build.intern(Type::Int(width));
        let input = self.build.declare(&format!("witness-any.i{width}"), ty, &[]);
        self.build.call(input, &[]).expect("it returns an integer")
    }

    /// Read from forgotten memory, so that if it was a pointer, an access through it is an alarm.
    pub fn forgotten(&mut self, variable: Variable) -> Operand {
        let (types, ty) = (&self.variables.module.types, self.type_of(variable));
        let function = self.build.declare(&format!("witness-forgotten.{}", types.spell(ty)), ty, &[]);
        self.build.define(function, "any value, and no pointer that may be followed", &|build| {
            let cell = build.alloca(ty);
            let (size, is_exact) =
                (build.integer(types.pointer_width(), types.store_size(ty).into()), build.truth(true));
            call(build, "witness-forget", &[cell, size, is_exact]);
            let value = build.load(ty, cell);
            build.give_back(value);
        });
        self.build.call(function, &[]).expect("it returns a scalar")
    }

    pub fn with_number(&mut self, op: BinaryOp, value: Operand, number: i128) -> Operand {
        let number = self.build.integer(self.build.width_of(value), number);
        self.build.binary(op, value, number)
    }

    pub fn compare_with_number(&mut self, predicate: Predicate, value: Operand, number: u64) -> Operand {
        let number = self.build.integer(self.build.width_of(value), number.into());
        self.build.compare(predicate, value, number)
    }

    pub fn times(&mut self, value: Operand, factor: i64) -> Operand {
        if factor == 1 { value } else { self.with_number(BinaryOp::Mul, value, factor.into()) }
    }

    fn address(&mut self, variable: Variable) -> Operand {
        match variable {
            Variable::Local(local) => Operand::Register(local),
            Variable::Global(global) => self.build.address_of(global),
        }
    }

    pub fn type_of(&self, variable: Variable) -> TypeId {
        self.variables.type_of(self.function, variable)
    }

    pub fn load(&mut self, variable: Variable) -> Operand {
        let address = self.address(variable);
        self.build.load(self.type_of(variable), address)
    }

    pub fn store(&mut self, variable: Variable, value: Operand) {
        assert!(self.build.type_of(value) == self.type_of(variable), "a variable is stored whole");
        let address = self.address(variable);
        self.build.store(value, address);
    }

    pub fn compute(&mut self, expression: &Expression, values: &Values) -> Operand {
        let parts: Vec<Operand> = expression.parts().iter().map(|part| self.compute(part, values)).collect();
        match expression.form {
            Form::Number(_) if expression.ty == Scalar::Pointer => self.build.null(),
            Form::Number(value) => self.build.integer(expression.width(), value.into()),
            Form::Register(register) => Operand::Register(register),
            Form::Global(global) => self.build.address_of(global),
            Form::Variable(variable) => values.get(&variable).copied().unwrap_or_else(|| self.load(variable)),
            Form::Binary(op, _) => self.build.binary(op, parts[0], parts[1]),
            Form::Compare(predicate, _) => self.build.compare(predicate, parts[0], parts[1]),
            Form::Cast(op, _) => self.build.resize(parts[0], op, expression.width()),
            Form::Advance(_) => self.build.advance(parts[0], parts[1]),
        }
    }
}
