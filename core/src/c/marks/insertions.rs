//! The few things that the marks add to a module, in terms of the builder.

use super::source::Position;
use crate::ir::*;
use crate::options::CheckKind;

/// Goes before the name of an intrinsic while an optimiser runs, which would take a marker as leave to drop the access
/// that breaks it.
pub(super) const DISGUISE: &str = "unspool.";

pub(super) enum Marker {
    LifetimeStart,
    LifetimeEnd,
    InvariantStart,
    InvariantEnd,
}

/// The address of an `i1`.
#[derive(Clone, Copy)]
pub(super) struct Flag(Operand);

pub(super) struct Insertions<'a> {
    module: &'a Module,
    will_be_optimised: bool,
    /// Once something has been asked for.
    builder: Option<Builder<'a>>,
    count: usize,
}

impl<'a> Insertions<'a> {
    pub fn new(module: &'a Module, will_be_optimised: bool) -> Self {
        Self { module, will_be_optimised, builder: None, count: 0 }
    }

    /// `None` if nothing was asked for.
    pub fn finish(self) -> Option<Module> {
        self.builder.map(|builder| builder.finish().0)
    }

    fn builder(&mut self) -> &mut Builder<'a> {
        self.builder.get_or_insert_with(|| Builder::new(self.module))
    }

    /// What is added next has this instruction's location. It goes after any phis, and before any declaration of a
    /// variable.
    fn before(&mut self, id: InstructionId) -> &mut Builder<'a> {
        let (instructions, builder) = (&self.module.instructions, self.builder());
        let phis = instructions[id.index()..].iter().take_while(|it| matches!(it.operation, Operation::Phi(_))).count();
        builder.work_in(instructions[id].function, String::new());
        builder.insert_before(InstructionId::new(id.index() + phis));
        builder.locate(instructions[id].location);
        builder
    }

    pub fn marker(&mut self, before: InstructionId, marker: Marker, local: RegisterId, ty: TypeId) {
        let (size, disguise) =
            (self.module.types.allocation_size(ty), if self.will_be_optimised { DISGUISE } else { "" });
        let builder = self.before(before);
        let (void, token) =
            (builder.intern(Type::Void), builder.intern(Type::Struct { fields: Vec::new(), packed: false }));
        let (token, size) = (builder.pointer_to(token), builder.integer(64, size.into()));
        let (name, result, started) = match marker {
            Marker::LifetimeStart => ("lifetime.start", void, None),
            Marker::LifetimeEnd => ("lifetime.end", void, None),
            Marker::InvariantStart => ("invariant.start", token, None),
            Marker::InvariantEnd => ("invariant.end", void, Some(builder.zero(token))),
        };
        let address = self.as_bytes(Operand::Register(local));
        if address != Operand::Register(local) {
            self.name("bytes", address);
        }
        let arguments = Vec::from_iter(started.into_iter().chain([size, address]));
        if let Some(token) = self.call(&format!("{disguise}llvm.{name}"), result, &arguments) {
            self.name("constant", token);
        }
    }

    pub fn zero_extend_result(&mut self, function: FunctionId) {
        self.builder().zero_extend_result(function);
    }

    pub fn fail(&mut self, before: InstructionId, kind: CheckKind, detail: &str) {
        self.before(before);
        self.fault(kind, detail);
    }

    /// The same, for a fault in a place of the source that has no instruction.
    pub fn fail_at(&mut self, before: InstructionId, kind: CheckKind, detail: &str, file: &str, at: Position) {
        let builder = self.before(before);
        if let location @ Some(_) = builder.location_in(file, at) {
            builder.locate(location);
            self.fault(kind, detail);
        }
    }

    pub fn fail_if(&mut self, before: InstructionId, condition: Operand, kind: CheckKind, detail: &str) {
        self.branch(before, before, condition, kind, detail);
    }

    /// Blames the instruction if it leaves the flag set.
    pub fn fail_after(&mut self, id: InstructionId, flag: Flag, kind: CheckKind, detail: &str) {
        let next = InstructionId(id.0 + 1);
        let is_set = self.load(next, flag);
        self.branch(next, id, is_set, kind, detail);
    }

    fn branch(
        &mut self,
        before: InstructionId,
        blamed: InstructionId,
        condition: Operand,
        kind: CheckKind,
        detail: &str,
    ) {
        let (failed, passed, place) =
            (self.fresh("fault"), self.fresh("no.fault"), self.module.instructions[blamed].location);
        let builder = self.before(before);
        let (failed, passed) = (builder.label(&failed, "the fault"), builder.label(&passed, "after the test"));
        builder.branch(condition, failed, passed);
        builder.begin(failed);
        builder.locate(place);
        self.fault(kind, detail);
        let builder = self.before(before);
        builder.jump(passed);
        builder.begin(passed);
    }

    /// Jumps to a block with no phis, unless the condition has that value.
    pub fn skip_unless(&mut self, before: InstructionId, condition: Operand, value: bool, to: BlockId) {
        let (name, builder) = (self.fresh("chosen"), self.before(before));
        let rest = builder.label(&name, "the arm is chosen");
        let (then, otherwise) = if value { (rest, to) } else { (to, rest) };
        builder.branch(condition, then, otherwise);
        builder.begin(rest);
    }

    /// Only for an instruction with no result.
    pub fn remove(&mut self, id: InstructionId) {
        self.builder().remove(id);
    }

    /// Compares with zero if there is no right operand.
    pub fn compare(
        &mut self,
        before: InstructionId,
        predicate: Predicate,
        left: Operand,
        right: Option<Operand>,
    ) -> Operand {
        let builder = self.before(before);
        let right = right.unwrap_or_else(|| builder.zero(builder.type_of(left)));
        let result = builder.compare(predicate, left, right);
        self.name("outside", result)
    }

    pub fn global_flag(&mut self, name: &str) -> Flag {
        let builder = self.builder();
        let lowered = builder.truth(false);
        let flag = builder.variable(name, lowered, false);
        Flag(builder.address_of(flag))
    }

    pub fn local_flag(&mut self, before: InstructionId, name: &str) -> Flag {
        let builder = self.before(before);
        let bit = builder.intern(Type::Int(1));
        let flag = builder.alloca(bit);
        Flag(self.name(name, flag))
    }

    fn load(&mut self, before: InstructionId, flag: Flag) -> Operand {
        let builder = self.before(before);
        let bit = builder.intern(Type::Int(1));
        let value = builder.load(bit, flag.0);
        self.name("flag", value)
    }

    pub fn store(&mut self, before: InstructionId, flag: Flag, value: bool) {
        let builder = self.before(before);
        let value = builder.truth(value);
        builder.store(value, flag.0);
    }

    pub fn copy(&mut self, before: InstructionId, to: Flag, from: Flag) {
        let value = self.load(before, from);
        self.builder().store(value, to.0);
    }

    fn fault(&mut self, kind: CheckKind, detail: &str) {
        let (name, builder) = (self.fresh(".fault"), self.builder());
        let (void, text) = (builder.intern(Type::Void), builder.string(detail));
        let text = builder.variable(&name, text, true);
        let text = builder.address_of(text);
        let text = self.as_bytes(text);
        self.call(&format!("unspool.fault.{kind}"), void, &[text]);
    }

    fn call(&mut self, name: &str, result: TypeId, arguments: &[Operand]) -> Option<Operand> {
        let builder = self.builder();
        let parameters = Vec::from_iter(arguments.iter().map(|&argument| builder.type_of(argument)));
        let function = builder.declare(name, result, &parameters);
        builder.keep_calls_apart(function);
        builder.call(function, arguments)
    }

    fn as_bytes(&mut self, pointer: Operand) -> Operand {
        let builder = self.builder();
        let byte = builder.intern(Type::Int(8));
        let ty = builder.pointer_to(byte);
        builder.cast_pointer(pointer, ty)
    }

    fn name(&mut self, stem: &str, value: Operand) -> Operand {
        let name = self.fresh(stem);
        self.builder().named(&name, value)
    }

    /// No variable of C has a dot in its name.
    fn fresh(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("{stem}.{}", self.count)
    }
}
