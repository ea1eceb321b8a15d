//! Makes a new module from an old one, by adding globals, functions, blocks and instructions, and by changing some.
//!
//! While a module is being built, every id of the old one holds, so facts about that can be used as they are. `finish`
//! numbers blocks and instructions afresh, and gives the way back. Types are checked as instructions are added; that a
//! definition dominates its uses is up to the caller.

mod assembly;
mod changes;
mod copies;
mod instructions;
mod symbols;

use super::{
    Block, BlockId, Constant, ConstantId, ConstantKind, DebugFile, DebugLocation, FastMath, Function, FunctionId,
    GlobalId,
};
use super::{Instruction, InstructionId, LexicalScope, LexicalScopeId, LocationId, Module, Operand, Operation};
use super::{Register, RegisterId, Span, Type, TypeId};
use num_bigint::BigInt;
use rustc_hash::FxHashSet;

pub(crate) struct Builder<'a> {
    old: &'a Module,
    /// New instructions and blocks wait at the ends of their lists.
    module: Module,
    /// By function.
    drafts: Vec<Draft>,
    /// By old instruction, what goes in front of it.
    inserted: Vec<Vec<Addition>>,
    /// By old instruction.
    fates: Vec<Fate>,
    /// The new instructions that were given their location, be it none.
    located: FxHashSet<InstructionId>,
    function: FunctionId,
    position: Position,
    /// From `locate`.
    location: Option<Option<LocationId>>,
    /// Begins the name of each new block and register.
    prefix: String,
    register_count: usize,
}

#[derive(Default)]
struct Draft {
    /// Old and new blocks, as they are to be listed.
    order: Vec<BlockId>,
    /// By block, what was added at its end.
    appended: Vec<Vec<Addition>>,
    /// By block, why it was added.
    purposes: Vec<Option<&'static str>>,
    /// By block.
    is_dissolved: Vec<bool>,
    has_removals: bool,
}

