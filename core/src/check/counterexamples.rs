//! From a model to a counterexample: smaller inputs where that is cheap, then the replay.

use super::questions::{Answer, Questions};
use super::{Input, Reason, Remedy, Verdict, Violation, locate, wording};
use crate::arrange::Arranged;
use crate::host::Host;
use crate::ilr::{Op, TermId};
use crate::inputs::{Counterexample, InputKey, Inputs};
use crate::ir::InstructionId;
use crate::options::CheckKind;
use crate::replay::{Outcome, ReadInput, Replay, replay};
use crate::solve::Model;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// Past this, another call of the solver is not cheap.
const MOST_CLAUSES_TO_SHRINK: usize = 20_000;
const WORK_TO_SHRINK: u64 = 60;
/// Times as much. Its pointers would lie billions of bytes into their blocks.
const EFFORT_FOR_A_PAIR: u64 = 8;
const MOST_MISHAPS_TRIED: usize = 16;
const MOST_INPUTS_SHRUNK_SINGLY: usize = 4;
/// The ranges to try in turn, as the least value and the number of values.
const SMALL_RANGES: [(i64, u64); 2] = [(0, 16), (-128, 384)];

impl From<ReadInput> for Input {
    fn from(ReadInput { name, value, .. }: ReadInput) -> Self {
        Self { name, value }
    }
}

