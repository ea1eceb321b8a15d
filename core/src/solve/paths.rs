//! The tactic `paths`: where a program's only inputs are choices, it follows each way that they can go.
//!
//! It splits on the first choice that the answer still depends on, so those that a path never comes to cost nothing. A
//! list of up to 12 nodes is 12 cases, and not 2¹².

use super::gates::Gate;
use super::simulation::{Circuit, Lanes};

/// With 128 cases in each.
const MOST_RUNS: usize = 2_000;
/// The open cases grow by a run's worth each time that all split, so with more of them those runs are unlikely to do.
const MOST_OPEN: usize = (MOST_RUNS.ilog2() + 2) as usize * Lanes::BITS as usize;

/// With so few open, it looks like ending soon, and need not wait for its turn in the first runs.
const FEW_OPEN: usize = 3 * Lanes::BITS as usize;
const EAGER_RUNS: usize = 64;

/// Inputs of the circuit, each with its value.
type Case = Vec<(u32, bool)>;

pub(super) struct Paths {
    /// The inputs that may be split on, in the order in which the program reads them.
    choices: Vec<usize>,
    /// Together they cover every model.
    open: Vec<Case>,
    runs: usize,
}

pub(super) enum Progress {
    GoingOn,
    GivenUp,
    NoModel,
    Model(Vec<u32>),
}

impl Paths {
    pub fn new(choices: Vec<usize>) -> Self {
        Self { choices, open: vec![Vec::new()], runs: 0 }
    }

    /// `share` is in runs.
    pub fn is_due(&self, share: usize) -> bool {
        self.runs < share || self.runs < EAGER_RUNS && self.open.len() <= FEW_OPEN
    }

    pub fn step(&mut self, circuit: &mut Circuit) -> Progress {
        self.runs += 1;
        let cases = self.open.split_off(self.open.len().saturating_sub(Lanes::BITS as usize));
        for (known, _) in circuit.known.iter_mut().zip(&circuit.gates).filter(|(_, gate)| **gate == Gate::Input) {
            *known = [0; 2];
        }
        for (lane, case) in cases.iter().enumerate() {
            case.iter().for_each(|&(input, value)| circuit.known[input as usize][usize::from(!value)] |= 1 << lane);
        }
        let mut undecided = match circuit.run() {
            Ok(open) => open & Lanes::MAX >> (Lanes::BITS as usize - cases.len()),
            Err(model) => return Progress::Model(model),
        };
        let matters = circuit.what_matters(undecided);
        for &choice in &self.choices {
            let mut lanes = matters[choice] & undecided;
            undecided &= !lanes;
            while lanes != 0 {
                let case = &cases[lanes.trailing_zeros() as usize];
                self.open.extend([true, false].map(|value| [&case[..], &[(choice as u32, value)]].concat()));
                lanes &= lanes - 1;
            }
        }
        match () {
            () if undecided != 0 || self.runs == MOST_RUNS || self.open.len() > MOST_OPEN => Progress::GivenUp,
            () if self.open.is_empty() => Progress::NoModel,
            () => Progress::GoingOn,
        }
    }
}