#[derive(Clone, Copy)]
enum Addition {
    Instruction(InstructionId),
    /// A block begins here.
    Label(BlockId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    Changed,
    Removed,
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
            is_dissolved: vec![false; function.blocks.len()],
            has_removals: false,
        };
        Self {
            old,
            module: old.clone(),
            drafts: old.functions.iter().map(draft).collect(),
            inserted: vec![Vec::new(); old.instructions.len()],
            fates: vec![Fate::Kept; old.instructions.len()],
            located: FxHashSet::default(),
            location: None,
            function: FunctionId(0),
            position: Position::EndOf(BlockId(0)),
            prefix: String::new(),
            register_count: 0,
        }
    }

    /// What follows is added to this function, under names such as `prefix.1`. The prefix may be empty.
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

    /// What is added from now on has this location in the source, and not that of what follows it.
    pub fn locate(&mut self, location: Option<LocationId>) {
        self.location = Some(location);
    }

    /// A line and column of some file, as part of this function. `None` if that has no debug info.
    pub fn location_in(&mut self, file: &str, (line, column): (u32, u32)) -> Option<LocationId> {
        let (subprogram, debug) = (self.module.functions[self.function].subprogram?, &mut self.module.debug);
        // A scope is listed after its parent.
        let parent = debug.scopes.iter().position(|scope| scope.subprogram == subprogram).map(LexicalScopeId::new);
        let file = debug.files.iter().position(|it| it.name == file).unwrap_or_else(|| {
            debug.files.push(DebugFile { name: file.into(), own: None });
            debug.files.len() - 1
        });
        debug.scopes.push(LexicalScope { parent, subprogram, file, start: None, node: None });
        let scope = LexicalScopeId::new(debug.scopes.len() - 1);
        debug.locations.push(DebugLocation { line, column, scope, inlined_at: None, node: None });
        Some(LocationId::new(debug.locations.len() - 1))
    }

    /// An empty block, to be listed in front of `next`, or else last. Its purpose is printed beside its label.
    pub fn block(&mut self, name: &str, purpose: &'static str, next: Option<BlockId>) -> BlockId {
        let id = self.label(name, purpose);
        let order = &mut self.drafts[self.function.index()].order;
        order.insert(order.iter().position(|&it| Some(it) == next).unwrap_or(order.len()), id);
        id
    }

    /// A block that can be jumped to, and that `begin` must give its place.
    pub fn label(&mut self, name: &str, purpose: &'static str) -> BlockId {
        let (name, draft) = (self.full_name(name), &mut self.drafts[self.function.index()]);
        draft.appended.push(Vec::new());
        draft.purposes.push(Some(purpose));
        draft.is_dissolved.push(false);
        let blocks = &mut self.module.functions[self.function].blocks;
        blocks.push(Block { name, range: 0..0 });
        BlockId::new(blocks.len() - 1)
    }

    /// Splits the block at the position, just after a new terminator. Phis that list it then list its last part.
    pub fn begin(&mut self, label: BlockId) {
        self.waiting().push(Addition::Label(label));
    }

    fn waiting(&mut self) -> &mut Vec<Addition> {
        match self.position {
            Position::Before(next) => &mut self.inserted[next.index()],
            Position::EndOf(block) => &mut self.drafts[self.function.index()].appended[block.index()],
        }
    }

    fn full_name(&self, name: &str) -> String {
        if self.prefix.is_empty() { name.into() } else { format!("{}.{name}", self.prefix) }
    }

    /// A new symbol has no place in the text, so it is put down to the function that first needed it.
    fn current_span(&self) -> Span {
        self.module.functions.get(self.function.index()).map_or_else(Span::default, |function| function.span)
    }

    /// A parameter of a new function, which gets this name and is marked `noundef`.
    pub fn defined_parameter(&mut self, index: usize, name: String) -> Operand {
        let function = &mut self.module.functions[self.function];
        (function.registers[index].name, function.parameters[index].noundef) = (name, true);
        Operand::Register(RegisterId::new(index))
    }

    pub fn intern(&mut self, ty: Type) -> TypeId {
        self.module.types.intern(ty).expect("a transformation's own types are small")
    }

    /// It says what it points to only if the module must.
    pub fn pointer_to(&mut self, pointee: TypeId) -> TypeId {
        match self.module.has_typed_pointers() {
            true => self.module.types.typed_pointer(&self.module.types.spell_by_name(pointee)),
            false => self.intern(Type::Pointer),
        }
    }

    pub fn pointer_width(&self) -> u32 {
        self.module.types.pointer_width()
    }

    pub fn function_address(&mut self, function: FunctionId) -> Operand {
        self.constant(Type::Pointer, ConstantKind::Function(function))
    }

    /// As in `i32`.
    pub fn spell(&self, ty: TypeId) -> String {
        self.module.types.spell(ty)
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

    pub fn zero(&mut self, ty: TypeId) -> Operand {
        match self.module.types[ty] {
            Type::Int(width) => self.integer(width, 0),
            _ => self.constant_of(ty, ConstantKind::Zero),
        }
    }

    /// With a zero byte after it.
    pub fn string(&mut self, text: &str) -> Operand {
        let (bytes, element) = ([text.as_bytes(), &[0]].concat(), self.intern(Type::Int(8)));
        self.constant(Type::Array { length: bytes.len() as u64, element }, ConstantKind::Bytes(bytes))
    }

    pub fn address_of(&mut self, global: GlobalId) -> Operand {
        let ty = self.pointer_to(self.module.globals[global].ty);
        self.constant_of(ty, ConstantKind::Global(global))
    }

    fn constant(&mut self, ty: Type, kind: ConstantKind) -> Operand {
        let ty = self.intern(ty);
        self.constant_of(ty, kind)
    }

    fn constant_of(&mut self, ty: TypeId, kind: ConstantKind) -> Operand {
        self.module.constants.push(Constant { ty, kind });
        Operand::Constant(ConstantId::new(self.module.constants.len() - 1))
    }

    /// Calls a new register `prefix.name`.
    pub fn named(&mut self, name: &str, value: Operand) -> Operand {
        if let Operand::Register(register) = value {
            self.module.functions[self.function].registers[register].name = self.full_name(name);
        }
        value
    }

    /// Adds an instruction at the position, and gives its result unless the type is `Void`.
    fn add(&mut self, operation: Operation, ty: TypeId) -> Option<Operand> {
        let (id, span) = (InstructionId::new(self.module.instructions.len()), self.current_span());
        self.waiting().push(Addition::Instruction(id));
        self.located.extend(self.location.map(|_| id));
        let result = (self.module.types[ty] != Type::Void).then(|| {
            self.register_count += 1;
            let name = format!("{}.{}", self.prefix, self.register_count);
            let registers = &mut self.module.functions[self.function].registers;
            registers.push(Register { name, ty, definition: Some(id) });
            RegisterId::new(registers.len() - 1)
        });
        self.module.instructions.push(Instruction {
            fast_math: FastMath::default(),
            pledges: Vec::new(),
            operation,
            ty,
            result,
            function: self.function,
            // Until it is put in its place.
            block: BlockId(0),
            instrumentation: false,
            atomic: None,
            alignment: None,
            location: self.location.flatten(),
            span,
            phrase: None,
        });
        result.map(Operand::Register)
    }
}
