//! Values that hold in every iteration of every loop, for trying one cell's counterexample on all cells.

use super::{InputKey, Inputs, ScopeId, ScopeStep, Scopes, Site};
use crate::ir::InstructionId;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// The calls that lead to an input, innermost first, and its key with the root as its scope.
pub(crate) type Unrolled = (Vec<InstructionId>, InputKey);

#[derive(Clone, Debug, Default)]
pub(crate) struct Usual {
    values: FxHashMap<Unrolled, BigUint>,
    /// The objects whose bytes repeat, and after how many.
    periods: FxHashMap<Site, u64>,
    given: RefCell<FxHashMap<InputKey, BigUint>>,
}

impl InputKey {
    pub fn site_mut(&mut self) -> &mut Site {
        use InputKey::*;
        let (Result { site, .. }
        | Undef { site, .. }
        | Byte { site, .. }
        | Mishap(site)
        | Address(site)
        | Switch(site)
        | Poison { site, .. }) = self;
        site
    }
}

impl Scopes {
    pub fn without_iterations(&self, mut key: InputKey) -> Unrolled {
        let mut calls = Vec::new();
        if let Site::At(scope, _) = key.site_mut() {
            while let Some((parent, step)) = self.last_step(*scope) {
                calls.extend(if let ScopeStep::Call(call) = step { Some(call) } else { None });
                *scope = parent;
            }
            debug_assert_eq!(*scope, ScopeId::ROOT);
        }
        (calls, key)
    }
}

impl Usual {
    /// A later value replaces an earlier one. With a period, a byte stands for all that lie a multiple of it away.
    pub fn add(&mut self, mut input: Unrolled, value: BigUint, period: Option<u64>) {
        if let (InputKey::Byte { site, offset }, Some(period)) = (&mut input.1, period) {
            self.periods.insert(*site, period);
            *offset %= period;
        }
        self.values.insert(input, value);
    }

    fn value(&self, scopes: &Scopes, key: InputKey) -> Option<&BigUint> {
        let mut input = scopes.without_iterations(key);
        if let InputKey::Byte { site, offset } = &mut input.1 {
            *offset %= self.periods.get(site).unwrap_or(&u64::MAX);
        }
        let value = self.values.get(&input)?;
        self.given.borrow_mut().insert(key, value.clone());
        Some(value)
    }
}

impl Inputs {
    pub fn value(&self, key: InputKey) -> Option<&BigUint> {
        self.asked.iter().for_each(|asked| asked.borrow_mut().push(key));
        self.values.get(&key).or_else(|| self.usual.as_ref()?.value(&self.scopes, key))
    }

    /// Of a result, or of so many bytes.
    pub fn is_poison(&self, key: InputKey, bytes: u64) -> bool {
        key.poison_marks(bytes).any(|mark| self.values.get(&mark).is_some_and(|it| *it != BigUint::ZERO))
    }

    pub fn has_addresses(&self) -> bool {
        let usual = self.usual.iter().flat_map(|usual| usual.values.keys().map(|(_, key)| key));
        self.values.keys().chain(usual).any(|key| matches!(key, InputKey::Address(_)))
    }

    /// Turns the usual values that a run has read into ordinary ones.
    pub fn settle(&mut self) {
        self.values.extend(self.usual.take().into_iter().flat_map(|usual| usual.given.into_inner()));
    }
}
