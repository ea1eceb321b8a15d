//! The options that choose how arrays are handled.

use super::controls::{checkbox, select};
use crate::state::{Language, Store, configure};
use unspool_core::{Memory, Ranges};
use yew::prelude::*;

pub fn arrays(store: &Store) -> Html {
    let (options, is_program) = (&store.job.options, store.job.language != Language::Smt);
    let strategies =
        [(Memory::Seam, "SEAM: maps by object"), (Memory::Fas, "FAS: lists of maps"), (Memory::List, "List of stores")];
    // Each strategy has other parts.
    let choose = configure(store, |job, memory| {
        let options = &mut job.options;
        (options.no_store_maps, options.no_base_normalisation, options.no_intervals) = (false, false, false);
        options.memory = memory;
    });
    let ranges =
        [(Ranges::Eager, "Eager"), (Ranges::Instantiate, "Instantiate"), (Ranges::Loops, "Loops under the bound")];
    let ranges = ranges.into_iter().filter(|it| is_program || it.0 != Ranges::Loops || options.ranges == Ranges::Loops);
    html! {
        <fieldset>
            <legend>{"Arrays"}</legend>
            {select("Memory", strategies, &options.memory, choose)}
            if options.memory != Memory::List {
                {checkbox("Store maps", !options.no_store_maps, configure(store, |job, on: bool| job.options.no_store_maps = !on))}
                {checkbox("Intervals", !options.no_intervals, configure(store, |job, on: bool| job.options.no_intervals = !on))}
            }
            if options.memory != Memory::Seam {
                {checkbox(
                    "Base normalisation",
                    !options.no_base_normalisation,
                    configure(store, |job, on: bool| job.options.no_base_normalisation = !on),
                )}
            }
            {select("Set and copy", ranges, &options.ranges, configure(store, |job, it| job.options.ranges = it))}
            if is_program || options.abstract_arrays {
                {checkbox("Witness index", options.abstract_arrays, configure(store, |job, on| job.options.abstract_arrays = on))}
            }
        </fieldset>
    }
}
