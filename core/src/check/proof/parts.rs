//! A proof in parts: each contract against its function's body, and then the program, with the contracts that hold.

use super::search::{Outcome, search};
use super::step::{Goal, LoopRef, Step, cover, loops_at_bound};
use crate::analysis::Program;
use crate::check::limits::Deadline;
use crate::check::questions::Questions;
use crate::check::subject::Subject;
use crate::check::{ContractProof, Error, Proof, ProofStatus, Report, Verdict, WarningKind, locate, wording};
use crate::encode::{CutReason, Encoding};
use crate::host::Host;
use crate::inputs::Inputs;
use crate::ir::{FunctionId, InstructionId};
use crate::library::CONTRACT;
use crate::options::{Options, PoisonMode};
use crate::transform::induction::{Design, contracts_reached, obstacle};
use itertools::Itertools;

/// For each loop, to find out whether the bound covers it after all.
const WORK_TO_SPARE_A_LOOP: u64 = 200;

/// What an attempt at a proof leaves besides the report.
#[derive(Default)]
pub(crate) struct Induction {
    /// The programs in which no check may fail, each with what it is about. The last is the whole program's.
    pub steps: Vec<(String, Step)>,
    /// The run of the counterexample to induction.
    pub witness: Option<(Program, Inputs)>,
}

struct Prover<'a> {
    ir: &'a str,
    goal: Goal<'a>,
    /// Those that are taken to hold.
    contracts: Vec<FunctionId>,
    /// By contract, why it is not.
    obstacles: Vec<(FunctionId, ProofStatus, String)>,
    /// Of the first contract that failed.
    failure: Option<Outcome>,
}

/// Changes the report of a bounded check, whose encoding is given. With `exports`, there are steps even with no proof.
pub(in crate::check) fn prove(
    ir: &str,
    given: &Options,
    (program, encoding): (&Program, Option<&mut Encoding>),
    report: &mut Report,
    exports: bool,
    host: &Deadline,
) -> Result<Induction, Error> {
    let (start, options) = (host.now_ms(), &given.for_a_proof());
    let goal = Goal { program, options, unwind: report.unwind.max(2), spared: &[], host };
    let (seeds, spared) = encoding.map(|it| (loops_at_bound(it), covered_by_bound(goal, it))).unwrap_or_default();
    let reached = contracts_reached(program);
    let mut prover = Prover { ir, goal, contracts: reached.clone(), obstacles: Vec::new(), failure: None };
    let mut parts = prover.prove_contracts()?;

    let design = |goal, contracts: &[FunctionId]| {
        let mut design = Design { contracts: contracts.into(), ..Design::default() };
        // A loop in a function whose calls are replaced is not reached.
        cover(goal, &mut design, seeds.iter().copied().filter(|_| contracts.is_empty()));
        design
    };
    let mut whole = search(goal, design(goal, &prover.contracts));
    let other_ways = [
        (!spared.is_empty()).then_some((&spared[..], &prover.contracts[..])),
        (!prover.contracts.is_empty() && !given.no_inference).then_some((&[], &[])),
    ];
    for (spared, contracts) in other_ways.into_iter().flatten() {
        let goal = Goal { spared, ..goal };
        if let Some(outcome) =
            (!whole.is_proved).then(|| search(goal, design(goal, contracts))).filter(|it| it.is_proved)
        {
            whole = outcome;
        }
    }
    if whole.is_proved
        && program.poison_is_unclear
        && whole.step.as_ref().is_some_and(|it| it.encoding.sensitivity.poison)
    {
        let options = &Options { poison: Some(PoisonMode::Deferred), uses_result: true, ..options.clone() };
        let subject = Subject::new(ir, options, &())?.0;
        let deferred = search(Goal { program: &subject.program, options, ..goal }, Design::default());
        whole = if deferred.is_proved { whole } else { deferred };
    }
    if exports && whole.step.is_none() {
        whole.step = Step::new(goal, &mut Design { observes: false, ..whole.design.clone() }).ok();
    }

    let contracts = reached.iter().map(|&id| prover.describe(id)).collect();
    let is_stuck_at_call = !whole.is_proved && whole.counterexample.is_none();
    if let Some(failure) = prover.failure.filter(|it| is_stuck_at_call && it.counterexample.is_some()) {
        (whole.obstacle, whole.counterexample, whole.witness) =
            (failure.obstacle, failure.counterexample, failure.witness);
        whole.loops.extend(failure.loops);
    }
    let (is_proved, uses_contracts) = (whole.is_proved, !whole.design.contracts.is_empty());
    let (obstacle, counterexample, witness) =
        (whole.obstacle.take(), whole.counterexample.take(), whole.witness.take());
    parts.retain(|_| uses_contracts);
    parts.push(("the program".into(), whole));
    let loops = parts.iter().flat_map(|it| &it.1.loops).unique_by(|it| (&it.name, &it.invariants)).cloned();
    let loops = loops.sorted_by_key(|it| it.location.ir_line).collect();
    let proof = Proof { loops, contracts, obstacle, counterexample, ..Proof::default() };
    let steps = parts.into_iter().filter_map(|(title, outcome)| Some((title, outcome.step?))).collect_vec();
    if is_proved {
        accept(report, proof, &steps, given, uses_contracts);
    } else {
        report.failed_proof = Some(proof);
    }
    report.stats.ms.prove = host.now_ms() - start;
    Ok(Induction { steps, witness })
}

