//! The lowerings that take pointers, reads and validity queries to bit-vectors, after Zhou's SEAM.
//!
//! A load or store that is not valid means nothing here: the encoder either reports it or guards it. That lets every
//! lowering assume that an access lies inside a live object.

mod arrays;
mod build;
mod cells;
mod contents;
mod domains;
mod effect;
mod facts;
mod heap;
mod history;
mod lowerings;
mod map_lists;
mod objects;
mod places;
mod pointers;
mod quantified;
mod reads;
mod store_map;
mod strategy;
mod targets;
mod walk;

pub(crate) use arrays::Bytes;
pub(crate) use effect::Effect;
pub(crate) use objects::{FIRST_ADDRESS, GAP, Object, ObjectId, ObjectKind, Objects, Placement};
pub(crate) use quantified::ForAll;
pub(crate) use strategy::Strategy;
pub(crate) use targets::Targets;

use crate::float;
use crate::ilr::{Op, TermId, Terms};
use crate::rewrite::{CodedRule, RuleId, Theory};
use domains::Domains;
use history::Histories;
use lowerings::Lowering;
use map_lists::MapLists;
use quantified::Quantified;
use std::collections::BTreeMap;
use store_map::StoreMaps;
use targets::TargetCache;

/// The objects of a program, and what has been worked out about the terms that mention them.
pub(crate) struct MemoryTheory {
    pub objects: Objects,
    pub strategy: Strategy,
    /// For a formula, the assertions that read no array, which bind every question. Set before any read is lowered.
    pub asserted: TermId,
    /// The arrays of a formula that reach the solver.
    pub arrays: BTreeMap<TermId, Bytes>,
    /// The variables that stand for reads over sets and copies, and what each must equal.
    instances: BTreeMap<TermId, TermId>,
    quantified: Quantified,
    pointer_width: u32,
    big_endian: bool,
    targets: TargetCache,
    histories: Histories,
    store_maps: StoreMaps,
    map_lists: MapLists,
    domains: Domains,
}

/// One lowering step in progress.
struct Lowerer<'a> {
    terms: &'a mut Terms,
    theory: &'a mut MemoryTheory,
    /// The condition under which the read in hand matters.
    facts: TermId,
}

type Lowered = (Lowering, TermId);

impl MemoryTheory {
    pub fn new(pointer_width: u32, big_endian: bool) -> Self {
        Self {
            objects: Objects::default(),
            strategy: Strategy::default(),
            asserted: TermId::TRUE,
            arrays: BTreeMap::new(),
            instances: BTreeMap::new(),
            quantified: Quantified::default(),
            pointer_width,
            big_endian,
            targets: TargetCache::default(),
            histories: Histories::default(),
            store_maps: StoreMaps::default(),
            map_lists: MapLists::default(),
            domains: Domains::default(),
        }
    }

    /// In the order of their rule ids.
    pub fn lowerings() -> impl Iterator<Item = CodedRule> {
        Lowering::RULES.iter().chain(float::LOWERINGS).copied()
    }

    /// Where a pointer in normal form may point.
    pub fn targets(&mut self, terms: &Terms, pointer: TermId) -> Targets {
        self.targets.of(terms, pointer)
    }
}

impl Theory for MemoryTheory {
    fn lower(&mut self, terms: &mut Terms, term: TermId) -> Option<(RuleId, TermId)> {
        let node = terms[term];
        if node.op.is_bit_vector() {
            return None;
        }
        if node.op.is_float() {
            return float::lower(terms, term).map(|(rule, result)| (RuleId::new(Lowering::RULES.len() + rule), result));
        }
        let mut step = Lowerer { terms, theory: self, facts: TermId::TRUE };
        let node = step.take_facts(node);
        let (lowering, result) = match node.op {
            Op::Advance => step.lower_advance(node[0], node[1])?,
            Op::PointsTo => step.lower_points_to(node[0], node[1]),
            Op::ObjectOf => step.lower_object(node[0]),
            Op::OffsetOf => step.lower_offset(node[0], None),
            Op::OffsetIn => step.lower_offset(node[0], Some(node[1])),
            Op::AddressOf => step.lower_address(node[0]),
            Op::Locate => step.lower_locate(node[0], node[1]),
            Op::SameObject => step.lower_same_object(node[0], node[1]),
            Op::SamePlace => step.lower_same_place(node[0], node[1]),
            Op::Below => step.lower_below(node[0], node[1], node.parameter == 1),
            Op::Load | Op::LoadPointer | Op::LoadProvenance | Op::LoadPoison => step.lower_load(node),
            Op::Get => step.lower_get(node),
            Op::ContentsOf if step.theory.strategy.flat => return None,
            Op::ContentsOf => step.lower_contents(node[0], node[1]),
            Op::Read | Op::ReadPointer | Op::ReadProvenance | Op::ReadPoison => step.lower_read(node)?,
            Op::Alive => step.lower_alive(node[0], node[1]),
            Op::ValidAccess => step.lower_valid_access(node),
            Op::ValidFree => step.lower_valid_free(node[0], node[1]),
            _ => return None,
        };
        Some((RuleId::new(lowering as usize), result))
    }
}
