//! A verdict must hold whatever happens around the program. The kindest world is asked first, since its formula is the
//! smallest and its bugs the plainest, and a wider one only if the program could tell the difference.

use super::attempt::{Attempt, Setting};
use super::interleavings::Search;
use super::subject::Subject;
use super::verdict::Depth;
use super::{CheckStatus, Error, Reason, Remedy, Timings, Verdict};
use crate::analysis::Program;
use crate::encode::Interleavings;
use crate::encode::{Encoding, World};
use crate::ilr::TermId;
use crate::options::Switches;
use crate::options::{Addresses, Options, PoisonMode};
use std::cell::{Cell, OnceCell};

/// What every placement may cost, beyond a few times the fixed one.
const WORK_FOR_PLACEMENTS: u64 = 10_000;
const TIMES_THE_FIXED_LAYOUT: u64 = 4;

pub(super) struct Checker<'a> {
    ir: &'a str,
    subject: &'a Subject,
    /// The same in deferred mode, for a module whose mode is unclear.
    deferred: OnceCell<Subject>,
    /// Of all attempts so far.
    ms: Cell<Timings>,
    pub setting: Setting<'a>,
}

/// The world with all that could go wrong in this encoding, placement aside.
fn widened(world: World, encoding: &Encoding) -> World {
    let found = &encoding.sensitivity;
    let negative_nans = world.negative_nans || found.makes_nans && found.sees_float_signs;
    World { mishaps: world.mishaps || found.mishaps, negative_nans, ..world }
}

impl<'a> Checker<'a> {
    pub fn new(ir: &'a str, subject: &'a Subject, setting: Setting<'a>) -> Self {
        Self { ir, subject, deferred: OnceCell::new(), ms: Cell::default(), setting }
    }

    pub fn program(&self) -> &Program {
        &self.subject.program
    }

    fn kindest(&self) -> World {
        World { any_placement: self.setting.options.addresses == Some(Addresses::Symbolic), ..World::default() }
    }

    pub fn at_bound(&self, unwind: u32) -> Result<Attempt, Error> {
        let mut attempt = self.with_every_schedule(self.subject, unwind)?;
        let is_open = self.subject.program.poison_is_unclear && attempt.encoding.sensitivity.poison;
        if is_open && attempt.report.verdict != Verdict::Unknown {
            self.compare_with_deferred(&mut attempt, unwind)?;
        }
        Ok(self.finish(attempt))
    }

    /// Only `unsafe` and `bounded` mean anything here.
    pub fn without_mishaps(&self, unwind: u32) -> Result<Attempt, Error> {
        Ok(self.finish(self.attempt(self.subject, unwind, &mut self.kindest(), |_| Depth::Verdict)?))
    }

    fn finish(&self, mut attempt: Attempt) -> Attempt {
        attempt.report.stats.ms = self.ms.get();
        attempt.summarised()
    }

    pub fn time_taken(&self) -> Timings {
        self.ms.get()
    }

    fn compare_with_deferred(&self, eager: &mut Attempt, unwind: u32) -> Result<(), Error> {
        if self.deferred.get().is_none() {
            let options =
                Options { poison: Some(PoisonMode::Deferred), uses_result: true, ..self.setting.options.clone() };
            _ = self.deferred.set(Subject::new(self.ir, &options, &())?.0);
        }
        let deferred = self.with_every_schedule(self.deferred.get().expect("it is set"), unwind)?;
        let (ours, theirs) = (eager.report.verdict, deferred.report.verdict);
        if ours != theirs {
            let location = eager.report.violations.iter().chain(&deferred.report.violations).next();
            let reason = Reason::UnclearPoison { eager: ours, deferred: theirs };
            let remedies = [PoisonMode::Eager, PoisonMode::Deferred].map(|mode| Remedy::Poison { mode });
            eager.withdraw(reason, location.map(|it| it.location.clone()), remedies.into());
            eager.findings = deferred.findings;
        }
        Ok(())
    }

    fn attempt(
        &self,
        subject: &Subject,
        unwind: u32,
        world: &mut World,
        depth: impl Fn(&Encoding) -> Depth,
    ) -> Result<Attempt, Error> {
        loop {
            let attempt = Attempt::new(self.setting, subject, unwind, *world, &depth)?;
            self.ms.set(self.ms.get().plus(attempt.report.stats.ms));
            let asked = *world;
            world.strays_find_objects |= attempt.findings.stray_found_object;
            world.negative_nans |= attempt.findings.needs_nan_choices;
            if *world == asked {
                return Ok(attempt);
            }
        }
    }

