//! What an encoding takes for granted of the program's surroundings, and whether that mattered.

use super::inputs::Meaning;
use super::value::{Scalar, Value};
use super::{Encoder, Flow};
use crate::ilr::{Sort, TermId};
use crate::inputs::InputKey;
use crate::library::Mishap;
use crate::options::CheckKind;

/// By default the kindest surroundings, whose formula is the smallest. Each field admits more runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct World {
    /// Resources may run out, and pointer parameters may alias.
    pub mishaps: bool,
    pub negative_nans: bool,
    pub any_placement: bool,
    /// A pointer that was never set points into the object that has its address.
    pub strays_find_objects: bool,
}

/// Where a wider world could make a difference.
#[derive(Default)]
pub(crate) struct Sensitivity {
    pub mishaps: bool,
    pub makes_nans: bool,
    pub sees_float_signs: bool,
    /// The conditions under which two pointers are unequal only because of where their objects lie.
    pub coincidences: Vec<TermId>,
    /// The other poison mode could give another verdict.
    pub poison: bool,
    /// `abort` was taken for an assumption.
    pub abort: bool,
    /// Those that the solver may choose.
    pub mishap_variables: Vec<TermId>,
}

impl Encoder<'_> {
    /// The condition that it happens at the current instruction.
    pub fn mishap(&mut self, mishap: Mishap) -> TermId {
        let (is_possible, name) = match mishap {
            Mishap::Allocation => (self.world.mishaps, "malloc_fails"),
            Mishap::Output => (self.world.mishaps, "output_fails"),
            Mishap::Stack => (self.world.mishaps, "stack_ends"),
            Mishap::Aliasing => (self.world.mishaps, "aliases"),
            Mishap::NegativeNan => (self.world.negative_nans, "negative_nan"),
        };
        self.sensitivity.mishaps |= mishap != Mishap::NegativeNan;
        if !is_possible {
            return TermId::FALSE;
        }
        let happens = self.variable(Meaning::Value(InputKey::Mishap(self.site())), Sort::BOOL, name);
        self.sensitivity.mishap_variables.push(happens);
        if mishap == Mishap::Output {
            self.run_out_if(happens);
        }
        happens
    }

    pub fn run_out_if(&mut self, condition: TermId) {
        self.path.starved = self.build.or(self.path.starved, condition);
    }

    /// Giving up once a resource has run out is no bug.
    pub fn abort<T>(&mut self) -> Flow<T> {
        if self.program.abort_is_assumption {
            self.sensitivity.abort |= self.is_on(CheckKind::Abort);
        } else {
            let unprovoked = self.build.not(self.path.starved);
            self.check(CheckKind::Abort, unprovoked)?;
        }
        self.end_program()
    }

    /// Past a test for null, the result of an allocation is its block. That keeps what is built from it constant.
    pub fn sharpen(&mut self, value: Value) -> Value {
        if let (Value::One(scalar), false) = (&value, self.fallible.is_empty())
            && self.build.width(scalar.term) == 0
            && let Some(&(fails, block)) = self.fallible.get(&self.build.normal(scalar.term))
            && self.decide(fails) == Some(false)
        {
            return Value::One(Scalar { term: block, ..*scalar });
        }
        value
    }
}
