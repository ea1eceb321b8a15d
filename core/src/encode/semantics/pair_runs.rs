//! Runs the two functions of a pair from one state, and compares what they leave.

use super::cells::Cells;
use super::formats::Format;
use super::objects::is_alive;
use super::pair_inputs::{maybe_poison, pointer};
use crate::analysis::UndefUses;
use crate::encode::inputs::Meaning;
use crate::encode::obligations::CutReason;
use crate::encode::pairing::{LOOSE_UNDEF, Side};
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value, leaf_types};
use crate::ilr::{Op, Sort, TermId};
use crate::inputs::{InputKey, Site};
use crate::ir::{Function, InstructionId, Type, TypeId};
use crate::library::{Builtin, FloatIntrinsic, Pair, PairCall};
use crate::memory::{ObjectId, ObjectKind};
use crate::options::CheckKind;

#[derive(Default)]
pub(super) struct PairRuns {
    /// Of the pointer arguments so far, those that later ones may share.
    blocks: Vec<ObjectId>,
    start: Option<State>,
    /// What the first function left, and its result.
    first: Option<(State, Vec<Scalar>)>,
    first_makes_nans: bool,
    /// The first function sets the sign of a float, so a NaN that it gives may not be of either sign.
    first_sets_signs: bool,
}

#[derive(Clone, Copy)]
struct State {
    memory: TermId,
    heap: TermId,
    /// The objects before this one had been made.
    next_object: ObjectId,
}

impl State {
    fn of(run: &mut Execution) -> Self {
        Self { memory: run.path.memory, heap: run.path.heap, next_object: ObjectId::nth(run.build.objects().count()) }
    }

    /// Gives the state that it replaces.
    fn enter(self, run: &mut Execution) -> Self {
        let before = Self::of(run);
        (run.path.memory, run.path.heap) = (self.memory, self.heap);
        before
    }

    fn look<T>(self, run: &mut Execution, look: impl FnOnce(&mut Execution) -> T) -> T {
        let now = self.enter(run);
        let seen = look(run);
        now.enter(run);
        seen
    }
}

impl PairRuns {
    /// `plain` makes it as any entry's argument is made.
    pub fn argument(
        &mut self,
        run: &mut Execution,
        cells: &mut Cells,
        pair: &Pair,
        index: usize,
        plain: impl FnOnce(&mut Execution) -> Flow<Value>,
    ) -> Flow<Value> {
        let value = match run.task.module.types[run.here.instruction().ty] {
            Type::Pointer => pointer(run, cells, pair, index, &mut self.blocks)?.into(),
            _ => plain(run)?,
        };
        Ok(maybe_poison(run, index, value))
    }

