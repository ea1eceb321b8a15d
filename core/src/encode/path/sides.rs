//! What differs when an instruction belongs to one function of a pair.

use super::execution::Execution;
use crate::encode::pairing::{Draw, Pairing, Side};
use crate::ilr::{Op, TermId};

impl Execution<'_, '_> {
    pub fn pairing(&mut self) -> &mut Pairing {
        &mut self.ledger.pairing
    }

    pub fn side(&self) -> Side {
        self.ledger.pairing.side
    }

    /// A variable that has just been made is no choice but an input, and the nth from one source is the same for both
    /// functions.
    pub fn draw(&mut self, source: &str, variable: TermId) -> TermId {
        let (side, guard, width) = (self.side(), self.guard(), self.build.width(variable));
        if side == Side::Neither {
            return variable;
        }
        self.disown(variable);
        let (build, Pairing { draws, copies, .. }) = (&mut *self.build, &mut self.ledger.pairing);
        let earlier: Vec<&Draw> =
            draws.iter().filter(|it| it.source == source && build.width(it.value) == width).collect();
        let ordinal = match earlier.last().filter(|it| it.side == side) {
            Some(last) => {
                let happened = build.resize(last.guard, 32, false);
                build.op(Op::Add, &[last.ordinal, happened])
            }
            None => build.number(32, 0),
        };
        let value = earlier.iter().filter(|it| it.side != side).fold(variable, |otherwise, first| {
            let is_nth = build.op(Op::Eq, &[first.ordinal, ordinal]);
            let is_it = build.and(first.guard, is_nth);
            build.select(is_it, first.value, otherwise)
        });
        copies.extend((value != variable).then_some((variable, value)));
        draws.push(Draw { source: source.into(), side, guard, value, ordinal });
        value
    }

    /// A variable that has just been made is no choice.
    pub fn disown(&mut self, variable: TermId) {
        self.ledger.pairing.choices.retain(|&choice| choice != variable);
    }
}
