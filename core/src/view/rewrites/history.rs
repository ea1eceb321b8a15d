//! What the views of a check's rewriting work out once.

use super::fragments::Writer;
use crate::arrange::Arranged;
use crate::ilr::{Notation, Op, TermId};
use crate::memory::MemoryTheory;
use crate::rewrite::{Firing, Rewriter, Timeline};
use crate::view::listing::shortened;
use crate::view::{Checked, Form};
use rustc_hash::FxHashMap;

const LONGEST_LINE: usize = 160;

pub(super) struct History {
    pub(super) timeline: Timeline,
    /// The formula as it was encoded.
    pub(super) roots: Vec<TermId>,
    /// Of the formula, before the first firing and after each.
    pub(super) sizes: Vec<u32>,
    names: FxHashMap<TermId, String>,
}

impl Checked {
    pub(super) fn rewriter(&self) -> &Rewriter<MemoryTheory> {
        &self.encoding().rewriter
    }

    pub(super) fn log(&self) -> &[Firing] {
        self.rewriter().log.as_deref().unwrap_or_default()
    }

    pub(super) fn history(&self) -> &History {
        self.kept.once(|| {
            let roots = self.run.failures();
            let timeline = Timeline::new(self.rewriter());
            // A normal form goes by the name of the first term that came to it.
            let mut names = self.record().names.clone();
            for (&raw, name) in self.record().names.iter().arranged() {
                if let Some(normal) = self.rewriter().cached(raw).filter(|&it| self.terms()[it].op != Op::Variable) {
                    names.entry(normal).or_insert_with(|| name.clone());
                }
            }
            History { sizes: timeline.sizes(self.terms(), &roots), timeline, roots, names }
        })
    }

    pub(super) fn writer(&self, notation: Notation, room: usize) -> Writer<'_> {
        Writer { terms: self.terms(), names: &self.history().names, notation, room, reach: 1 }
    }

    /// The line of the IR at which the encoder first made this very term.
    pub(super) fn home_of(&self, term: TermId) -> Option<u32> {
        self.outline(Form::Encoded).home(term)
    }

    pub(super) fn ir_line_of(&self, firing: Firing) -> Option<u32> {
        self.home_of(firing.matched).or_else(|| self.home_of(firing.root))
    }

    /// The number and text of the line in the editor.
    pub(in crate::view) fn source_line(&self, ir_line: u32) -> Option<(u32, String)> {
        let at = self.written_at(ir_line)?;
        Some((at.line, shortened(self.line_at(at).trim(), LONGEST_LINE)))
    }
}
