//! What an encoding takes for granted of the program's surroundings, and whether that mattered.

use crate::ilr::TermId;

/// By default the kindest surroundings, whose formula is the smallest. Each field admits more runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct World {
    /// Resources may run out, and pointer parameters may alias.
    pub mishaps: bool,
    pub negative_nans: bool,
    pub any_placement: bool,
    /// A pointer that was never set points into the object that has its address.
    pub strays_find_objects: bool,
    pub interleavings: Interleavings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Interleavings {
    /// By `--switches`.
    #[default]
    Asked,
    /// All of them, with every two states merged that can be. The formula is smaller, and may be harder.
    Merged,
    /// With at most this many pre-emptions.
    Switches(u32),
    /// Each thread in turn runs for as long as it can, but for this many exceptions. These are few however many threads
    /// there are (Emmi, Qadeer and Rakamarić).
    Delays(u32),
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
