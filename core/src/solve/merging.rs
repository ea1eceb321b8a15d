//! The tactic `merge`, after Kuehlmann's sweeping. Gates that agree on many inputs are proved equal, from the inputs
//! up, and become one. Two ways of computing a thing then share all that follows, until comparing them is trivial.

use super::clauses::{Clauses, Cnf};
use super::gates::{Gate, Gates, Signal};
use super::sat::{Outcome, Sat, Watch};
use super::simulation::{Circuit, Lanes};
use crate::fingerprint::fingerprint;
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, BinaryHeap};

/// Each sweep of the circuit allows a proof so many gates and learned clauses.
const SWEEPS: [(usize, usize); 4] = [(128, 64), (512, 1_000), (2_048, 8_000), (8_192, 50_000)];
const SMALLEST_WINDOW: usize = 32;
/// A gate that has one of its values less often than this agrees with too many others by chance.
const FEWEST_OF_A_VALUE: u32 = 16;
/// Work is counted in gates that a proof looks at. These are what else costs as much.
const WORK_OF_A_CALL: usize = 40;
const WORK_OF_A_LEARNED: usize = 10;
const GATES_COPIED_PER_WORK: usize = 16;
/// A proof that succeeds counts for so many times less, since more are likely to follow.
const DISCOUNT: usize = 8;

/// What each gate has done in the runs so far, up to its sign.
#[derive(Clone, Copy, Default)]
struct Behaviour {
    /// Its first value.
    is_flipped: bool,
    hash: u64,
    /// How often it had the other one.
    changes: u32,
}

pub(super) struct Merging {
    behaviours: Vec<Behaviour>,
    pub runs: u32,
    /// By gate, an earlier one that is proved to equal it.
    twins: Vec<Option<Signal>>,
    sweep: Sweep,
    pub work: usize,
}

/// The circuit is built anew, gate by gate.
#[derive(Default)]
struct Sweep {
    number: usize,
    gates: Gates,
    /// By gate of the circuit, the new one.
    images: Vec<Signal>,
    /// By behaviour, the first and the latest gate that have it.
    classes: FxHashMap<u64, [usize; 2]>,
    /// New gates that have been merged into others.
    replaced: FxHashMap<usize, Signal>,
}

impl Merging {
    pub fn new(circuit: &Circuit) -> Self {
        let count = circuit.gates.len();
        let (behaviours, twins) = (vec![Behaviour::default(); count], vec![None; count]);
        Self { behaviours, runs: 0, twins, sweep: Sweep::default(), work: 0 }
    }

    /// The circuit has just been run with a value for each input.
    pub fn observe(&mut self, circuit: &Circuit) {
        for (behaviour, known) in self.behaviours.iter_mut().zip(&circuit.known) {
            behaviour.is_flipped |= self.runs == 0 && known[0] & 1 == 1;
            let changed = known[usize::from(behaviour.is_flipped)];
            behaviour.hash = fingerprint((behaviour.hash, changed));
            behaviour.changes += changed.count_ones();
        }
        self.runs += 1;
        self.work += circuit.gates.len() / (8 * GATES_COPIED_PER_WORK);
    }

    pub fn has_given_up(&self) -> bool {
        self.sweep.number == SWEEPS.len()
    }

    /// Goes on until it has tried a proof. Says whether the circuit is now known to have no model.
    pub fn step(&mut self, circuit: &Circuit) -> bool {
        while let Some(&gate) = circuit.gates.get(self.sweep.images.len()) {
            let work = self.work;
            self.copy(gate);
            if self.work > work {
                return false;
            }
        }
        let sweep = std::mem::take(&mut self.sweep);
        self.sweep.number = sweep.number + 1;
        self.work += circuit.gates.len() / GATES_COPIED_PER_WORK;
        let required = circuit.required.renamed(|literal| sweep.image(literal));
        let has_merged = self.twins.iter().any(Option::is_some);
        let (window, learned) = SWEEPS[sweep.number];
        has_merged && refutes(&sweep.gates, &required, 4 * window, learned, &mut self.work)
    }

