//! What has to go wrong around the program for a run to go as it does, in words.

use super::machine::Machine;
use super::memory::Kind;
use super::value::Value;
use crate::inputs::InputKey;
use crate::ir::RegisterId;
use itertools::Itertools;

const ADDRESSES_NAMED: usize = 3;

impl Machine<'_> {
    /// Each can follow "if".
    pub fn conditions(&self) -> Vec<String> {
        let placed = self.state.memory.iter().filter(|(_, object)| self.is_placed_by_inputs && object.address != 0);
        let mut places =
            placed.map(|(_, object)| format!("{} lies at {:#x}", self.names.object(object), object.address));
        let mut conditions: Vec<String> = self.mishaps.iter().unique().cloned().collect();
        conditions.extend(places.by_ref().take(ADDRESSES_NAMED));
        conditions.extend(places.next().map(|_| "other objects lie at certain addresses".into()));
        conditions
    }

    pub fn is_mishap_chosen(&mut self) -> bool {
        let key = InputKey::Mishap(self.site());
        !self.input_bits(key, 1).is_zero()
    }

    /// Whether the call that the user's code is in fails for want of a resource.
    pub fn runs_out(&mut self) -> bool {
        let fails = self.mishap_happens();
        if fails {
            self.state.starved = true;
            self.note_mishap("fails");
        }
        fails
    }

    /// `what` goes on from the name of the user's instruction.
    pub fn note_mishap(&mut self, what: &str) {
        let subject = self.call_in_words();
        self.mishaps.push(format!("{subject} {what}"));
    }

    /// As in "`malloc` at line 7".
    pub fn call_in_words(&mut self) -> String {
        let id = self.blame().instruction;
        let name = self.names.callee(id).map_or("the operation".into(), |it| format!("`{}`", self.names.function(it)));
        format!("{name} at {}", self.names.line(id))
    }

    /// Looks at the arguments that the entry function is called with.
    pub fn note_aliasing(&mut self, arguments: &[Value]) {
        let pointers = arguments.iter().zip(0..).filter_map(|(value, index)| {
            let pointer = value.first()?;
            Some((self.parameter(RegisterId(index)).text, pointer.object()?, pointer.bits.low()))
        });
        let pointers: Vec<_> = pointers.collect();
        for (position, (name, id, address)) in pointers.iter().enumerate() {
            let object = &self.state.memory[*id];
            self.mishaps.extend(match pointers[..position].iter().find(|earlier| earlier.1 == *id) {
                _ if matches!(object.kind, Kind::Global(_)) => {
                    Some(format!("`{name}` points into {}", self.names.object(object)))
                }
                Some((other, _, at)) if at == address => {
                    Some(format!("`{other}` and `{name}` point to the same place"))
                }
                Some((other, _, at)) => {
                    let side = if address > at { "after" } else { "before" };
                    Some(format!("`{name}` points {} {side} `{other}`", super::names::bytes(address.abs_diff(*at))))
                }
                None => None,
            });
        }
    }
}
