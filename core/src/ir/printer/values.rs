//! Spells operands, their attributes, and the operations that are written alike as instructions and as constants.

use super::literals::literal;
use super::names::{self, Locals, identifier, quoted};
use crate::ir::{Attributes, BinaryOp, BlockId, Constant, ConstantId, ConstantKind, Flags, FunctionId, GlobalId};
use crate::ir::{Import, Module, Operand, Operation, Type, TypeId};
use num_bigint::BigUint;
use std::cell::Cell;

/// Each word that applies, with a space after it.
pub(super) fn words(choices: &[(bool, &str)]) -> String {
    choices.iter().filter(|choice| choice.0).fold(String::new(), |text, choice| text + choice.1 + " ")
}

pub(super) fn pledges(pledges: &[String]) -> String {
    pledges.iter().fold(String::new(), |text, pledge| text + pledge + " ")
}

pub(super) fn list(items: &mut dyn Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

pub(super) struct Values<'a> {
    pub module: &'a Module,
    /// The globals, then the functions.
    symbols: Vec<String>,
    mentioned: Vec<Cell<bool>>,
    /// Whose registers and blocks are meant.
    function: FunctionId,
    pub locals: Locals,
}

impl<'a> Values<'a> {
    pub fn new(module: &'a Module) -> Self {
        let symbols = names::symbols(module);
        let mentioned = vec![Cell::new(false); symbols.len()];
        Self { module, symbols, mentioned, function: FunctionId(0), locals: Locals::default() }
    }

    pub fn enter(&mut self, function: FunctionId) {
        (self.function, self.locals) = (function, Locals::of(self.module, &self.module.functions[function]));
    }

    pub fn global(&self, id: GlobalId) -> &str {
        self.symbol(Import::Global(id))
    }

    pub fn function(&self, id: FunctionId) -> &str {
        self.symbol(Import::Function(id))
    }

    pub fn symbol(&self, symbol: Import) -> &str {
        self.mentioned(symbol).set(true);
        &self.symbols[self.place_of(symbol)]
    }

    /// Whether its name has been printed.
    pub fn mentioned(&self, symbol: Import) -> &Cell<bool> {
        &self.mentioned[self.place_of(symbol)]
    }

    fn place_of(&self, symbol: Import) -> usize {
        match symbol {
            Import::Global(id) => id.index(),
            Import::Function(id) => self.module.globals.len() + id.index(),
        }
    }

    pub fn ty(&self, id: TypeId) -> String {
        self.module.types.spell_by_name(id)
    }

    pub fn type_of(&self, operand: Operand) -> TypeId {
        self.module.type_of(self.function, operand)
    }

    pub fn label(&self, block: BlockId) -> String {
        format!("label %{}", self.locals.blocks[block.index()])
    }

    pub fn value(&self, operand: Operand) -> String {
        match operand {
            Operand::Register(register) => format!("%{}", self.locals.registers[register.index()]),
            Operand::Constant(constant) => self.constant(constant),
        }
    }

    pub fn typed(&self, operand: Operand) -> String {
        format!("{} {}", self.ty(self.type_of(operand)), self.value(operand))
    }

    pub fn all_typed(&self, operands: &[Operand]) -> String {
        list(&mut operands.iter().map(|&operand| self.typed(operand)))
    }

    pub fn constant(&self, id: ConstantId) -> String {
        let Constant { ty, ref kind } = self.module.constants[id];
        match (kind, &self.module.types[ty]) {
            (_, Type::Unsupported(name)) => if name == "metadata" { "!{}" } else { "poison" }.into(),
            (ConstantKind::Bits(bits), ty) => literal(ty, bits),
            (ConstantKind::Zero, Type::Pointer) => "null".into(),
            (ConstantKind::Zero, _) => "zeroinitializer".into(),
            (ConstantKind::Undef, _) => "undef".into(),
            (ConstantKind::Poison, _) => "poison".into(),
            (&ConstantKind::Global(global), _) => self.global(global).into(),
            (&ConstantKind::Function(function), _) => self.function(function).into(),
            (&ConstantKind::BlockAddress(function, block), _) => {
                let block = identifier(&self.module.functions[function].blocks[block].name);
                format!("blockaddress({}, %{block})", self.function(function))
            }
            (ConstantKind::Aggregate(members), ty) => {
                let members = list(&mut members.iter().map(|&member| self.typed(Operand::Constant(member))));
                match ty {
                    Type::Array { .. } => format!("[{members}]"),
                    Type::Vector { .. } => format!("<{members}>"),
                    Type::Struct { packed: true, .. } => format!("<{{ {members} }}>"),
                    _ => format!("{{ {members} }}"),
                }
            }
            (ConstantKind::Bytes(bytes), _) => format!("c{}", quoted(bytes)),
            (ConstantKind::Expression(operation), _) => {
                let (opcode, operands) = self.computation(operation, ty, true);
                format!("{opcode}({operands})")
            }
            // The module no longer knows what it was. This cannot be checked either.
            (ConstantKind::Unsupported(_), _) => format!("addrspacecast (ptr addrspace(1) null to {})", self.ty(ty)),
        }
    }

