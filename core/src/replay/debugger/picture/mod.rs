//! One state as a picture: globals, frames and heap blocks, with pointers as arrows between their cells.

mod cells;
mod locks;
mod scattered;

use super::view::{BlockView, Cell, Content, FrameView, Snapshot, Spot, Stride};
use crate::arrange::Arrange;
use crate::ir::{self, DebugBinding, GlobalId, LocationId, RegisterId, TypeId};
use crate::replay::call_stack::Frame;
use crate::replay::code::Code;
use crate::replay::description::Described;
use crate::replay::machine::State;
use crate::replay::memory::{Kind, Life};
use crate::replay::names::bytes;
use crate::replay::outcome::Offence;
use crate::replay::source_types::{CType, Notation};
use crate::replay::spelling::Speller;
use crate::replay::value::{ObjectId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

const INNER_FRAMES: usize = 8;
const MOST_VARIABLES: usize = 100;
const MOST_BLOCKS: usize = 24;
const MOST_REGISTERS: usize = 12;
/// Debug info is not checked for cycles.
const DEEPEST_SCOPE: usize = 256;

pub(super) struct Picture<'m> {
    code: &'m Code<'m>,
    speller: Speller<'m>,
    state: &'m State,
    /// What changes are measured against.
    before: &'m State,
    /// If the state is the one that fails.
    offence: Option<&'m Offence>,
    /// Of the whole run.
    inputs: &'m [Described],
    /// The places in long arrays that must be shown.
    spots: Vec<Spot>,
    /// How many have been made.
    cells: u32,
    /// Outer cells come before their parts.
    placed: Vec<Placed>,
    arrows: Vec<Arrow>,
}

struct Placed {
    cell: u32,
    object: ObjectId,
    start: i128,
    size: u64,
}

struct Arrow {
    from: u32,
    object: ObjectId,
    offset: i128,
    /// Of the type pointed to, which tells a struct from its first member.
    size: Option<u64>,
}

/// How to read some bytes.
#[derive(Clone, Copy)]
enum Layout {
    C(CType),
    Ir(TypeId),
    /// A number or a pointer of this many bytes.
    Untyped(u64),
}

impl<'m> Picture<'m> {
    pub fn new(
        speller: Speller<'m>,
        state: &'m State,
        before: &'m State,
        offence: Option<&'m Offence>,
        inputs: &'m [Described],
        opened: &[Spot],
    ) -> Self {
        let offended = offence.and_then(|offence| {
            let id = offence.pointer.object().filter(|id| id.index() < state.memory.count())?;
            Some(Spot { object: id.0, offset: state.memory.offset(id, &offence.pointer) })
        });
        let loaded = state.memory.last_loads().map(|(id, offset)| Spot { object: id.0, offset });
        let spots = offended.into_iter().chain(loaded).chain(opened.iter().rev().copied()).collect();
        let code = speller.code;
        Self { code, speller, state, before, offence, inputs, spots, cells: 0, placed: vec![], arrows: vec![] }
    }

