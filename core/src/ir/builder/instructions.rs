//! One method for each instruction that can be added. None has flags, so arithmetic wraps and gives no poison.

use super::Builder;
use crate::ir::{Attributes, BinaryOp, BlockId, Call, CastOp, ConstantKind, Flags, FunctionId, Operand, Operation};
use crate::ir::{Predicate, Type, TypeId};
use std::cmp::Ordering;

impl Builder<'_> {
    fn value(&mut self, operation: Operation, ty: TypeId) -> Operand {
        self.add(operation, ty).expect("no value is void")
    }

    fn effect(&mut self, operation: Operation) {
        let void = self.intern(Type::Void);
        self.add(operation, void);
    }

    fn require(&self, value: Operand, ty: Type) {
        assert!(self.module.types[self.type_of(value)] == ty, "an operand has the wrong type");
    }

    fn common_type(&self, left: Operand, right: Operand) -> TypeId {
        assert!(self.type_of(left) == self.type_of(right), "two operands differ in type");
        self.type_of(left)
    }

    /// Of integers.
    pub fn binary(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Operand {
        self.require(right, Type::Int(self.width_of(left)));
        self.value(Operation::Binary { op, flags: Flags::default(), left, right }, self.type_of(left))
    }

    /// Of integers or pointers.
    pub fn compare(&mut self, predicate: Predicate, left: Operand, right: Operand) -> Operand {
        self.common_type(left, right);
        let ty = self.intern(Type::Int(1));
        self.value(Operation::Compare { predicate, flags: Flags::default(), left, right }, ty)
    }

    /// An integer at another width. `extension` applies if that is greater.
    pub fn resize(&mut self, value: Operand, extension: CastOp, width: u32) -> Operand {
        let op = match self.width_of(value).cmp(&width) {
            Ordering::Equal => return value,
            Ordering::Greater => CastOp::Trunc,
            Ordering::Less => extension,
        };
        assert!(op == CastOp::Trunc || matches!(extension, CastOp::ZExt | CastOp::SExt));
        let ty = self.intern(Type::Int(width));
        self.value(Operation::Cast { op, flags: Flags::default(), value }, ty)
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        self.require(condition, Type::Int(1));
        self.value(Operation::Select { condition, then, otherwise }, self.common_type(then, otherwise))
    }

    /// Of a struct.
    pub fn member(&mut self, aggregate: Operand, index: u32) -> Operand {
        let (ty, _) = self.module.types.member(self.type_of(aggregate), index.into());
        self.value(Operation::ExtractValue { aggregate, path: vec![index] }, ty)
    }

    pub fn phi(&mut self, incoming: &[(Operand, BlockId)]) -> Operand {
        let first = incoming[0].0;
        incoming.iter().for_each(|&(value, _)| _ = self.common_type(first, value));
        self.value(Operation::Phi(incoming.into()), self.type_of(first))
    }

    /// Moves a pointer by a signed number of bytes.
    pub fn advance(&mut self, base: Operand, bytes: Operand) -> Operand {
        self.require(base, Type::Pointer);
        self.width_of(bytes);
        let (flags, element) = (Flags::default(), self.intern(Type::Int(8)));
        self.value(Operation::GetElementPtr { flags, element, base, indices: vec![bytes] }, self.type_of(base))
    }

    /// The pointer as one of this type, which takes a cast only if the module's pointers are typed.
    pub fn cast_pointer(&mut self, value: Operand, ty: TypeId) -> Operand {
        self.require(value, Type::Pointer);
        let cast = Operation::Cast { op: CastOp::Bitcast, flags: Flags::default(), value };
        match value {
            _ if self.type_of(value) == ty => value,
            Operand::Register(_) => self.value(cast, ty),
            Operand::Constant(_) => self.constant_of(ty, ConstantKind::Expression(Box::new(cast))),
        }
    }

    pub fn alloca(&mut self, element: TypeId) -> Operand {
        let (alignment, ty) = (self.module.types.alignment(element), self.pointer_to(element));
        self.value(Operation::Alloca { element, count: None, alignment }, ty)
    }

    pub fn load(&mut self, ty: TypeId, pointer: Operand) -> Operand {
        self.require(pointer, Type::Pointer);
        self.value(Operation::Load { pointer, volatile: false, promises: None }, ty)
    }

    pub fn store(&mut self, value: Operand, pointer: Operand) {
        self.require(pointer, Type::Pointer);
        self.effect(Operation::Store { value, pointer, volatile: false });
    }

    fn takes(&self, function: FunctionId, arguments: &[Operand]) -> bool {
        let callee = &self.module.functions[function];
        let parameters = callee.registers[..callee.parameters.len()].iter().map(|it| it.ty);
        parameters.eq(arguments.iter().map(|&argument| self.type_of(argument)))
    }

    /// Gives the result, if the function has one.
    pub fn call(&mut self, function: FunctionId, arguments: &[Operand]) -> Option<Operand> {
        assert!(self.takes(function, arguments), "the arguments do not suit the function");
        let result = self.module.functions[function].result;
        let call = Call {
            callee: self.constant(Type::Pointer, ConstantKind::Function(function)),
            arguments: arguments.iter().map(|&argument| (argument, Attributes::default())).collect(),
            result_attributes: Attributes::default(),
        };
        self.add(Operation::Call(Box::new(call)), result)
    }

    /// Calls a function with no body, whose types are those of the call. For other types its name gains a number.
    pub fn call_named(&mut self, name: &str, result: Option<TypeId>, arguments: &[Operand]) -> Option<Operand> {
        let parameters = Vec::from_iter(arguments.iter().map(|&argument| self.type_of(argument)));
        let result = result.unwrap_or_else(|| self.intern(Type::Void));
        let (mut function, mut count) = (self.declare(name, result, &parameters), 1);
        while !self.takes(function, arguments) || self.module.functions[function].result != result {
            count += 1;
            function = self.declare(&format!("{name}.{count}"), result, &parameters);
        }
        self.call(function, arguments)
    }

    pub fn jump(&mut self, target: BlockId) {
        self.effect(Operation::Jump(target));
    }

    pub fn branch(&mut self, condition: Operand, then: BlockId, otherwise: BlockId) {
        self.require(condition, Type::Int(1));
        self.effect(Operation::Branch { condition, then, otherwise });
    }

    pub fn give_back(&mut self, value: Operand) {
        assert!(self.type_of(value) == self.module.functions[self.function].result, "the result has the wrong type");
        self.effect(Operation::Return(Some(value)));
    }

    /// Returns zero, or nothing, for a caller that will not look.
    pub fn leave(&mut self) {
        let result = self.module.functions[self.function].result;
        let value = (self.module.types[result] != Type::Void).then(|| self.zero(result));
        self.effect(Operation::Return(value));
    }

    pub fn unreachable(&mut self) {
        self.effect(Operation::Unreachable);
    }
}
