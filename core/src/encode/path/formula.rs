//! What all paths share: the terms, the tree of execution conditions, and the ledger.

use super::execution::{Execution, Ledger};
use super::guards::Guards;
use super::merge::Merger;
use super::state::Path;
use crate::encode::builder::Builder;
use crate::encode::company::Company;
use crate::encode::obligations::Obligations;
use crate::encode::position::Position;

pub(crate) struct Formula<'a> {
    pub build: Builder<'a>,
    guards: Guards,
    ledger: Ledger,
}

impl<'a> Formula<'a> {
    pub fn new(build: Builder<'a>) -> Self {
        Self { build, guards: Guards::default(), ledger: Ledger::default() }
    }

    pub fn at<'e>(&'e mut self, here: Position<'a>, path: &'e mut Path) -> Execution<'e, 'a> {
        let Self { build, guards, ledger } = self;
        Execution { task: here.task, here, build, path, guards, ledger }
    }

    /// One path for several that exclude each other; `None` for none.
    pub fn merge(&mut self, here: Position<'a>, paths: Vec<Path>) -> Option<Path> {
        Merger { build: &mut self.build, guards: &mut self.guards, here }.merge(paths)
    }

    /// The number of terms, with all else weighed in terms by the memory that it takes.
    pub fn weight(&self) -> usize {
        let (rewriter, obligations) = (&self.build.rewriter, &self.ledger.obligations);
        let recorded = self.build.record.as_ref().map_or(0, |record| record.origins.len() / 4 + record.blocks.len());
        let kept = self.guards.count() + obligations.checks.len() / 4 + obligations.cuts.len();
        rewriter.terms.count() + recorded + kept + 16 * rewriter.theory.objects.count()
    }

    /// From the first call on, instructions report to it.
    pub fn company(&mut self) -> &mut Company {
        self.ledger.company.get_or_insert_default()
    }

    /// Those that have been entered since they were last taken.
    pub fn take_obligations(&mut self) -> Obligations {
        std::mem::take(&mut self.ledger.obligations)
    }

    pub fn enter(&mut self, obligations: Obligations) {
        self.ledger.obligations.append(obligations);
    }

    pub fn finish(self) -> (Builder<'a>, Ledger) {
        (self.build, self.ledger)
    }
}