    fn with_every_schedule(&self, subject: &Subject, unwind: u32) -> Result<Attempt, Error> {
        let Setting { options, extent, host } = self.setting;
        let attempt = |interleavings| self.in_every_world(subject, unwind, interleavings);
        let is_free = options.switches == Switches::All && extent.solve && !options.decides_every_check();
        if is_free && subject.program.starts_threads() {
            Search { attempt: &attempt, host }.run()
        } else {
            attempt(Interleavings::Asked)
        }
    }

    fn in_every_world(&self, subject: &Subject, unwind: u32, interleavings: Interleavings) -> Result<Attempt, Error> {
        // A list of all checks, or a formula to print, must cover every world at once.
        let wants_all = self.setting.options.decides_every_check() || !self.setting.extent.solve;
        let mut world = World { mishaps: wants_all, interleavings, ..self.kindest() };
        let mut placeable = None;
        loop {
            let (start, asked) = (self.setting.host.work_done(), world);
            let depth = |it: &Encoding| if widened(asked, it) == asked { Depth::Verdict } else { Depth::Bugs };
            let mut attempt = self.attempt(subject, unwind, &mut world, depth)?;
            let wider = widened(world, &attempt.encoding);
            let work = self.setting.host.work_done() - start;
            let may_move = self.setting.options.addresses.is_none() && attempt.findings.placement_matters;
            if attempt.is_unsafe() && !wants_all {
                // A bug that needs nothing to run out comes first, even if it needs another placement.
                let plainer = placeable.map(|(world, work)| self.anywhere(subject, unwind, world, work)).transpose()?;
                return Ok(plainer.flatten().filter(Attempt::is_unsafe).unwrap_or(attempt));
            }
            if attempt.findings.interrupted {
                let is_heavier = attempt.met_a_limit() && world.mishaps && attempt.report.allocates;
                attempt
                    .report
                    .remedies
                    .extend((is_heavier && !self.setting.options.malloc_succeeds).then_some(Remedy::MallocSucceeds));
                return Ok(attempt);
            }
            if wider != world {
                placeable = placeable.or(may_move.then_some((world, work)));
                world = wider;
                continue;
            }
            if !may_move {
                return Ok(attempt);
            }
            let mut placed = self.anywhere(subject, unwind, world, work)?;
            // Other addresses may lead to code that the fixed ones never reach.
            while let Some(wider) =
                placed.as_ref().filter(|it| wants_all || !it.is_unsafe()).map(|it| widened(world, &it.encoding))
                && std::mem::replace(&mut world, wider) != wider
            {
                placed = self.anywhere(subject, unwind, world, work)?;
            }
            return Ok(match placed {
                Some(placed) if placed.findings.interrupted => without_placements(attempt),
                Some(placed) if placed.is_unsafe() || !attempt.findings.can_fail => placed,
                _ => attempt,
            });
        }
    }

    /// Asks again for every placement. `None` if the addresses cancel out, as in the difference of two pointers.
    fn anywhere(&self, subject: &Subject, unwind: u32, world: World, work: u64) -> Result<Option<Attempt>, Error> {
        let cancels = |it: &Encoding| {
            let has_addresses = it.layout.places != TermId::TRUE || it.rewriter.theory.objects.looked_up;
            !has_addresses && it.interrupt.is_none() && widened(world, it) == world
        };
        let mut world = World { any_placement: true, ..world };
        let budget = WORK_FOR_PLACEMENTS + TIMES_THE_FIXED_LAYOUT * work;
        let depth = |encoding: &Encoding| if cancels(encoding) { Depth::Nothing } else { Depth::Verdict };
        let attempt = self.setting.host.within(budget, || self.attempt(subject, unwind, &mut world, depth))?;
        Ok((!cancels(&attempt.encoding)).then_some(attempt))
    }
}

/// What is left of the verdict in the fixed layout when the others are too hard.
fn without_placements(mut fixed: Attempt) -> Attempt {
    let proved = |status| matches!(status, CheckStatus::Holds | CheckStatus::Unreachable);
    fixed.report.checks.iter_mut().filter(|it| proved(it.status)).for_each(|it| it.status = CheckStatus::Undecided);
    if matches!(fixed.report.verdict, Verdict::Safe | Verdict::Bounded) {
        fixed.withdraw(Reason::TooManyPlacements, None, vec![Remedy::FixedAddresses]);
        fixed.findings.interrupted = true;
    }
    fixed
}
