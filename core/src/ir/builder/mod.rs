//! Makes a new module from an old one, by adding globals, functions, blocks and instructions and by redirecting jumps.
//!
//! While a module is being built, every id of the old one holds, so facts about that can be used as they are. `finish`
//! numbers blocks and instructions afresh, and gives the way back. Types are checked as instructions are added; that a
//! definition dominates its uses is up to the caller.

mod assembly;
mod instructions;

use super::{Attributes, Block, BlockId, Constant, ConstantId, ConstantKind, Function, FunctionId, Global, GlobalId};
use super::{
    Instruction, InstructionId, Linkage, Module, Operand, Operation, Register, RegisterId, Span, Type, TypeId,
};
use num_bigint::BigInt;

pub(crate) struct Builder<'a> {
    old: &'a Module,
    /// New instructions and blocks wait at the ends of their lists.
    module: Module,
    /// By function.
    drafts: Vec<Draft>,
    /// By old instruction, the new ones that go in front of it.
    inserted: Vec<Vec<InstructionId>>,
    /// By old instruction.
    is_redirected: Vec<bool>,
    function: FunctionId,
    position: Position,
    /// Begins the name of each new block and register.
    prefix: String,
    register_count: usize,
}

#[derive(Default)]
struct Draft {
    /// Old and new blocks, as they are to be listed.
    order: Vec<BlockId>,
    /// By block, what was added at its end.
    appended: Vec<Vec<InstructionId>>,
    /// By block, why it was added.
    purposes: Vec<Option<&'static str>>,
}

#[derive(Clone, Copy)]
enum Position {
    Before(InstructionId),
    EndOf(BlockId),
}

impl<'a> Builder<'a> {
    pub fn new(old: &'a Module) -> Self {
        let draft = |function: &Function| Draft {
            order: (0..function.blocks.len()).map(BlockId::new).collect(),
            appended: vec![Vec::new(); function.blocks.len()],
            purposes: vec![None; function.blocks.len()],
        };
        Self {
            old,
            module: old.clone(),
            drafts: old.functions.iter().map(draft).collect(),
            inserted: vec![Vec::new(); old.instructions.len()],
            is_redirected: vec![false; old.instructions.len()],
            function: FunctionId(0),
            position: Position::EndOf(BlockId(0)),
            prefix: String::new(),
            register_count: 0,
        }
    }

    /// What follows is added to this function, under names such as `prefix.1`.
    pub fn work_in(&mut self, function: FunctionId, prefix: String) {
        (self.function, self.prefix, self.register_count) = (function, prefix, 0);
    }

    /// Instructions go in front of this old one.
    pub fn insert_before(&mut self, id: InstructionId) {
        let instruction = &self.old.instructions[id];
        assert!(instruction.function == self.function && !matches!(instruction.operation, Operation::Phi(_)));
        self.position = Position::Before(id);
    }

    /// Instructions go at the end of this new block.
    pub fn append_to(&mut self, block: BlockId) {
        assert!(self.drafts[self.function.index()].purposes[block.index()].is_some());
        self.position = Position::EndOf(block);
    }

    /// An empty block, to be listed in front of `next`, or else last. Its purpose is printed beside its label.
    pub fn block(&mut self, name: &str, purpose: &'static str, next: Option<BlockId>) -> BlockId {
        let (blocks, draft) =
            (&mut self.module.functions[self.function].blocks, &mut self.drafts[self.function.index()]);
        let (id, start) = (BlockId::new(blocks.len()), next.map_or(0, |next| blocks[next].start));
        blocks.push(Block { name: format!("{}.{name}", self.prefix), range: 0..0, start });
        draft.order.insert(draft.order.iter().position(|&it| Some(it) == next).unwrap_or(draft.order.len()), id);
        draft.appended.push(Vec::new());
        draft.purposes.push(Some(purpose));
        id
    }

    /// Every edge from the old block `from` to the old block `to`, which has no phis, goes to `instead`.
    pub fn redirect(&mut self, from: BlockId, to: BlockId, instead: BlockId) {
        let blocks = &self.old.functions[self.function].blocks;
        assert!(!matches!(self.old.instructions[blocks[to].range.start as usize].operation, Operation::Phi(_)));
        let terminator = blocks[from].terminator();
        let replace = &mut |target: &mut BlockId| *target = if *target == to { instead } else { *target };
        self.module.instructions[terminator].operation.visit_blocks(replace);
        let edges = self.module.functions[self.function].edges.iter_mut();
        edges.filter(|edge| edge.0 == from).for_each(|edge| replace(&mut edge.1));
        self.is_redirected[terminator.index()] = true;
    }