    /// Sees each builtin before it is carried out.
    pub fn watch(&mut self, run: &mut Execution, builtin: &Builtin, callee: &Function, arguments: &[Value]) -> Flow {
        let (Some(pair), side) = (&run.task.program.pair, run.side()) else { return Ok(()) };
        match *builtin {
            Builtin::Pair(call) => self.call(run, pair, call, arguments)?,
            Builtin::Stop | Builtin::Finish => Self::end_program(run)?,
            Builtin::Input { .. } if callee.noreturn => Self::end_program(run)?,
            Builtin::MakeSymbolic if run.here.origin().is_some() => {
                return run.unsupported("memory made symbolic inside a function that is compared");
            }
            Builtin::Float(FloatIntrinsic::Abs | FloatIntrinsic::CopySign) => {
                self.first_sets_signs |= side == Side::First
            }
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, run: &mut Execution, pair: &Pair, call: PairCall, arguments: &[Value]) -> Flow {
        let Some(start) = self.start.filter(|_| call == PairCall::Rewind) else {
            (self.start, run.pairing().side) = (Some(State::of(run)), Side::First);
            run.build.objects().uses_all_addresses = !pair.is_from_c;
            return Ok(());
        };
        let left = start.enter(run);
        self.first = Some((left, arguments.first().map_or(Vec::new(), |result| result.to_vec())));
        self.first_makes_nans = run.sensitivity().makes_nans;
        run.path.starved = TermId::FALSE;
        (0..start.next_object.0).map(ObjectId).filter(|id| id.is_real()).for_each(|id| {
            run.build.objects()[id].sealed = TermId::FALSE;
        });
        let [first, second] = [pair.first, pair.second].map(|id| UndefUses::of(run.task.module, id));
        let pairing = run.pairing();
        (pairing.side, pairing.loose_undef) = (Side::Second, first.loose);
        pairing.first_objects = Some(start.next_object..left.next_object);
        let is_excused = pairing.excuses.take().unwrap_or(TermId::FALSE);
        let counts = run.build.not(is_excused);
        run.restrict(counts)?;
        // `undef` cannot stand for a frozen value, though each value of it could.
        if let Some(instruction) = second.loose.or(second.given_out.filter(|_| first.freezes)) {
            run.cut_at(CutReason::Unsupported(LOOSE_UNDEF.into()), instruction);
        }
        Ok(())
    }

    /// Ending the program is no result. Where the first function does so, nothing is known of what the second may do.
    fn end_program(run: &mut Execution) -> Flow {
        match run.side() {
            _ if run.here.origin().is_none() => Ok(()),
            Side::Neither => Ok(()),
            Side::First => run.unsupported("the end of the program, inside a function that is compared"),
            Side::Second => run.check(CheckKind::Mismatch, TermId::TRUE),
        }
    }

    /// The current function returns.
    pub fn compare_if_second(&self, run: &mut Execution, cells: &Cells, result: &[Scalar]) -> Flow {
        let is_outermost = |call: InstructionId| run.task.module.instructions[call].function == run.task.program.start;
        let (Some(pair), Side::Second) = (&run.task.program.pair, run.side()) else { return Ok(()) };
        if run.here.call.is_some_and(is_outermost) {
            self.compare(run, pair, cells, result)?;
        }
        Ok(())
    }

    fn compare(&self, run: &mut Execution, pair: &Pair, cells: &Cells, result: &[Scalar]) -> Flow {
        let (start, (first, expected)) = self.start.zip(self.first.as_ref()).expect("the first function has run");
        let meaning = Meaning::Value(InputKey::witness(run.task.program.first_instruction()));
        let witness = run.variable(meaning, Sort::bits(run.build.pointer_width()), "any_offset");
        run.pairing().witness = Some(witness);
        run.pairing().hints.extend(result.iter().map(|leaf| leaf.term));
        let comparer = Comparer { pair, cells, start, first: *first, witness, nans_match: self.nans_match(run, pair) };

        let mut in_memory = TermId::FALSE;
        for id in (0..start.next_object.0).map(ObjectId).filter(|id| id.is_real()) {
            let is_users = match run.build.objects()[id] {
                ref object if let Site::Global(global) = object.site => {
                    object.kind == ObjectKind::Global { constant: false } && !run.task.module.globals[global].library
                }
                ref object => object.kind == ObjectKind::Block,
            };
            if is_users {
                let differs = comparer.objects(run, id, id);
                in_memory = run.build.or(in_memory, differs);
            }
        }
        let shows_bits = run.sensitivity().sees_float_signs || run.build.decided(in_memory) != Some(false);
        run.pairing().lacks_nan_choices |= self.first_makes_nans && shows_bits && !run.task.world.negative_nans;
        run.sensitivity().sees_float_signs |= self.first_makes_nans && self.first_sets_signs && !pair.is_from_c;

        let mut differs = in_memory;
        let types = leaf_types(&run.task.module.types, run.here.function().result);
        for ((&expected, &given), ty) in expected.iter().zip(result).zip(types) {
            let leaf = comparer.leaves(run, ty, expected, given)?;
            differs = run.build.or(differs, leaf);
        }
        run.check(CheckKind::Mismatch, differs)
    }

    /// Whether any NaN may stand for any other. In IR, that is how a choice is made up for in a world that has none.
    fn nans_match(&self, run: &Execution, pair: &Pair) -> bool {
        pair.is_from_c || self.first_makes_nans && !run.task.world.negative_nans
    }
}

/// Each method gives the condition under which the second function's value cannot stand for the first's.
struct Comparer<'a> {
    pair: &'a Pair,
    cells: &'a Cells,
    start: State,
    first: State,
    /// Objects are compared at this offset, which stands for all.
    witness: TermId,
    nans_match: bool,
}