/// The loops at whose bound no run arrives, though the encoder could not see that.
fn covered_by_bound(goal: Goal, encoding: &mut Encoding) -> Vec<LoopRef> {
    let (loops, cuts, mut report) =
        (loops_at_bound(encoding), encoding.obligations.cuts.clone(), Report::blank(goal.options));
    let mut questions = Questions::new(goal.program, goal.options, encoding, &mut report, goal.host);
    let mut is_covered = |&(own, within): &LoopRef| {
        let own = cuts
            .iter()
            .filter(|it| matches!(it.reason, CutReason::Loop { function, id, .. } if (function, id) == (own, within)));
        matches!(goal.host.within(WORK_TO_SPARE_A_LOOP, || questions.reachable(&own.cloned().collect_vec())), Ok(None))
    };
    loops.iter().filter(|it| loops.len() > 1 && is_covered(it)).copied().collect()
}

impl Prover<'_> {
    /// Each may use all the others, and itself. So if one fails, the rest are proved again.
    fn prove_contracts(&mut self) -> Result<Vec<(String, Outcome)>, Error> {
        let Goal { program, options, .. } = self.goal;
        let obstacles = self.contracts.iter().filter_map(|&id| {
            Some((id, ProofStatus::Undecided, format!("it {}", obstacle(program, id, options.checks)?)))
        });
        self.obstacles.extend(obstacles);
        'again: loop {
            self.contracts.retain(|id| self.obstacles.iter().all(|it| it.0 != *id));
            let mut parts = Vec::new();
            for &id in &self.contracts {
                let name = &program.module.functions[id].name;
                let options = &Options { entry: Some(name.clone()), pointer_inputs: None, ..options.clone() };
                let alone = Subject::new(self.ir, options, &())?.0.program;
                let design = Design { contracts: self.contracts.clone(), is_modular: true, ..Design::default() };
                let outcome = search(Goal { program: &alone, options, ..self.goal }, design);
                if !outcome.is_proved {
                    let failure = outcome.counterexample.as_ref().map(|it| &it.failure).or(outcome.obstacle.as_ref());
                    self.obstacles.push((
                        id,
                        ProofStatus::Failed,
                        format!(
                            "its body could not be shown to keep it. {}",
                            failure.map_or("", |it| it.trim_end_matches('.'))
                        ),
                    ));
                    self.failure.get_or_insert(outcome);
                    continue 'again;
                }
                parts.push((format!("the contract of `{}`", name.trim_end_matches(CONTRACT)), outcome));
            }
            return Ok(parts);
        }
    }

    fn describe(&self, contract: FunctionId) -> ContractProof {
        let module = &self.goal.program.module;
        let mut location = locate(module, InstructionId(module.functions[contract].blocks[0].range.start));
        location.function = location.function.trim_end_matches(CONTRACT).into();
        let obstacle = self.obstacles.iter().find(|it| it.0 == contract);
        let status = obstacle.map_or(ProofStatus::Proved, |it| it.1);
        ContractProof {
            location,
            status,
            obstacle: obstacle.map(|it| format!("It is checked at each call instead, since {}.", it.2)),
        }
    }
}

fn accept(report: &mut Report, proof: Proof, steps: &[(String, Step)], options: &Options, uses_contracts: bool) {
    let is_stale = |kind| {
        matches!(
            kind,
            WarningKind::Vacuous | WarningKind::MaybeVacuous | WarningKind::BoundNotFound | WarningKind::Unsound
        )
    };
    report.warnings.retain(|it| !is_stale(it.kind));
    (report.verdict, report.unsound, report.proof) = (Verdict::Safe, false, Some(proof));
    report.explain(None, None);
    report.remedies.clear();
    for (_, step) in steps {
        report.assumed.extend(
            wording::assumptions(&step.program, options, &step.encoding).into_iter().filter(|_| !uses_contracts),
        );
        // The assertions in a function whose calls are replaced are reached in another step.
        report.warnings.extend(
            step.report.warnings.iter().filter(|it| it.kind == WarningKind::Vacuous && !uses_contracts).cloned(),
        );
    }
    report.assumed.extend(uses_contracts.then(|| "The calls that a contract stands for fit on the stack.".into()));
    report.assumed = std::mem::take(&mut report.assumed).into_iter().unique().collect();
    report.certified = options.certify && steps.iter().all(|it| it.1.report.certified);
    let certificates = steps.iter().filter_map(|(title, step)| {
        Some(format!("For the induction on {title}: {}", step.report.certificate.as_ref()?))
    });
    report.certificate = options.certify.then(|| certificates.format(" ").to_string());
    report.summary = wording::summary(report);
}
