//! A lock or the like is shown as what it means, and not as its bytes.

use super::Picture;
use crate::replay::debugger::view::{Cell, Content};
use crate::replay::machine::State;
use crate::replay::thread_words::thread_name;
use crate::replay::value::ObjectId;
use itertools::Itertools;

impl Picture<'_> {
    pub(super) fn sum_up_lock(&self, cell: &mut Cell) {
        if !self.code.program.has_threads || !cell.ty.ends_with("_t") {
            return;
        }
        let Some(placed) = self.placed.iter().find(|placed| placed.cell == cell.id) else { return };
        let meaning = |state| self.meaning(state, &cell.ty, placed.object, placed.start as u64);
        if let Some(now) = meaning(self.state) {
            cell.changed = meaning(self.before).is_some_and(|before| before != now);
            cell.content = Content::Value(now);
        }
    }

    /// By the layouts in the models.
    fn meaning(&self, state: &State, ty: &str, object: ObjectId, offset: u64) -> Option<String> {
        let contents = &Some(&state.memory).filter(|memory| object.index() < memory.count())?[object].contents;
        let read = |index: u64| {
            contents.read(offset + 4 * index, 4, false, self.code.module.types.big_endian(), self.speller.inputs)
        };
        let word =
            |index| read(index).ok().filter(|found| found.arbitrary.is_empty()).map(|found| found.scalar.bits.low());
        let meaning = match ty.trim_start_matches("pthread_") {
            "mutex_t" | "mtx_t" | "rwlock_t" => word(0).map(|_| {
                let holders =
                    state.threads.holders(&state.memory.pointer(object, offset)).map(thread_name).join(" and ");
                if holders.is_empty() { "free".into() } else { format!("held by {holders}") }
            }),
            "cond_t" | "cnd_t" | "barrier_t" => {
                word(0).map(|set| match (0..32).filter(|it| set >> it & 1 == 1).map(thread_name).join(" and ") {
                    waiters if waiters.is_empty() => "nobody waits".into(),
                    waiters => format!("awaited by {waiters}"),
                })
            }
            "sem_t" => word(1).map(|value| value.to_string()),
            "t" | "thrd_t" => {
                word(u64::from(self.code.module.types.big_endian() && self.code.module.types.pointer_width() == 64))
                    .filter(|&it| it > 0)
                    .map(|it| thread_name(it as usize - 1))
            }
            _ => return None,
        };
        Some(meaning.unwrap_or("not initialised".into()))
    }
}
