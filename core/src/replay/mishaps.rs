//! What has to go wrong around the program for a run to go as it does, in words.

use super::code::Code;
use super::here::Here;
use super::memory::{Kind, Memory};
use super::names::bytes;
use super::value::Value;
use crate::ir::RegisterId;
use itertools::Itertools;

const ADDRESSES_NAMED: usize = 3;

#[derive(Clone, Default)]
pub(super) struct Mishaps {
    /// Those that have been met so far, in words.
    met: Vec<String>,
    pub allocation_failed: bool,
    /// Whether a pointer that was never set had the address of an object.
    pub stray_found_object: bool,
}

impl Mishaps {
    pub fn count(&self) -> usize {
        self.met.len()
    }

    /// `what` goes on from the name of the user's instruction.
    pub fn note(&mut self, here: Here, what: &str) {
        self.met.push(format!("{} {what}", here.call_in_words()));
    }

    pub fn note_that(&mut self, condition: String) {
        self.met.push(condition);
    }

    /// Looks at the arguments that the entry function is called with.
    pub fn note_aliasing(&mut self, code: &Code, memory: &Memory, arguments: &[Value]) {
        let pointers = arguments.iter().zip(0..).filter_map(|(value, index)| {
            let pointer = value.first()?;
            Some((code.parameter(RegisterId(index)).text, pointer.object()?, pointer.bits.low()))
        });
        let pointers: Vec<_> = pointers.collect();
        for (position, (name, id, address)) in pointers.iter().enumerate() {
            let object = &memory[*id];
            self.met.extend(match pointers[..position].iter().find(|earlier| earlier.1 == *id) {
                _ if matches!(object.kind, Kind::Global(_)) => {
                    Some(format!("`{name}` points into {}", code.names.object(object)))
                }
                Some((other, _, at)) if at == address => {
                    Some(format!("`{other}` and `{name}` point to the same place"))
                }
                Some((other, _, at)) => {
                    let side = if address > at { "after" } else { "before" };
                    Some(format!("`{name}` points {} {side} `{other}`", bytes(address.abs_diff(*at))))
                }
                None => None,
            });
        }
    }

    /// Each can follow "if".
    pub fn conditions(&self, code: &Code, memory: &Memory) -> Vec<String> {
        let placed = memory.iter().filter(|(_, object)| code.is_placed_by_inputs && object.address != 0);
        let mut places =
            placed.map(|(_, object)| format!("{} lies at {:#x}", code.names.object(object), object.address));
        let mut conditions: Vec<String> = self.met.iter().unique().cloned().collect();
        conditions.extend(places.by_ref().take(ADDRESSES_NAMED));
        conditions.extend(places.next().map(|_| "other objects lie at certain addresses".into()));
        conditions
    }
}
