//! What varisat has learned, which only its proof tells.

use super::clauses::Clauses;
use super::gates::Signal;
use varisat::{Lit, ProofFormat};
use varisat_internal_proof::ProofStep;
use varisat_internal_proof::binary_format::Parser;

/// So that a poll stands for about as much work in either format.
const LEARNED_BETWEEN_POLLS: usize = 32;

#[derive(Default)]
pub(super) struct Learned {
    /// Of the clauses with several literals that came from conflicts.
    pub count: usize,
    /// Consequences with one or two literals. An incremental solver does not list them.
    pub short: Clauses,
}

pub(super) enum ProofReader {
    /// The cheapest to write, and as text it fills varisat's buffer often. It cannot express assumptions or later clauses.
    Drat(Drat),
    Native(Native),
}

impl ProofReader {
    pub fn drat() -> Self {
        Self::Drat(Drat::default())
    }

    pub fn native() -> Self {
        Self::Native(Native::default())
    }

    pub fn is_incremental(&self) -> bool {
        matches!(self, Self::Native(_))
    }

    pub fn format(&self) -> ProofFormat {
        if self.is_incremental() { ProofFormat::Varisat } else { ProofFormat::Drat }
    }

    /// Whether the proof since the last yes shows a search. A native one also holds names, clauses and models.
    pub fn is_searching(&mut self) -> bool {
        match self {
            Self::Drat(_) => true,
            Self::Native(native) if native.unreported < LEARNED_BETWEEN_POLLS => false,
            Self::Native(native) => std::mem::take(&mut native.unreported) > 0,
        }
    }

    pub fn read(&mut self, proof: &[u8], learned: &mut Learned) {
        match self {
            Self::Drat(drat) => drat.read(proof, learned),
            Self::Native(native) => native.read(proof, learned),
        }
    }
}

#[derive(Default)]
pub(super) struct Drat {
    /// A step is a line with a space after each literal. It begins with `d` if it deletes a clause.
    line: Vec<u8>,
    /// Whether the last step added a clause of several literals. If a deletion follows, that only shortened a clause.
    added: bool,
}

impl Drat {
    fn read(&mut self, proof: &[u8], learned: &mut Learned) {
        for piece in proof.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            if piece.ends_with(b"\n") {
                self.read_line(learned);
            }
        }
    }

    fn read_line(&mut self, learned: &mut Learned) {
        let (deletes, length) = (self.line[0] == b'd', self.line.iter().filter(|&&byte| byte == b' ').count());
        learned.count += usize::from(self.added && !deletes);
        self.added = !deletes && length > 1;
        if !deletes && length <= 2 {
            learned.short.push(String::from_utf8_lossy(&self.line).split(' ').take(length).map(|number| {
                let literal = Lit::from_dimacs(number.parse().expect("a literal is a number"));
                Signal::new(literal.index()).negate_if(literal.is_negative())
            }));
        }
        self.line.clear();
    }
}

#[derive(Default)]
pub(super) struct Native {
    parser: Parser,
    /// Begins with a step.
    unread: Vec<u8>,
    /// A step that is cut short is tried again at this length, so that a long one is not read over and over.
    awaited: usize,
    unreported: usize,
}

impl Native {
    fn read(&mut self, proof: &[u8], learned: &mut Learned) {
        self.unread.extend(proof);
        if self.unread.len() < self.awaited {
            return;
        }
        let (mut rest, mut left) = (&self.unread[..], self.unread.len());
        while !rest.is_empty()
            && let Ok(step) = self.parser.parse_step(&mut rest)
        {
            left = rest.len();
            if matches!(step, ProofStep::AtClause { redundant: true, .. }) {
                learned.count += 1;
                self.unreported += 1;
            }
        }
        self.unread.drain(..self.unread.len() - left);
        self.awaited = 2 * left;
    }
}
