//! The variables of the formula, and the inputs that they stand for.

use crate::ilr::{Sort, TermId, Terms};
use crate::inputs::{FIRST_BYTE_MARK, InputKey, Site};
use crate::ir::InstructionId;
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
    /// Contents that say which of those bytes are poison.
    PoisonMarks(Site),
}

impl InputVariables {
    /// The same meaning and sort give the same variable.
    pub(super) fn variable(&mut self, terms: &mut Terms, meaning: Meaning, sort: Sort, name: &str) -> TermId {
        let variable = *self.variables.entry((meaning, sort)).or_insert_with(|| terms.variable(sort, name));
        self.add(variable, meaning);
        variable
    }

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
        let mut values = self.values_with_zeroes(model, big_endian);
        values.retain(|_, value| *value != BigUint::ZERO);
        values
    }

    pub fn values_with_zeroes(&self, model: &Model, big_endian: bool) -> FxHashMap<InputKey, BigUint> {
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
                _ => {}
            }
        }
        for &(variable, offset, byte) in &model.bytes {
            let key = match self.meanings.get(&variable) {
                Some(&Meaning::Bytes(site)) => InputKey::Byte { site, offset },
                Some(&Meaning::PoisonMarks(site)) => {
                    InputKey::Poison { site, index: FIRST_BYTE_MARK.wrapping_add(offset) }
                }
                _ => continue,
            };
            values.insert(key, byte.into());
        }
        values
    }
}
