//! `--prove`: the bounded check, induction, and the other means for loops over arrays, in turns.

use super::attempt::Extent;
use super::limits::Deadline;
use super::proof::prove;
use super::reason::Caveat;
use super::run::{Problem, Run};
use super::{Error, Proof, ProofMeans, Reason, Verdict, wording};
use crate::options::{Options, Unwind};
use crate::transform::witness;

const WORK_BEFORE_A_PROOF: u64 = 1_500;
/// Where there are other means, they are tried once induction has had this much.
const WORK_BEFORE_OTHER_MEANS: u64 = 600;
const WORK_FOR_THE_WITNESS: u64 = 2_000;
const WORK_TO_UNROLL: u64 = 10_000;
const MOST_ROUNDS_TO_UNROLL: u64 = 200_000;

/// A bounded check that is slow gives way to the proof, and is taken up again if that fails. With `exports`, only
/// induction is tried, and its steps are kept even then.
pub(super) fn with_proof(
    ir: &str,
    options: &Options,
    extent: Extent,
    exports: bool,
    host: &Deadline,
) -> Result<Run, Error> {
    let (run, was_cut_short) = host.within_or_not(WORK_BEFORE_A_PROOF, || Run::new(ir, options, extent, host));
    let mut run = run?;
    let is_open = match run.report.verdict {
        Verdict::Unknown => !matches!(run.report.cause, Some(Reason::NoBody { .. } | Reason::UnclearPoison { .. })),
        verdict => verdict == Verdict::Bounded,
    };
    if is_open && run.replayed_program().is_some_and(|program| program.has_threads) {
        run.report.warnings.push(Caveat::ThreadsNotProved.at(Vec::new()));
    } else if is_open {
        let means = if exports || options.no_inference { Vec::new() } else { other_means(&run, options) };
        let work = if means.is_empty() { u64::MAX } else { WORK_BEFORE_OTHER_MEANS };
        let (induced, wants_more) = host.within_or_not(work, || induce(ir, options, &mut run, exports, host));
        induced?;
        for means in means.into_iter().filter(|_| run.report.proof.is_none()) {
            if let Some(proved) = prove_by(means, ir, options, extent, host) {
                return Ok(proved);
            }
        }
        if wants_more && run.report.proof.is_none() {
            run.report.failed_proof = None;
            induce(ir, options, &mut run, exports, host)?;
        }
    }
    if !was_cut_short || run.report.proof.is_some() {
        return Ok(run);
    }
    let mut again = Run::new(ir, options, extent, host)?;
    if again.report.verdict == Verdict::Unknown && run.report.verdict != Verdict::Unknown {
        return Ok(run);
    }
    if matches!(again.report.verdict, Verdict::Bounded | Verdict::Unknown) {
        (again.report.failed_proof, again.induction) = (run.report.failed_proof, run.induction);
        again.report.stats.ms.prove = run.report.stats.ms.prove;
    }
    Ok(again)
}

fn induce(ir: &str, options: &Options, run: &mut Run, exports: bool, host: &Deadline) -> Result<(), Error> {
    if let Problem::Program(subject, _) = &run.problem {
        let encoding = Some(&mut run.encoding).filter(|_| subject.original.is_none());
        run.induction = prove(ir, options, (subject.given(), encoding), &mut run.report, exports, host)?;
    }
    Ok(())
}

/// None for a program with annotations, whose author wants to know what becomes of them.
fn other_means(run: &Run, options: &Options) -> Vec<ProofMeans> {
    let Some(program) = run.replayed_program().filter(|it| !it.has_annotations()) else { return Vec::new() };
    let has_witness = !options.abstract_arrays && witness::applies(program, options);
    let is_counted = run.encoding.obligations.counted_rounds.is_some_and(|rounds| rounds <= MOST_ROUNDS_TO_UNROLL);
    let means = [(has_witness, ProofMeans::WitnessIndex), (is_counted, ProofMeans::Unrolling)];
    means.into_iter().filter_map(|(applies, means)| applies.then_some(means)).collect()
}

/// Only `safe` counts, so that the other verdicts stay those of the bound that was given.
fn prove_by(means: ProofMeans, ir: &str, options: &Options, extent: Extent, host: &Deadline) -> Option<Run> {
    let mut options = options.clone();
    let work = if means == ProofMeans::WitnessIndex {
        options.abstract_arrays = true;
        WORK_FOR_THE_WITNESS
    } else {
        (options.unwind, options.abstract_arrays) = (Unwind::Auto, false);
        WORK_TO_UNROLL
    };
    // It is refused if it does not go with the other options.
    let mut run = host.within(work, || Run::new(ir, &options, extent, host)).ok()?;
    let report = Some(&mut run.report).filter(|it| it.verdict == Verdict::Safe && !it.unsound)?;
    report.proof = Some(Proof { means, ..Proof::default() });
    report.summary = wording::summary(report);
    Some(run)
}