impl Questions<'_> {
    /// Replays a model of `question` and reports the failure; if there is none, the verdict is `unknown`.
    pub fn confirm(
        &mut self,
        mut model: Model,
        question: &[TermId],
        focus: Option<(InstructionId, CheckKind)>,
    ) -> Answer<Option<(InstructionId, CheckKind)>> {
        let host = self.host;
        self.findings.can_fail = true;
        self.findings.needs_nan_choices = self.encoding.pairing.lacks_nan_choices;
        if let Some(reason) = self.doubt() {
            self.give_up(reason, None);
            return Ok(None);
        }
        // Another model would have to be challenged again.
        if !self.has_choices() {
            let (calmer, question) = self.prefer_no_mishap(model, question.to_vec())?;
            model = self.with_smaller_inputs(calmer, question);
        }
        self.share_draws(&mut model)?;
        let start = host.now_ms();
        let replayed = match self.original {
            Some(original) => self.replay_alarm(original, &model)?,
            None => {
                let values = self.inputs_in(&model)?;
                let mut inputs = Inputs { scopes: self.encoding.scopes.clone(), values, focus, ..Inputs::default() };
                let run = replay(self.program, &mut inputs, self.options, host);
                let (inputs, run) = self.with_fewer_switches(inputs, run);
                let is_delicate = self.has_choices() || !self.encoding.pairing.copies.is_empty();
                Some(if is_delicate { (inputs, run) } else { self.with_fewer_mishaps(inputs, run) })
            }
        };
        self.report.stats.ms.replay += host.now_ms() - start;
        replayed.map_or(Ok(None), |(inputs, run)| self.report_run(inputs.into(), run))
    }

    pub fn report_run(&mut self, inputs: Counterexample, run: Replay) -> Answer<Option<(InstructionId, CheckKind)>> {
        let failure = match run.outcome {
            Outcome::Failed(failure) => failure,
            Outcome::Interrupted(interrupt) => return Err(interrupt),
            Outcome::Ended(how) | Outcome::Unsupported(how) => {
                self.findings.stray_found_object |= run.stray_found_object;
                self.give_up(Reason::NotReplayed { how }, None);
                return Ok(None);
            }
        };
        let remark = self.has_choices().then(|| format!("; nothing that `{}` may choose matches", self.report.entry));
        let report = &mut *self.report;
        if report.violations.is_empty() {
            report.verdict = Verdict::Unsafe;
            report.explain(None, None);
            report.stats.steps = run.steps;
        }
        if run.allocation_failed && report.remedies.is_empty() {
            report.remedies.push(Remedy::MallocSucceeds);
        }
        report.violations.push(Violation {
            kind: failure.kind,
            location: locate(&self.original.map_or(self.program, |it| &it.program).module, failure.instruction),
            detail: failure.detail + remark.as_deref().unwrap_or_default(),
            conditions: run.conditions,
            replayed: true,
            inputs: run.inputs.into_iter().map(Input::from).collect(),
            lists_only_changes: run.lists_only_changes,
            described: run.described.iter().map(|(name, value)| wording::input(name, value.as_deref())).collect(),
            stdin: run.stdin,
            counters: run.counters,
            preemptions: run.preemptions,
            trace: Vec::new(),
            instruction: Some(failure.instruction),
            when: wording::when(&run.described),
        });
        self.counterexamples.push(inputs);
        Ok(Some((failure.instruction, failure.kind)))
    }

    /// When all checks are decided in one world, a failure that needs no mishap is looked for here.
    fn prefer_no_mishap(&mut self, model: Model, question: Vec<TermId>) -> Answer<(Model, Vec<TermId>)> {
        let mishaps = self.encoding.sensitivity.mishap_variables.clone();
        if !self.options.decides_every_check() || mishaps.is_empty() {
            return Ok((model, question));
        }
        let any = self.any(mishaps)?;
        let calm = [&question[..], &[self.terms().make(Op::Not, &[any])]].concat();
        Ok(self.satisfy(&calm)?.map_or((model, question), |model| (model, calm)))
    }

    /// Leaves out each mishap that the same failure can do without.
    fn with_fewer_mishaps(&self, mut inputs: Inputs, mut run: Replay) -> (Inputs, Replay) {
        let met = run.inputs.iter().map(|input| input.key).filter(|key| matches!(key, InputKey::Mishap(_)));
        let unlisted = inputs
            .values
            .keys()
            .copied()
            .filter(|key| matches!(key, InputKey::Mishap(_) | InputKey::Poison { .. }))
            .arranged();
        let keys: Vec<InputKey> = met.chain(unlisted).unique().take(MOST_MISHAPS_TRIED).collect();
        for key in keys {
            if run.conditions.is_empty() && self.program.pair.is_none() {
                break;
            }
            let mut fewer = inputs.clone();
            fewer.values.remove(&key);
            let other = replay(self.program, &mut fewer, self.options, self.host);
            if other.fails_like(&run) {
                (inputs, run) = (fewer, other);
            }
        }
        (inputs, run)
    }

    pub fn with_smaller_inputs(&mut self, model: Model, question: Vec<TermId>) -> Model {
        let effort = if self.program.pair.is_some() { EFFORT_FOR_A_PAIR } else { 1 };
        if self.inquiry.solver.stats().clauses > MOST_CLAUSES_TO_SHRINK * effort as usize {
            return model;
        }
        self.host.within(WORK_TO_SHRINK * effort, || self.shrink(model, question))
    }

    /// All integer inputs together if that can be done, and else as many as can.
    fn shrink(&mut self, mut model: Model, mut question: Vec<TermId>) -> Model {
        let relevant: FxHashSet<TermId> = self.terms().cone(question.iter().copied()).into_iter().collect();
        let is_wanted = |input: &&TermId| relevant.contains(input) && self.encoding.rewriter.terms.width(**input) >= 16;
        let inputs: Vec<TermId> = self.encoding.inputs.integers.iter().filter(is_wanted).copied().collect();
        let offsets: Vec<TermId> = self.encoding.pairing.offsets.iter().filter(is_wanted).copied().collect();
        self.keep_small(&offsets, &[(0, 1)], &mut question, &mut model);
        let singly = (2..=MOST_INPUTS_SHRUNK_SINGLY).contains(&inputs.len());
        if !self.keep_small(&inputs, &SMALL_RANGES, &mut question, &mut model) && singly {
            for input in inputs {
                self.keep_small(&[input], &SMALL_RANGES, &mut question, &mut model);
            }
        }
        model
    }

    fn keep_small(
        &mut self,
        inputs: &[TermId],
        ranges: &[(i64, u64)],
        question: &mut Vec<TermId>,
        model: &mut Model,
    ) -> bool {
        let length = question.len();
        for &(least, count) in ranges.iter().filter(|_| !inputs.is_empty()) {
            let terms = self.terms();
            question.extend(inputs.iter().map(|&input| {
                let [shift, count] =
                    [least.unsigned_abs(), count].map(|number| terms.number(terms.width(input), number));
                let shifted = terms.make(Op::Add, &[input, shift]);
                terms.make(Op::Ult, &[shifted, count])
            }));
            if let Ok(Some(smaller)) =
                self.inquiry.solver.satisfy_aside(&self.encoding.rewriter.terms, question, self.host)
            {
                *model = smaller;
                return true;
            }
            question.truncate(length);
        }
        false
    }
}