    fn copy(&mut self, gate: Gate) {
        let (number, sweep) = (self.sweep.images.len(), &mut self.sweep);
        if let Some(twin) = self.twins[number] {
            return sweep.images.push(sweep.image(twin));
        }
        let (before, gate) = (sweep.gates.count(), gate.map(|operand| sweep.image(operand)));
        let image = sweep.gates.make(gate);
        sweep.images.push(sweep.replaced.get(&image.index()).map_or(image, |&it| image.moved_to(it)));
        let Behaviour { is_flipped, hash, changes } = self.behaviours[number];
        if image.index() < before || changes.min(self.runs * Lanes::BITS - changes) < FEWEST_OF_A_VALUE {
            return;
        }
        let class = *sweep.classes.entry(hash).or_insert([number; 2]);
        for (place, &other) in class.iter().enumerate().rev() {
            let twin = Signal::new(other).negate_if(is_flipped != self.behaviours[other].is_flipped);
            let is_tried = place == 0 && other == class[1];
            if other != number && gate != Gate::Input && !is_tried && self.are_equal(image, self.sweep.image(twin)) {
                let equal = self.sweep.image(twin);
                self.sweep.replaced.insert(image.index(), image.moved_to(equal));
                (self.sweep.images[number], self.twins[number]) = (equal, Some(twin));
                return;
            }
        }
        self.sweep.classes.insert(hash, [class[0], number]);
    }

    fn are_equal(&mut self, a: Signal, b: Signal) -> bool {
        let mut differ = Clauses::default();
        differ.require(&[a, b]);
        differ.require(&[!a, !b]);
        let (window, learned) = SWEEPS[self.sweep.number];
        refutes(&self.sweep.gates, &differ, window, learned, &mut self.work)
    }
}

impl Sweep {
    fn image(&self, signal: Signal) -> Signal {
        signal.moved_to(self.images[signal.index()])
    }
}

/// Tries ever larger windows, for as long as they have models.
fn refutes(gates: &Gates, required: &Clauses, largest: usize, learned: usize, all_work: &mut usize) -> bool {
    let (mut size, mut work) = (SMALLEST_WINDOW, 0);
    let is_refuted = loop {
        let (cnf, is_whole) = window(gates, required, size);
        let mut sat = Sat::for_one_question();
        sat.add(&cnf.clauses, &()).expect("nothing interrupts it");
        let (outcome, _, found) = sat.solve(&[], Budget(learned));
        work += WORK_OF_A_CALL + size + WORK_OF_A_LEARNED * found.count;
        match outcome {
            Outcome::Model(_) if size < largest && !is_whole => size *= 4,
            outcome => break matches!(outcome, Outcome::NoModel),
        }
    };
    *all_work += if is_refuted { work / DISCOUNT } else { work };
    is_refuted
}

/// Clauses for only the latest gates below these, as if the others were inputs, and whether that leaves any out.
fn window(all: &Gates, required: &Clauses, size: usize) -> (Cnf, bool) {
    let mut frontier = BinaryHeap::from_iter(required.iter().flatten().map(|literal| literal.index()));
    let (mut inside, mut gates, mut images) = (BTreeSet::new(), Gates::default(), FxHashMap::default());
    while inside.len() < size
        && let Some(index) = frontier.pop()
    {
        if inside.insert(index) {
            frontier.extend(all.all()[index].operands().iter().map(|operand| operand.index()));
        }
    }
    let is_whole = frontier.is_empty();
    for index in frontier.into_iter().filter(|index| !inside.contains(index)) {
        images.entry(index).or_insert_with(|| gates.input());
    }
    let image = |images: &FxHashMap<usize, Signal>, signal: Signal| signal.moved_to(images[&signal.index()]);
    for index in inside {
        images.insert(index, gates.make(all.all()[index].map(|operand| image(&images, operand))));
    }
    let clauses = required.renamed(|literal| image(&images, literal));
    (Cnf::new(&gates, &clauses, &()).expect("a window is within the limits"), is_whole)
}

/// In learned clauses.
struct Budget(usize);

impl Watch for Budget {
    fn goes_on(&mut self, learned: usize) -> bool {
        learned < self.0
    }
}
