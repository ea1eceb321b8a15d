//! Turns debug metadata into the types of the source language.

use super::metadata::Node;
use super::{Kind, Parser, Result, Token};
use crate::ir::{FloatKind, MAX_NESTING, Member, Shape, SourceType, SourceTypeId};

/// The types that lie inside a value of this shape.
fn contents(shape: &Shape) -> Vec<SourceTypeId> {
    match shape {
        Shape::Alias(Some(inner)) | Shape::Array { element: inner, .. } => vec![*inner],
        Shape::Record { members, .. } => members.iter().map(|member| member.ty).collect(),
        _ => Vec::new(),
    }
}

/// The types that the name of this shape is made from.
fn name_parts(shape: &Shape) -> Vec<SourceTypeId> {
    match shape {
        Shape::Alias(Some(inner)) | Shape::Pointer(Some(inner)) | Shape::Array { element: inner, .. } => vec![*inner],
        _ => Vec::new(),
    }
}

/// Debug info gives only the size, padding included.
fn float_kind(name: &str, bits: u64, triple: &str) -> Option<FloatKind> {
    let is_x86 = triple.starts_with("x86") || triple.get(2..4) == Some("86");
    Some(match (bits, name) {
        (16, "__bf16") => FloatKind::BFloat,
        (16, _) => FloatKind::Half,
        (32, _) => FloatKind::Float,
        (64, _) => FloatKind::Double,
        (96 | 128, "long double") if is_x86 => FloatKind::X86Fp80,
        (128, "long double") if triple.starts_with("powerpc") => FloatKind::PpcFp128,
        (128, _) => FloatKind::Fp128,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Types refer to each other in cycles and long chains, so this only gives out an id for `read_source_types` to fill.
    pub(super) fn source_type(&mut self, reference: Option<Token>) -> Result<Option<SourceTypeId>> {
        let first = self.resolve(reference.unwrap_or_default())?;
        if first.kind != Kind::MetadataName {
            return Ok(None);
        }
        Ok(Some(*self.debug.types.entry(first.span.start).or_insert_with(|| {
            self.debug.type_nodes.push(first);
            self.module.debug.types.push(SourceType {
                name: String::new(),
                bits: 0,
                constant: false,
                shape: Shape::Other,
                float: None,
            });
            SourceTypeId::new(self.module.debug.types.len() - 1)
        })))
    }

    pub(super) fn read_source_types(&mut self) -> Result<()> {
        let earlier = self.module.debug.types.len() - self.debug.type_nodes.len();
        let mut next = 0;
        while let Some(&first) = self.debug.type_nodes.get(next) {
            self.step()?;
            let node = self.node(first)?;
            let (name, bits) = (self.string_field(&node, "name"), node.number("size").unwrap_or(0));
            let constant = node.text("tag") == "DW_TAG_const_type";
            let shape = self.source_shape(&node)?;
            let float = float_kind(&name, bits, &self.module.triple).filter(|_| matches!(shape, Shape::Float));
            self.module.debug.types[earlier + next] = SourceType { name, bits, constant, shape, float };
            next += 1;
        }
        for children in [name_parts, contents] {
            let mut heights = vec![None; self.module.debug.types.len()];
            for (index, &node) in self.debug.type_nodes.iter().enumerate() {
                if self.height(SourceTypeId::new(earlier + index), children, &mut heights, MAX_NESTING).is_none() {
                    let message = format!(
                        "this type contains itself, or is nested more deeply than the limit of {MAX_NESTING} levels"
                    );
                    return self.fail(node.span, message);
                }
            }
        }
        self.size_aliases(earlier);
        Ok(())
    }

    /// `None` if it exceeds `room`, as it does in a cycle.
    fn height(
        &self,
        ty: SourceTypeId,
        children: fn(&Shape) -> Vec<SourceTypeId>,
        heights: &mut [Option<u32>],
        room: u32,
    ) -> Option<u32> {
        if heights[ty.index()].is_none() {
            let mut height = 1;
            for child in children(&self.module.debug.types[ty].shape) {
                height = height.max(1 + self.height(child, children, heights, room.checked_sub(1)?)?);
            }
            heights[ty.index()] = Some(height);
        }
        heights[ty.index()].filter(|&height| height <= room)
    }

    /// Typedefs and qualifiers state no size, and some pointers do not either.
    fn size_aliases(&mut self, first: usize) {
        let pointer_bits = self.module.types.pointer_width().into();
        let types = &mut self.module.debug.types;
        for index in first..types.len() {
            let mut inner = &types[index];
            while let (0, Shape::Alias(Some(next))) = (inner.bits, &inner.shape) {
                inner = &types[*next];
            }
            types[index].bits =
                if inner.bits == 0 && matches!(inner.shape, Shape::Pointer(_)) { pointer_bits } else { inner.bits };
        }
    }

    fn source_shape(&mut self, node: &Node) -> Result<Shape> {
        if node.kind == "DIBasicType" {
            return Ok(match node.text("encoding") {
                "DW_ATE_signed" => Shape::Signed,
                "DW_ATE_unsigned" | "DW_ATE_UTF" => Shape::Unsigned,
                "DW_ATE_signed_char" => Shape::Character { signed: true },
                "DW_ATE_unsigned_char" => Shape::Character { signed: false },
                "DW_ATE_boolean" => Shape::Boolean,
                "DW_ATE_float" => Shape::Float,
                _ => Shape::Other,
            });
        }
        let base = self.source_type(node.field("baseType"))?;
        let elements = self.tuple(node.field("elements"))?;
        Ok(match node.text("tag").trim_start_matches("DW_TAG_").trim_end_matches("_type") {
            "pointer" | "reference" | "rvalue_reference" => Shape::Pointer(base),
            "typedef" | "const" | "volatile" | "restrict" | "atomic" | "immutable" | "template_alias" => {
                Shape::Alias(base)
            }
            "array" if !elements.is_empty() => {
                let lengths =
                    elements.into_iter().map(|range| Ok(self.node(range)?.number("count"))).collect::<Result<_>>()?;
                base.map_or(Shape::Other, |element| Shape::Array { element, lengths })
            }
            "enumeration" => {
                let mut enumerators = Vec::new();
                for element in elements {
                    let node = self.node(element)?;
                    enumerators.extend(node.number("value").map(|value| (self.string_field(&node, "name"), value)));
                }
                Shape::Enumeration(enumerators)
            }
            tag @ ("structure" | "class" | "union") => self.record(tag == "union", elements)?,
            _ => Shape::Other,
        })
    }

    fn record(&mut self, union: bool, elements: Vec<Token>) -> Result<Shape> {
        let mut members = Vec::new();
        for element in elements {
            let node = self.node(element)?;
            let flags = node.text("flags");
            match node.text("tag") {
                // Which fields a Rust enum has depends on its value.
                "DW_TAG_variant_part" => return Ok(Shape::Other),
                _ if flags.contains("DIFlagStaticMember") || flags.contains("DIFlagVirtual") => {}
                "DW_TAG_member" | "DW_TAG_inheritance" => {
                    members.extend(self.source_type(node.field("baseType"))?.map(|ty| Member {
                        name: self.string_field(&node, "name"),
                        ty,
                        offset_bits: node.number("offset").unwrap_or(0),
                        field_bits: node.number("size").filter(|_| flags.contains("DIFlagBitField")),
                    }));
                }
                _ => {}
            }
        }
        Ok(Shape::Record { union, members })
    }
}
