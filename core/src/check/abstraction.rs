//! `--abstract-arrays`: the transformed program is checked, and its alarms are tried on the original.

use super::questions::{Answer, Questions};
use super::reason::Caveat;
use super::subject::Original;
use super::{Error, Reason, Warning, locate};
use crate::arrange::Arranged;
use crate::host::Interrupt;
use crate::ilr::TermId;
use crate::inputs::{InputKey, Inputs, Site, Unrolled, Usual};
use crate::ir::{Module, Operation, Type};
use crate::options::Options;
use crate::replay::{Outcome, Replay, replay};
use crate::solve::Model;
use crate::transform::witness::Abstraction;
use itertools::Itertools;
use num_bigint::BigUint;

/// What an array of unknown type is taken to hold: `int`.
const USUAL_ELEMENT_SIZE: u64 = 4;

pub(super) fn validate(options: &Options) -> Result<(), Error> {
    match options.abstract_arrays && options.decides_every_check() {
        true => {
            Err(Error::Options("the witness index gives one verdict: it cannot go with deciding every check".into()))
        }
        false => Ok(()),
    }
}

/// The loops that are left to the bound, and why.
pub(super) fn warnings(abstraction: &Abstraction, original: &Module) -> Vec<Warning> {
    let left = abstraction.loops.iter().filter_map(|it| Some((locate(original, it.statement), it.obstacle.as_ref()?)));
    left.map(|(location, obstacle)| Caveat::LoopLeft { line: location.line, obstacle }.at(vec![location])).collect()
}

impl Original {
    /// `None` for an input that the transformation added.
    fn translate(&self, (calls, mut key): Unrolled) -> Option<Unrolled> {
        let back = &self.derivation;
        match key.site_mut() {
            Site::At(_, id) => *id = back.old_instruction(*id)?,
            Site::Global(id) => *id = back.old_global(*id)?,
            Site::Function(id) => *id = back.old_function(*id)?,
        }
        Some((calls.iter().map(|&call| back.old_instruction(call)).collect::<Option<_>>()?, key))
    }

    /// Of the array that arbitrary bytes belong to.
    fn element_size(&self, mut key: InputKey) -> u64 {
        let module = &self.program.module;
        let mut ty = match *key.site_mut() {
            Site::Global(global) => module.globals[global].ty,
            Site::At(_, id) if let Operation::Alloca { element, .. } = module.instructions[id].operation => element,
            _ => return USUAL_ELEMENT_SIZE,
        };
        while let Type::Array { element, .. } = module.types[ty] {
            ty = element;
        }
        module.types.allocation_size(ty).max(1)
    }
}

impl Questions<'_> {
    /// Runs the original with the model's values in every iteration, and then in every cell. Gives a run that fails.
    pub fn replay_alarm(&mut self, original: &Original, model: &Model) -> Answer<Option<(Inputs, Replay)>> {
        let module = &self.program.module;
        let values = self.encoding.inputs.values(model, module.types.big_endian());
        let translate = |(key, value)| Some((original.translate(self.encoding.scopes.without_iterations(key))?, value));
        let values: Vec<(Unrolled, BigUint)> = values.into_iter().arranged().filter_map(translate).collect();
        let has_bytes = values.iter().any(|((_, key), _)| matches!(key, InputKey::Byte { .. }));
        let has_repeats = !values.iter().map(|(input, _)| input).all_unique();

        // The witness's iteration is encoded before the last, so its values come first.
        let attempts = [(true, false), (true, true), (false, false)];
        for (earliest, every_cell) in
            attempts.into_iter().zip([true, has_bytes, has_repeats]).filter(|it| it.1).map(|it| it.0)
        {
            let mut usual = Usual::default();
            let mut add = |(input, value): &(Unrolled, BigUint)| {
                usual.add(input.clone(), value.clone(), every_cell.then(|| original.element_size(input.1)));
            };
            if earliest {
                values.iter().rev().for_each(&mut add)
            } else {
                values.iter().for_each(&mut add)
            }
            let mut inputs = Inputs { usual: Some(usual), ..Inputs::default() };
            let run = replay(&original.program, &mut inputs, self.options, self.host);
            match run.outcome {
                Outcome::Failed(_) => {
                    inputs.settle();
                    return Ok(Some((inputs, run)));
                }
                Outcome::Interrupted(stop @ Interrupt::Stopped(_)) => return Err(stop),
                _ => {}
            }
        }
        self.report_alarm(model).map(|()| None)
    }

    fn report_alarm(&mut self, model: &Model) -> Answer<()> {
        let failures: Vec<TermId> = self.encoding.obligations.checks.iter().map(|check| check.failure).collect();
        let first = self.truth_in(model, &failures)?.iter().position(|&fails| fails).unwrap_or(0);
        let check = self.encoding.obligations.checks[first];
        let location = locate(&self.program.module, check.instruction);
        let reason = Reason::UnconfirmedAlarm { check: check.kind, line: location.line };
        self.give_up(reason, Some(location));
        Ok(())
    }
}