    /// A variable with arbitrary contents. There is one for each name, and it is never one of the old module's.
    pub fn external_variable(&mut self, name: &str, ty: TypeId) -> GlobalId {
        let (first, span) = (self.old.globals.len(), self.current_span());
        let globals = &mut self.module.globals;
        GlobalId::new((first..globals.len()).find(|&index| globals[index].name == name).unwrap_or_else(|| {
            globals.push(Global {
                name: name.into(),
                ty,
                initialiser: None,
                constant: false,
                linkage: Linkage::External,
                thread_local: false,
                alignment: self.module.types.alignment(ty),
                library: false,
                span,
            });
            globals.len() - 1
        }))
    }

    /// A function with no body so far. There is one for each name, and it is never one of the old module's.
    pub fn declare(&mut self, name: &str, result: TypeId, parameters: &[TypeId]) -> FunctionId {
        let (first, span) = (self.old.functions.len(), self.current_span());
        let functions = &mut self.module.functions;
        FunctionId::new((first..functions.len()).find(|&index| functions[index].name == name).unwrap_or_else(|| {
            let register = |(number, &ty): (usize, _)| Register { name: number.to_string(), ty, definition: None };
            functions.push(Function {
                parameters: vec![Attributes::default(); parameters.len()],
                registers: parameters.iter().enumerate().map(register).collect(),
                ..Function::blank(name, result, span)
            });
            self.drafts.push(Draft::default());
            functions.len() - 1
        }))
    }

    /// Has `write` fill the entry block of a function from `declare`, unless it has one, and returns to this position.
    pub fn define(&mut self, function: FunctionId, purpose: &'static str, write: &dyn Fn(&mut Self)) {
        if self.module.functions[function].has_body() {
            return;
        }
        let outer = (self.function, self.position, std::mem::take(&mut self.prefix), self.register_count);
        self.work_in(function, "new".into());
        let entry = self.block("entry", purpose, None);
        self.append_to(entry);
        write(self);
        (self.function, self.position, self.prefix, self.register_count) = outer;
    }

    /// A new symbol has no place in the text, so it is put down to the function that first needed it.
    fn current_span(&self) -> Span {
        self.module.functions[self.function].span
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        self.module.types.intern(ty).expect("a transformation's own types are small")
    }

    pub fn type_of(&self, value: Operand) -> TypeId {
        self.module.type_of(self.function, value)
    }

    /// Of an integer.
    pub fn width_of(&self, value: Operand) -> u32 {
        let Type::Int(width) = self.module.types[self.type_of(value)] else { panic!("an integer is needed") };
        width
    }

    /// The value wraps to the width.
    pub fn integer(&mut self, width: u32, value: i128) -> Operand {
        let bits = BigInt::from(value) & ((BigInt::from(1) << width) - 1u8);
        self.constant(Type::Int(width), ConstantKind::Bits(bits.into_parts().1))
    }

    pub fn truth(&mut self, value: bool) -> Operand {
        self.integer(1, value.into())
    }

    pub fn null(&mut self) -> Operand {
        self.constant(Type::Pointer, ConstantKind::Zero)
    }

    pub fn address_of(&mut self, global: GlobalId) -> Operand {
        self.constant(Type::Pointer, ConstantKind::Global(global))
    }

    fn constant(&mut self, ty: Type, kind: ConstantKind) -> Operand {
        let ty = self.intern(ty);
        self.module.constants.push(Constant { ty, kind });
        Operand::Constant(ConstantId::new(self.module.constants.len() - 1))
    }

    /// Calls a new register `prefix.name`.
    pub fn named(&mut self, name: &str, value: Operand) -> Operand {
        if let Operand::Register(register) = value {
            self.module.functions[self.function].registers[register].name = format!("{}.{name}", self.prefix);
        }
        value
    }

    /// Adds an instruction at the position, and gives its result unless the type is `Void`.
    fn add(&mut self, operation: Operation, ty: TypeId) -> Option<Operand> {
        let (id, span) = (InstructionId::new(self.module.instructions.len()), self.current_span());
        let (block, waiting) = match self.position {
            Position::Before(next) => (self.old.instructions[next].block, &mut self.inserted[next.index()]),
            Position::EndOf(block) => (block, &mut self.drafts[self.function.index()].appended[block.index()]),
        };
        waiting.push(id);
        let body = &mut self.module.functions[self.function];
        body.edges.extend(operation.successors().into_iter().map(|target| (block, target, span)));
        let result = (self.module.types[ty] != Type::Void).then(|| {
            self.register_count += 1;
            let name = format!("{}.{}", self.prefix, self.register_count);
            body.registers.push(Register { name, ty, definition: Some(id) });
            RegisterId::new(body.registers.len() - 1)
        });
        let (function, instrumentation, atomic, location) = (self.function, false, None, None);
        let instruction =
            Instruction { operation, ty, result, function, block, instrumentation, atomic, location, span };
        self.module.instructions.push(instruction);
        result.map(Operand::Register)
    }
}