impl Comparer<'_> {
    fn leaves(&self, run: &mut Execution, ty: TypeId, expected: Scalar, given: Scalar) -> Flow<TermId> {
        let mut differs = match run.task.module.types[ty] {
            Type::Pointer => self.pointers(run, expected, given.term)?,
            _ => run.build.op(Op::Ne, &[expected.term, given.term]),
        };
        if self.nans_match && matches!(run.task.module.types[ty], Type::Float(_)) && run.task.width(ty) <= 64 {
            let format = Format::of(run, ty)?;
            let [ours, theirs] = [expected, given].map(|it| format.is_number(run.build, it.term));
            let either = run.build.or(ours, theirs);
            differs = run.build.and(differs, either);
        }
        Ok(with_poison(run, differs, expected, given))
    }

    /// Two blocks that the functions made themselves match if they are alike.
    fn pointers(&self, run: &mut Execution, expected: Scalar, given: TermId) -> Flow<TermId> {
        let [ours, theirs] = [expected.term, given].map(|it| run.build.targets(it).objects().collect::<Vec<_>>());
        let mut matches = TermId::FALSE;
        for id in ours {
            let (is_it, offset) = (run.build.points_to(expected.term, id), run.build.offset_in(expected.term, id));
            if !id.is_real() {
                let address = run.build.address_of(given);
                let is_alike = match run.build.known(offset) {
                    Some(0) => run.build.is_null(given),
                    _ => run.build.op(Op::Eq, &[offset, address]),
                };
                matches = run.build.select(is_it, is_alike, matches);
                continue;
            }
            let is_own = id >= self.start.next_object;
            if is_own {
                let alive = self.first.look(run, |run| is_alive(run, id));
                let is_usable = run.build.or(alive, expected.poison);
                let dangles = run.build.select(is_usable, TermId::FALSE, is_it);
                let name = &run.task.module.functions[self.pair.first].name;
                run.unsupported_if(dangles, &format!("a result of `{name}` that points to an object that has ended"))?;
            }
            for &other in &theirs {
                let is_own_too =
                    other >= self.first.next_object && run.build.objects()[other].kind == ObjectKind::Block;
                if other == id || is_own && is_own_too {
                    let (is_other, at) = (run.build.points_to(given, other), run.build.offset_in(given, other));
                    let (both, is_level) = (run.build.and(is_it, is_other), run.build.op(Op::Eq, &[offset, at]));
                    let differs = if is_own { self.objects(run, id, other) } else { TermId::FALSE };
                    let is_alike = run.build.select(differs, TermId::FALSE, is_level);
                    matches = run.build.select(both, is_alike, matches);
                }
            }
        }
        Ok(run.build.not(matches))
    }

    /// What the first function has freed can no longer be reached.
    fn objects(&self, run: &mut Execution, ours: ObjectId, theirs: ObjectId) -> TermId {
        let probe = |run: &mut Execution, id: ObjectId| {
            let (place, size) = (run.build.pointer(id, self.witness), run.build.objects()[id].size);
            let is_global = run.build.objects().is_global(id);
            let alive = if is_global { TermId::TRUE } else { is_alive(run, id) };
            let is_inside = run.build.op(Op::Ult, &[self.witness, size]);
            (run.build.and(alive, is_inside), self.cells.read_cell(run, place, 0, 1, false))
        };
        let ((counts, expected), (is_there, given)) =
            (self.first.look(run, |run| probe(run, ours)), probe(run, theirs));
        let mut differs = run.build.op(Op::Ne, &[expected.term, given.term]);
        // Only where objects may touch can pointers to two of them have the same bytes.
        if let (Some(ours), Some(theirs), true) =
            (expected.origin, given.origin, run.task.world.any_placement && !self.pair.is_from_c)
        {
            let [is_ours, is_theirs] = [ours, theirs]
                .map(|it| run.build.points_to_any(it, |_, id| id.is_real() && id < self.start.next_object));
            let (both, is_same) = (run.build.and(is_ours, is_theirs), run.build.op(Op::SameObject, &[ours, theirs]));
            let is_other = run.build.select(is_same, TermId::FALSE, both);
            differs = run.build.or(differs, is_other);
        }
        let differs = with_poison(run, differs, expected, given);
        if is_there == counts && expected == given {
            return TermId::FALSE;
        }
        run.pairing().hints.push(given.term);
        let differs = run.build.select(is_there, differs, TermId::TRUE);
        run.build.and(counts, differs)
    }
}

/// Anything may stand for poison, and poison for nothing else.
fn with_poison(run: &mut Execution, differs: TermId, expected: Scalar, given: Scalar) -> TermId {
    let differs = run.build.or(differs, given.poison);
    run.build.select(expected.poison, TermId::FALSE, differs)
}