    fn instruction(&self) -> &'m ir::Instruction {
        &self.code.module.instructions[self.state.stack.frame().at]
    }

    pub fn draw(mut self, step: u32, stride: Stride) -> Snapshot {
        // The first draft finds where the pointers go, so that the second can show those parts of long arrays.
        self.draft(step, stride);
        let targets = self.arrows.drain(..).map(|arrow| Spot { object: arrow.object.0, offset: arrow.offset as u64 });
        self.spots.extend(targets);
        (self.cells, self.placed) = (0, vec![]);
        let mut snapshot = self.draft(step, stride);

        let targets: FxHashMap<_, _> = self.arrows.iter().map(|arrow| (arrow.from, self.target(arrow))).collect();
        let mut pending: Vec<&mut Cell> = snapshot.globals.iter_mut().collect();
        pending.extend(snapshot.frames.iter_mut().flat_map(|frame| &mut frame.variables));
        pending.extend(snapshot.blocks.iter_mut().map(|block| &mut block.cell));
        while let Some(cell) = pending.pop() {
            self.sum_up_lock(cell);
            match &mut cell.content {
                Content::Pointer { target, .. } => *target = targets.get(&cell.id).copied().flatten(),
                Content::Elements(parts) | Content::Members(parts) => pending.extend(parts),
                _ => {}
            }
        }
        snapshot
    }

    fn target(&self, arrow: &Arrow) -> Option<u32> {
        let cells = || self.placed.iter().filter(|placed| placed.object == arrow.object);
        let exact = cells().find(|it| it.start == arrow.offset && arrow.size.is_none_or(|size| it.size <= size));
        let around = || cells().rfind(|it| (it.start..it.start + i128::from(it.size)).contains(&arrow.offset));
        exact.or_else(around).or_else(|| cells().next()).map(|placed| placed.cell)
    }

    fn draft(&mut self, step: u32, stride: Stride) -> Snapshot {
        let (instruction, debug) = (self.instruction(), &self.code.module.debug);
        let nearest = &self.code.module.instructions[self.code.names.nearest_in_source(self.state.stack.frame().at)];
        let mut places = [instruction, nearest].into_iter().flat_map(|it| self.inlined(it.location));
        let source = places.find_map(|id| debug.position(&debug.locations[id]));
        let (frames, globals) = (self.frames(), self.globals());
        let (blocks, hidden_blocks) = self.blocks();
        let registers =
            if stride == Stride::Instruction || debug.locations.is_empty() { self.registers() } else { vec![] };
        let (ir_line, thread) = (instruction.span.line, self.state.threads.current as u8);
        Snapshot { step, ir_line, source, frames, globals, blocks, hidden_blocks, registers, thread, lanes: Vec::new() }
    }

    /// A location and the calls that it was inlined at, innermost first.
    fn inlined(&self, location: Option<LocationId>) -> Vec<LocationId> {
        let locations = &self.code.module.debug.locations;
        std::iter::successors(location, |&id| locations[id].inlined_at).take(DEEPEST_SCOPE).collect()
    }

    fn frames(&mut self) -> Vec<FrameView> {
        let (Code { module, names, .. }, state) = (self.code, self.state);
        let frames: Vec<&Frame> =
            state.stack.frames().filter(|frame| !module.functions[frame.function].library).collect();
        let hidden = frames.len().saturating_sub(INNER_FRAMES + 1);
        let mut views: Vec<FrameView> = vec![];
        // Innermost first, so that it is never short of cells.
        for (index, frame) in frames.iter().enumerate() {
            if (INNER_FRAMES..INNER_FRAMES + hidden).contains(&index) {
                views.last_mut().expect("the inner frames come first").hidden_before = hidden as u32;
                continue;
            }
            let places = self.inlined(module.instructions[frame.at].location);
            for (index, &id) in places.iter().enumerate() {
                let place = &module.debug.locations[id];
                views.push(FrameView {
                    function: module.debug.subprograms[module.debug.scopes[place.scope].subprogram].name.clone(),
                    line: if place.line > 0 && !module.debug.cites_ir {
                        format!("line {}", place.line)
                    } else {
                        names.line(frame.at)
                    },
                    inlined: index + 1 < places.len(),
                    hidden_before: 0,
                    variables: self.variables(frame, Some(id)),
                });
            }
            if places.is_empty() {
                let has_names = !module.functions[frame.function].bindings.is_empty();
                views.push(FrameView {
                    function: names.function(frame.function).into(),
                    line: names.line(frame.at),
                    inlined: false,
                    hidden_before: 0,
                    variables: if has_names { self.variables(frame, None) } else { vec![] },
                });
            }
            if module.functions[frame.function].bindings.is_empty() {
                views.last_mut().expect("a frame has been added").variables = self.unnamed_locals(frame);
            }
        }
        views.reverse();
        views
    }

    /// Those that have been declared and are in scope at a place.
    fn variables(&mut self, frame: &Frame, place: Option<LocationId>) -> Vec<Cell> {
        let module = self.code.module;
        let (debug, bindings) = (&module.debug, &module.functions[frame.function].bindings);
        let place = place.map(|id| &debug.locations[id]);
        let scopes = std::iter::successors(place.map(|place| place.scope), |&id| debug.scopes[id].parent);
        let scopes: Vec<_> = scopes.take(DEEPEST_SCOPE).collect();
        let visible = |binding: &DebugBinding| {
            let variable = &debug.variables[binding.variable];
            let copy = binding.location.and_then(|id| debug.locations[id].inlined_at);
            let in_scope = variable.scope.is_none_or(|id| scopes.contains(&id) || debug.scopes[id].parent.is_none());
            let named = !variable.name.is_empty() && !variable.name.starts_with("__vla_expr");
            named && in_scope && copy == place.and_then(|place| place.inlined_at)
        };
        let mut bound: Vec<_> = frame.bound.iter().filter(|(index, _)| visible(&bindings[*index])).collect();
        bound.arrange_by_key(|(index, _)| debug.variables[bindings[*index].variable].argument.unwrap_or(u32::MAX));
        // The fragments of a variable make one cell.
        let variable_of = |index: usize| bindings[index].variable;
        let is_first = |&(place, (index, _)): &(usize, &&(usize, Value))| {
            bindings[*index].fragment.is_none()
                || bound[..place].iter().all(|it| variable_of(it.0) != variable_of(*index))
        };
        let cells = bound
            .iter()
            .enumerate()
            .filter(is_first)
            .map(|(_, it)| *it)
            .filter_map(|(index, value)| self.variable(frame, &bindings[*index], value));
        cells.take(MOST_VARIABLES).collect()
    }

    fn variable(&mut self, frame: &Frame, binding: &DebugBinding, value: &Value) -> Option<Cell> {
        let (Code { module, names, .. }, state) = (self.code, self.state);
        let (debug, variable) = (&module.debug, &module.debug.variables[binding.variable]);
        let (name, ty) = (variable.name.clone(), variable.ty.map(CType::from));
        if let (ir::Place::Address(_), [address], Some(ty)) = (binding.place, &value[..], ty) {
            let id = address.object().filter(|&id| state.memory[id].life == Life::Alive)?;
            let is_home = names.variable(&state.memory[id].kind).is_some_and(|it| std::ptr::eq(it, variable));
            let offset = state.memory.offset(id, address);
            return Some(if is_home { self.object(id) } else { self.part(name, id, offset, Layout::C(ty), 0) });
        }
        let mut cell = self.cell(name, ty.map(|ty| ty.spell(debug)).unwrap_or_default());
        let is_held = binding.fragment.is_some() || !value.is_empty();
        if let Some(content) = ty.filter(|_| is_held).and_then(|ty| self.scattered(frame, binding, ty)) {
            return Some(Cell { content, ..cell });
        }
        let (ir::Place::Value(operand), [scalar]) = (binding.place, &value[..]) else {
            return Some(Cell { content: Content::Absent("optimised out".into()), ..cell });
        };
        let held = module.type_of(frame.function, operand);
        let notation = ty.and_then(|ty| ty.notation(debug)).unwrap_or(Notation::of(&module.types, held));
        let pointee = ty.and_then(|ty| ty.pointee(debug));
        cell.content = self.content(cell.id, scalar.clone(), notation, self.code.width(held), pointee);
        let bindings = &module.functions[frame.function].bindings;
        let mut earlier = self.earlier(frame).into_iter().flat_map(|frame| &frame.bound);
        cell.changed = !earlier.any(|(index, old)| bindings[*index].variable == binding.variable && same(old, value));
        Some(cell)
    }

    fn earlier(&self, frame: &Frame) -> Option<&'m Frame> {
        self.before.stack.frames().find(|earlier| earlier.scope == frame.scope && earlier.function == frame.function)
    }

    /// Without debug info: the parameters, and the locals in memory.
    fn unnamed_locals(&mut self, frame: &Frame) -> Vec<Cell> {
        let (module, state) = (self.code.module, self.state);
        let parameters = (0..module.functions[frame.function].parameters.len()).map(RegisterId::new);
        let mut cells: Vec<Cell> = parameters.take(MOST_VARIABLES).map(|id| self.register(frame, id)).collect();
        let alive = frame.locals.iter().filter(|(id, _)| state.memory[*id].life == Life::Alive);
        cells.extend(alive.take(MOST_VARIABLES).map(|&(id, _)| self.object(id)));
        cells
    }

    fn register(&mut self, frame: &Frame, id: RegisterId) -> Cell {
        let module = self.code.module;
        let (register, value) = (&module.functions[frame.function].registers[id], &frame.registers[id.index()]);
        let mut cell = self.cell(format!("%{}", register.name), module.types.spell(register.ty));
        cell.changed = self.earlier(frame).is_none_or(|earlier| !same(&earlier.registers[id.index()], value));
        cell.content = match (&module.types[register.ty], &value[..]) {
            (ir::Type::Pointer, [pointer]) => {
                self.content(cell.id, pointer.clone(), Notation::Pointer, module.types.pointer_width(), None)
            }
            _ => Content::Value(self.speller.spell_value(value, register.ty)),
        };
        cell
    }

    /// The operands of the next instruction, and the results nearest before it in the text.
    fn registers(&mut self) -> Vec<Cell> {
        let (module, frame) = (self.code.module, self.state.stack.frame());
        let operands = self.instruction().operation.operands().into_iter();
        let operands = operands.filter_map(|it| if let ir::Operand::Register(id) = it { Some(id) } else { None });
        let start = module.functions[frame.function].blocks[0].range.start;
        let results = (start..frame.at.0).rev().filter_map(|id| module.instructions[id as usize].result);
        let set = operands.chain(results).filter(|id| !frame.registers[id.index()].is_empty());
        let mut shown: Vec<_> = itertools::Itertools::unique(set).take(MOST_REGISTERS).collect();
        shown.arrange_by_key(|&id| module.functions[frame.function].registers[id].definition);
        shown.into_iter().map(|id| self.register(frame, id)).collect()
    }

    /// Constants with no name in the source are shown only when something points to them.
    fn globals(&mut self) -> Vec<Cell> {
        let shown = self.code.module.globals.iter().enumerate().filter(|&(index, global)| {
            let named = self.code.names.variable(&Kind::Global(GlobalId::new(index))).is_some();
            !global.library && (named || !global.constant && self.code.module.debug.variables.is_empty())
        });
        let own = |id: GlobalId| self.state.stack.own_globals.iter().find(|own| own.0 == id).map(|own| own.1);
        let objects = shown
            .take(MOST_VARIABLES)
            .map(|it| GlobalId::new(it.0))
            .map(|id| own(id).unwrap_or(self.code.global_object(id)));
        Vec::from_iter(objects).into_iter().map(|id| self.object(id)).collect()
    }

    /// First what the failure touches, then what is pointed to, then the latest of the other live blocks.
    fn blocks(&mut self) -> (Vec<BlockView>, u32) {
        let (memory, names, offence) = (&self.state.memory, &self.code.names, self.offence);
        let is_live_block =
            |id: &ObjectId| matches!(memory[*id].kind, Kind::Heap { .. }) && memory[*id].life == Life::Alive;
        let mut live = memory.iter().rev().map(|(id, _)| id).filter(is_live_block);
        let live_count = memory.iter().map(|(id, _)| id).filter(is_live_block).count();
        let mut offended = offence.as_ref().and_then(|it| it.pointer.object()).filter(|id| id.index() < memory.count());
        let mut seen: FxHashSet<ObjectId> = self.placed.iter().map(|placed| placed.object).collect();
        let (mut blocks, mut followed) = (vec![], 0);
        while blocks.len() < MOST_BLOCKS {
            let pointed_to = || self.arrows.get(followed).map(|arrow| arrow.object).inspect(|_| followed += 1);
            let failing = offended.take();
            let Some(id) = failing.or_else(pointed_to).or_else(|| live.next()) else { break };
            let object = &memory[id];
            // A pointer to the start of a string is written as that string.
            let is_spelled = names.quoted(&object.kind).is_some()
                || names.argument_number(&object.kind).is_some()
                    && self.arrows.iter().all(|arrow| arrow.object != id || arrow.offset == 0);
            let is_internal = names.is_library(&object.kind) && !self.code.is_argument(&self.state.memory[id].kind);
            let needs_no_box =
                matches!(object.kind, Kind::Function(_)) || failing.is_none() && (is_spelled || is_internal);
            if needs_no_box || !seen.insert(id) {
                continue;
            }
            let about = match object.kind {
                Kind::Heap { made, .. } => format!("{} {}", bytes(object.size), names.source(made.instruction)),
                _ => bytes(object.size),
            };
            let dead = (object.life != Life::Alive).then(|| names.life(object));
            blocks.push((id, BlockView { about, dead, cell: self.object(id) }));
        }
        blocks.arrange_by_key(|&(id, _)| id);
        let hidden = live_count - blocks.iter().filter(|(id, _)| is_live_block(id)).count();
        (blocks.into_iter().map(|(_, block)| block).collect(), hidden as u32)
    }
}

fn same(left: &Value, right: &Value) -> bool {
    left.len() == right.len() && left.iter().zip(right).all(|(a, b)| a.bits == b.bits && a.object() == b.object())
}
