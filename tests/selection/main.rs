//! One selection runs through all stages, and the formula speaks of the program as its source does.

mod links;
mod property;
mod stages;
mod values;