    /// The opcode with its flags and a space, and the operands. In a constant, each of those has its type.
    pub fn computation(&self, operation: &Operation, result: TypeId, is_constant: bool) -> (String, String) {
        use Operation::*;
        let operands = match *operation {
            Binary { left, right, .. } | Compare { left, right, .. } | FloatCompare { left, right, .. }
                if !is_constant =>
            {
                format!("{}, {}", self.typed(left), self.value(right))
            }
            _ => self.all_typed(&operation.operands()),
        };
        let with_path = |path: &[u32]| format!("{operands}, {}", list(&mut path.iter().map(u32::to_string)));
        match operation {
            // LLVM has no `shl nneg`. This is what the linker made it from.
            &Binary { op: BinaryOp::Shl, flags: flags @ Flags { nneg: true, .. }, .. } => {
                (format!("shl {}", flag_words(Flags { nuw: true, nneg: false, ..flags })), operands)
            }
            Binary { op, flags, .. } => (format!("{op} {}", flag_words(*flags)), operands),
            FloatNegate { flags, .. } => (format!("fneg {}", flag_words(*flags)), operands),
            Compare { predicate, flags, .. } => (format!("icmp {}{predicate} ", flag_words(*flags)), operands),
            FloatCompare { predicate, flags, .. } => (format!("fcmp {}{predicate} ", flag_words(*flags)), operands),
            Cast { op, flags, .. } => {
                (format!("{op} {}", flag_words(*flags)), format!("{operands} to {}", self.ty(result)))
            }
            Select { .. } => ("select ".into(), operands),
            Freeze(_) => ("freeze ".into(), operands),
            GetElementPtr { flags: Flags { inbounds, nsw, nuw, .. }, element, .. } => {
                let flags = words(&[(*inbounds, "inbounds"), (*nsw && !inbounds, "nusw"), (*nuw, "nuw")]);
                (format!("getelementptr {flags}"), format!("{}, {operands}", self.ty(*element)))
            }
            ExtractValue { path, .. } => ("extractvalue ".into(), with_path(path)),
            InsertValue { path, .. } => ("insertvalue ".into(), with_path(path)),
            ExtractElement { .. } => ("extractelement ".into(), operands),
            InsertElement { .. } => ("insertelement ".into(), operands),
            ShuffleVector { mask, .. } => {
                let lane = |lane: &Option<u32>| lane.map_or("i32 poison".into(), |index| format!("i32 {index}"));
                let lanes = list(&mut mask.iter().map(lane));
                ("shufflevector ".into(), format!("{operands}, <{} x i32> <{lanes}>", mask.len()))
            }
            _ => unreachable!("the other operations do more than compute"),
        }
    }

    /// Each with a space after it. An attribute has room for one range, so several are left to metadata.
    pub fn attributes(&self, attributes: &Attributes, ty: TypeId) -> String {
        let Attributes { noundef, nonnull, noalias, zeroext, signext, alignment, byval, sret, ranges, .. } = attributes;
        let mut text = pledges(&attributes.pledges);
        text += &words(&[
            (*noalias, "noalias"),
            (*noundef, "noundef"),
            (*nonnull, "nonnull"),
            (*zeroext, "zeroext"),
            (*signext, "signext"),
        ]);
        let with_arguments = [
            byval.map(|ty| format!("byval({}) ", self.ty(ty))),
            sret.map(|ty| format!("sret({}) ", self.ty(ty))),
            alignment.map(|bytes| format!("align {bytes} ")),
            attributes.dereferenceable.map(|bytes| format!("dereferenceable({bytes}) ")),
            attributes.dereferenceable_or_null.map(|bytes| format!("dereferenceable_or_null({bytes}) ")),
            attributes.excluded_floats.map(|(mask, _)| format!("nofpclass({mask}) ")),
        ];
        with_arguments.iter().flatten().for_each(|attribute| text += attribute);
        if let [(low, high)] = &ranges[..] {
            let lane = &self.module.types[self.module.types.lane(ty)];
            text += &format!("range({}, {}) ", self.bound(ty, low), literal(lane, high));
        }
        text
    }

    /// One end of a range, with its type.
    pub fn bound(&self, ty: TypeId, bits: &BigUint) -> String {
        let lane = self.module.types.lane(ty);
        format!("{} {}", self.ty(lane), literal(&self.module.types[lane], bits))
    }
}

pub(super) fn flag_words(flags: Flags) -> String {
    words(&[
        (flags.nuw, "nuw"),
        (flags.nsw, "nsw"),
        (flags.exact, "exact"),
        (flags.disjoint, "disjoint"),
        (flags.nneg, "nneg"),
        (flags.samesign, "samesign"),
    ])
}
