//! Which of the ways to resolve a read are in use.

use crate::options::{Memory, Options, Ranges};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Strategy {
    /// Reads walk one chain of all stores, instead of using a store map for each object.
    pub(super) flat: bool,
    /// The walk leaps along a list of maps.
    pub(super) maps: bool,
    /// Indices are compared as a base and a constant.
    pub(super) bases: bool,
    pub(super) intervals: bool,
    pub(super) instantiate: bool,
    pub(super) quantify: bool,
    /// The walk makes each comparison a step of its own, to be shown.
    pub(super) stepwise: bool,
}

impl Strategy {
    pub fn of(options: &Options, record: bool) -> Self {
        let is_list = options.memory == Memory::List;
        Self {
            flat: options.memory != Memory::Seam || options.no_store_maps,
            maps: !is_list && !options.no_store_maps,
            bases: !options.no_base_normalisation,
            intervals: !is_list && !options.no_intervals,
            instantiate: options.ranges == Ranges::Instantiate && !options.quantify_ranges,
            quantify: options.quantify_ranges,
            stepwise: record,
        }
    }

    /// A switch that would do nothing is refused.
    pub fn validate(options: &Options) -> Result<(), String> {
        let lacking = match options.memory {
            Memory::List if options.no_store_maps => "store maps",
            Memory::List if options.no_intervals => "intervals",
            Memory::Seam if options.no_base_normalisation => "base normalisation",
            _ => return Ok(()),
        };
        Err(format!("the memory strategy `{}` has no {lacking} to switch off", options.memory))
    }
}

impl Default for Strategy {
    fn default() -> Self {
        Self::of(&Options::default(), false)
    }
}
