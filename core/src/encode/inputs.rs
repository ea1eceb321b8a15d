//! The variables of the formula, and the inputs that they stand for.

use super::value::{Scalar, Value, leaf_types};
use super::{Encoder, Flow};
use crate::ilr::{Sort, TermId};
use crate::inputs::{InputKey, Site};
use crate::ir::{InstructionId, Type, TypeId};
use crate::memory::ObjectId;
use crate::options::CheckKind;
use crate::solve::Model;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct InputVariables {
    variables: FxHashMap<(Meaning, Sort), TermId>,
    meanings: FxHashMap<TermId, Meaning>,
    /// Those that users read as whole numbers.
    pub integers: Vec<TermId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Value(InputKey),
    /// The arbitrary bytes of the object made at the site: its contents, or for a promoted local one bit-vector.
    Bytes(Site),
}

impl InputVariables {
    pub(super) fn add(&mut self, variable: TermId, meaning: Meaning) {
        self.meanings.insert(variable, meaning);
    }

    /// The instruction whose result a variable is, or whose local it is the first value of.
    pub fn instruction_of(&self, variable: TermId) -> Option<InstructionId> {
        match *self.meanings.get(&variable)? {
            Meaning::Value(InputKey::Result { site: Site::At(_, id), .. }) | Meaning::Bytes(Site::At(_, id)) => {
                Some(id)
            }
            _ => None,
        }
    }

    /// The inputs that a model chooses.
    pub fn values(&self, model: &Model, big_endian: bool) -> FxHashMap<InputKey, BigUint> {
        let mut values = FxHashMap::default();
        for (variable, word) in &model.variables {
            match self.meanings.get(variable) {
                Some(&Meaning::Value(key)) => values.extend([(key, word.unsigned().clone())]),
                Some(&Meaning::Bytes(site)) => {
                    let last = u64::from(word.width() / 8 - 1);
                    values.extend(word.unsigned().to_bytes_le().into_iter().zip(0..).map(|(byte, rank)| {
                        (InputKey::Byte { site, offset: if big_endian { last - rank } else { rank } }, byte.into())
                    }));
                }
                None => {}
            }
        }
        for &(variable, offset, byte) in &model.bytes {
            if let Some(&Meaning::Bytes(site)) = self.meanings.get(&variable) {
                values.insert(InputKey::Byte { site, offset }, byte.into());
            }
        }
        values.retain(|_, value| *value != BigUint::ZERO);
        values
    }
}

impl Encoder<'_> {
    pub fn variable(&mut self, meaning: Meaning, sort: Sort, name: &str) -> TermId {
        let variable =
            *self.inputs.variables.entry((meaning, sort)).or_insert_with(|| self.build.terms().variable(sort, name));
        self.inputs.add(variable, meaning);
        if let Some(record) = &mut self.build.record {
            record.made(variable);
        }
        variable
    }

    /// A pointer gets `object`, which is no real one.
    fn with_type(&mut self, bits: TermId, ty: TypeId, object: ObjectId) -> Scalar {
        match self.module.types[ty] {
            Type::Pointer => return self.build.pointer(object, bits).into(),
            Type::Int(_) => self.inputs.integers.push(bits),
            _ => {}
        }
        bits.into()
    }

    pub fn input(&mut self, key: InputKey, ty: TypeId, object: ObjectId, name: &str) -> Scalar {
        let bits = self.variable(Meaning::Value(key), Sort::bits(self.width(ty)), name);
        self.with_type(bits, ty, object)
    }

    pub fn result_key(&self, leaf: usize) -> InputKey {
        InputKey::Result { site: self.site(), leaf: leaf as u32 }
    }

    /// An arbitrary result for the current instruction.
    pub fn input_result(&mut self, object: ObjectId, name: &str) -> Value {
        let leaves = leaf_types(&self.module.types, self.instruction().ty).into_iter().enumerate();
        leaves.map(|(leaf, ty)| self.input(self.result_key(leaf), ty, object, name)).collect()
    }

    /// The value of a promoted local before anything is stored in it.
    pub fn uninitialised(&mut self, ty: TypeId, name: &str) -> Scalar {
        let sort = Sort::bits(self.module.types.store_size(ty) as u32 * 8);
        let bytes = self.variable(Meaning::Bytes(self.site()), sort, name);
        let bits = self.build.resize(bytes, self.width(ty), false);
        self.with_type(bits, ty, ObjectId::NOWHERE)
    }

    /// `usual`, but where `fault` holds the check fails or makes poison, or if it is off the value is arbitrary.
    pub fn unless(&mut self, fault: TermId, kind: CheckKind, key: InputKey, ty: TypeId, usual: Scalar) -> Flow<Scalar> {
        let mut result = usual;
        if !self.is_fatal(kind) {
            let arbitrary = self.input(key, ty, ObjectId::NOWHERE, "arbitrary");
            result = Scalar { poison: usual.poison, ..self.choose(fault, arbitrary, usual) };
        }
        self.spoil(&mut result, kind, |_| fault)?;
        Ok(result)
    }
}
