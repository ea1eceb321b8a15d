//! A pointer parameter of the entry function has an object to itself, or lies in a global, or in an area that it shares
//! with the other parameters.

use super::linker::Linker;
use super::{Builtin, Mishap};
use crate::ir::{Attributes, GlobalId, Import, TypeId};

const AREA: &str = "shared.memory";

/// A parameter that has an object and may alias.
pub(super) struct Sharer {
    name: String,
    ty: TypeId,
    size: u64,
    alignment: u64,
    /// Two elements of one type are the same or apart.
    element: u64,
}

impl Sharer {
    pub fn of(name: &str, ty: TypeId, attributes: &Attributes, element: Option<u64>) -> Option<Self> {
        let is_own = attributes.noalias || attributes.byval.or(attributes.sret).is_some();
        let size = attributes.dereferenceable.filter(|&size| size > 0 && !is_own)?;
        let alignment = attributes.alignment.unwrap_or(1);
        let element = element.filter(|&it| it > 0 && it.is_multiple_of(alignment)).unwrap_or(alignment);
        Some(Self { name: name.into(), ty, size, alignment, element })
    }

    /// What the entry function is given.
    pub fn register(&self) -> String {
        format!("{}.pointer", self.name)
    }
}

impl Linker<'_> {
    /// Instructions for the start function that define each sharer's register.
    pub(super) fn share(&mut self, sharers: &[Sharer]) -> String {
        let (mut text, mut area) = (String::new(), None);
        if let [first, _, ..] = sharers {
            let size = sharers.iter().fold(0u64, |size, it| size.saturating_add(it.size));
            let alignment = sharers.iter().map(|it| it.alignment).max();
            let attributes = Attributes { dereferenceable: Some(size), alignment, ..Attributes::default() };
            (text, area) = (self.argument(0, AREA, first.ty, attributes), Some(size));
        }
        for sharer in sharers {
            let (placer, given) = (self.placer(sharer, area), area.map_or("null".into(), |_| format!("%{AREA}")));
            text += &format!("  %{} = call ptr @{placer}(ptr %{}, ptr {given})\n", sharer.register(), sharer.name);
        }
        text
    }

    fn placer(&mut self, sharer: &Sharer, area: Option<u64>) -> String {
        let module = self.module;
        let mut homes = Vec::from_iter(area.map(|size| ("%area".to_owned(), size, sharer.element)));
        for (id, global) in (0..).map(GlobalId).zip(&module.globals) {
            let size = module.types.allocation_size(global.ty);
            // The others are a compiler's tables.
            let is_variable = global.name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && !global.name.starts_with("llvm.");
            if is_variable && !global.constant && size >= sharer.size && global.alignment >= sharer.alignment {
                let symbol = self.import(Import::Global(id));
                let stride = if size.is_multiple_of(sharer.element) { sharer.element } else { sharer.alignment };
                homes.push((format!("@{symbol}"), size, stride));
            }
        }
        let mut body = String::new();
        if !homes.is_empty() {
            let shares = self.declare("aliasing", "i1", Builtin::Mishap(Mishap::Aliasing));
            let choice = self.declare("aliasing.choice", "$size", Builtin::Input { assumed: false });
            body += &format!(
                "  %shares = call i1 @{shares}()\n  br i1 %shares, label %choose, label %alone
choose:\n  %home = call $size @{choice}()\n  %index = call $size @{choice}()\n  br label %try0\n"
            );
            for (number, (base, size, stride)) in homes.iter().enumerate() {
                let (last, next) = ((size - sharer.size) / stride, number + 1);
                body += &format!(
                    "try{number}:
  %is{number} = icmp eq $size %home, {number}
  %fits{number} = icmp ule $size %index, {last}
  %taken{number} = and i1 %is{number}, %fits{number}
  br i1 %taken{number}, label %home{number}, label %try{next}
home{number}:
  %place{number} = getelementptr [{stride} x i8], ptr {base}, $size %index
  ret ptr %place{number}\n"
                );
            }
            body += &format!("try{}:\n  br label %alone\nalone:\n", homes.len());
        }
        self.generate("aliasing.place", format!("define ptr @?(ptr %own, ptr %area) {{\n{body}  ret ptr %own\n}}"))
    }
}
