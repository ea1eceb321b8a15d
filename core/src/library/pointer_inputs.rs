//! `--pointer-inputs`: a pointer is null, or points to a new object of its type, or to one that is already complete. So
//! the objects may be shared, but form no cycle.

use super::linker::Linker;
use super::pointees::plain_id;
use super::start::is_plain;
use super::{Builtin, Mishap, entry};
use crate::ir::{FunctionId, Shape, SourceTypeId, Type};

/// Of objects and the pointers in them, for each parameter.
const MOST_PARTS: usize = 1024;

/// Instructions for the start function.
struct Graph<'l, 'a> {
    linker: &'l mut Linker<'a>,
    parameter: usize,
    text: String,
    parts: usize,
}

impl Linker<'_> {
    /// The instructions that make a parameter, and the operand. `None` unless debug info says that it is a pointer.
    pub(super) fn pointer_input(
        &mut self,
        entry: FunctionId,
        parameter: usize,
        levels: u32,
    ) -> Option<(String, String)> {
        let (module, name) = (self.module, self.parameter_name(entry, parameter));
        let function = &module.functions[entry];
        let Shape::Pointer(target) = module.debug.types[entry::parameter_type(module, entry, parameter)?].shape else {
            return None;
        };
        if module.types[function.registers[parameter].ty] != Type::Pointer {
            return None;
        }
        let mut graph = Graph { linker: self, parameter, text: String::new(), parts: 0 };
        let may_be_null = !function.parameters[parameter].nonnull;
        let pointer = graph.pointer(&name, target, levels.min(64), may_be_null);
        if graph.parts > MOST_PARTS {
            let construct =
                format!("more than {MOST_PARTS} objects and pointers behind `{name}`; ask for fewer levels");
            return Some((format!("  call void @{}()\n", self.unsupported("entry", construct)), "null".into()));
        }
        Some((graph.text, pointer))
    }
}

impl Graph<'_, '_> {
    fn add(&mut self, instruction: &str) -> String {
        let register = format!("%input.{}.{}", self.parameter, self.text.len());
        self.text += &format!("  {register} = {instruction}\n");
        register
    }

    fn input(&mut self, name: &str, ty: &str, builtin: Builtin) -> String {
        let symbol = self.linker.declare(name, ty, builtin);
        self.add(&format!("call {ty} @{symbol}()"))
    }

    fn pointer(&mut self, name: &str, target: Option<SourceTypeId>, levels: u32, may_be_null: bool) -> String {
        let (debug, input) = (&self.linker.module.debug, || Builtin::Input { assumed: false });
        // What has no size, as `void` and a function have none, stays a pointer that cannot be followed.
        let Some(ty) = target.map(|it| plain_id(debug, it)).filter(|&it| debug.types[it].bits > 0) else {
            return self.input("pointer", "ptr", input());
        };
        if levels == 0 && may_be_null || self.parts > MOST_PARTS {
            return "null".into();
        }
        let others = Vec::from_iter(self.linker.input_objects.iter().filter(|it| it.0 == ty).map(|it| it.1.clone()));
        let size = debug.types[ty].bits / 8;
        let own = self.add(&format!("call ptr @heap.allocate($size {size}, $size 16)"));
        self.fill(&format!("*{name}"), &own, (ty, 0), Some(levels.saturating_sub(1)), 0);
        self.linker.input_objects.push((ty, own.clone()));

        let mut pointer = own;
        if !others.is_empty() {
            let shares = self.input("aliasing", "i1", Builtin::Mishap(Mishap::Aliasing));
            let choice = self.input("aliasing.choice", "i16", input());
            for (number, other) in others.iter().enumerate() {
                let is_chosen = self.add(&format!("icmp eq i16 {choice}, {number}"));
                let is_it = self.add(&format!("and i1 {shares}, {is_chosen}"));
                pointer = self.add(&format!("select i1 {is_it}, ptr {other}, ptr {pointer}"));
            }
        }
        if may_be_null {
            let is_null = self.input("pointer.is_null", "i1", input());
            let label = self.linker.generate("label", format!("@? = \"{name} is null\""));
            self.text += &format!("  call void (...) @input.typed(i8 108, i1 {is_null}, ptr @{label})\n");
            pointer = self.add(&format!("select i1 {is_null}, ptr null, ptr {pointer}"));
        }
        pointer
    }

    /// Sets the pointers in a part of an object. One in a union, where `levels` is `None`, cannot be followed.
    fn fill(&mut self, name: &str, object: &str, (ty, offset): (SourceTypeId, u64), levels: Option<u32>, nesting: u32) {
        let debug = &self.linker.module.debug;
        let source = &debug.types[plain_id(debug, ty)];
        // Debug info is not checked for cycles.
        self.parts += if nesting > 32 { MOST_PARTS } else { matches!(source.shape, Shape::Pointer(_)).into() };
        match &source.shape {
            _ if self.parts > MOST_PARTS => {}
            &Shape::Pointer(target) => {
                let value = self.pointer(name, target.filter(|_| levels.is_some()), levels.unwrap_or(0), true);
                let place = self.add(&format!("getelementptr i8, ptr {object}, i64 {offset}"));
                self.text += &format!("  store ptr {value}, ptr {place}\n");
            }
            Shape::Record { union, members } => {
                for member in members {
                    let name = match name.strip_prefix('*') {
                        _ if !is_plain(&member.name) => name.into(),
                        Some(pointer) => format!("{pointer}->{}", member.name),
                        None => format!("{name}.{}", member.name),
                    };
                    let part = (member.ty, offset + member.offset_bits / 8);
                    self.fill(&name, object, part, levels.filter(|_| !union), nesting + 1);
                }
            }
            &Shape::Array { element, .. } => {
                let (size, before) = (debug.types[plain_id(debug, element)].bits / 8, self.parts);
                for index in 0..(source.bits / 8).checked_div(size).unwrap_or(0) {
                    self.fill(
                        &format!("{name}[{index}]"),
                        object,
                        (element, offset + index * size),
                        levels,
                        nesting + 1,
                    );
                    if self.parts == before || self.parts > MOST_PARTS {
                        break;
                    }
                }
            }
            _ => {}
        }
    }
}
