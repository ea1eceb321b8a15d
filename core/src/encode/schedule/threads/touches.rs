//! What comes of an instruction's accesses to memory.

use super::Interleaver;
use super::merging::print_of;
use super::state::{Constants, Runner};
use crate::encode::company::{Touch, TouchKind};
use crate::encode::path::{Flow, Path};
use crate::encode::sharing::{Access, Role};
use crate::fingerprint::fingerprint;
use crate::ilr::TermId;
use crate::library::Section;
use crate::memory::ObjectId;

impl<'a> Interleaver<'_, 'a> {
    /// `before` is what `show_own_stores` gave, and `is_first` whether the instruction has begun the turn.
    pub(super) fn account_for_touches(&mut self, runner: &mut Runner<'a>, before: Path, is_first: bool) -> Flow {
        let section = runner.thread.step.and_then(|step| step.section);
        let is_leaving = runner.thread.step.is_some_and(|step| step.section.is_none());
        for touch in std::mem::take(&mut self.formula.company().touches) {
            // The locals of `main` end with the threads.
            if touch.length.is_some() || !is_leaving {
                self.learn_from(runner, &touch, section);
            }
            self.check_for_race(runner, &touch)?;
            if self.buffer(runner, &touch, &before, is_first) {
                runner.thread.note_change();
            } else {
                self.note_write(runner, &touch, &before);
                self.note_constant(&mut runner.state.constants, &touch);
            }
        }
        Ok(())
    }

    pub(super) fn learn_from(&mut self, runner: &Runner<'a>, touch: &Touch, section: Option<Section>) {
        // What comes before the first thread starts comes before all.
        if runner.state.threads.len() == 1 {
            return;
        }
        let role = match section.filter(|_| touch.length.is_some()) {
            Some(Section::Lock | Section::Join) => Role::Acquires,
            Some(Section::Release) => Role::Releases,
            _ => Role::Plain,
        };
        let mut locks = Vec::new();
        for &(lock, _) in runner.thread.locks.iter().filter(|(_, is_shared)| !is_shared) {
            locks.extend(self.place_of(lock).map(|(id, offset)| (self.formula.build.objects()[id].site, offset)));
        }
        let (build, thread) = (&mut self.formula.build, &runner.thread);
        let length = touch.length.map(|length| build.bounds(length).1);
        for (id, offsets) in build.targets(touch.pointer).iter() {
            if build.objects().is_accessible(id, true) {
                let (first, last) = offsets.unsigned();
                let bytes = length.map_or((0, u64::MAX), |length| (first as u64, (last as u64).saturating_add(length)));
                let (operation, writes, clock) =
                    (thread.operation(), touch.kind == TouchKind::Writes, thread.clock.clone());
                self.sharing.note(
                    build.objects()[id].site,
                    Access { operation, bytes, writes, role, locks: locks.clone(), clock },
                );
            }
        }
    }

    /// If it is always the same, in a real object.
    fn place_of(&mut self, pointer: TermId) -> Option<(ObjectId, u64)> {
        let targets = self.formula.build.targets(pointer);
        let id = targets.only().filter(|id| id.is_real())?;
        Some((id, targets.offsets(id)?.single()?))
    }

    pub(super) fn note_constant(&mut self, constants: &mut Constants, touch: &Touch) {
        let Some(stored) = &touch.stored else { return };
        let Some(place) = self.place_of(touch.pointer) else { return };
        let print = Some(print_of(&mut self.formula.build, &stored.value)).filter(|&print| print != 0);
        let print = print.map_or(0, |print| fingerprint((place, print)));
        constants.print ^= print ^ constants.cells.insert(place, print).unwrap_or(0);
    }
}
