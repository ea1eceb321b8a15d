//! What each builtin does.

use super::addresses::address_bits;
use super::assigns::annotation;
use super::calls::{cross, cross_arguments, current_call};
use super::estimates::estimate;
use super::fast_math::loosen;
use super::floats::float_intrinsic;
use super::heap::{Heap, block_size, exit, free};
use super::induction::Induction;
use super::input_calls::InputCalls;
use super::integers::{integer_intrinsic, reduce, with_overflow};
use super::lanes::{lanes, zero};
use super::mishaps::{abort, mishap};
use super::object_queries;
use super::objects::seal;
use super::pair_runs::PairRuns;
use super::poison::require_defined;
use super::pure_calls::PureCalls;
use super::storage::Storage;
use super::witness::witness_call;
use crate::encode::path::{Execution, Flow};
use crate::encode::value::{Scalar, Value};
use crate::ilr::{Op, TermId};
use crate::ir::{Call, FunctionId, Type};
use crate::library::{Builtin, IntegerIntrinsic};
use crate::memory::ObjectId;
use crate::options::CheckKind;
use std::collections::BTreeSet;

#[derive(Default)]
pub(super) struct Builtins {
    heap: Heap,
    input_calls: InputCalls,
    pure_calls: PureCalls,
    induction: Induction,
    pub pair: PairRuns,
}

impl Builtins {
    pub fn call(
        &mut self,
        run: &mut Execution,
        storage: &mut Storage,
        callee: FunctionId,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let call = current_call(&run.here);
        let arguments = cross_arguments(run, callee, call, arguments)?;
        let value = self.apply(run, storage, callee, call, &arguments)?;
        let is_input = matches!(run.task.program.builtin(callee), Some(Builtin::Input { .. } | Builtin::Argument(_)));
        if is_input && !run.task.program.is_pure_call(callee, run.here.instruction()) {
            return Ok(value);
        }
        let instruction = run.here.instruction();
        let value = value.map(|value| loosen(run, instruction.fast_math, instruction.ty, value, 0)).transpose()?;
        let attributes = [&call.result_attributes, &run.task.module.functions[callee].result_attributes].map(Some);
        value.map(|value| cross(run, value, attributes)).transpose()
    }

    pub fn into_assumed_functions(self) -> BTreeSet<FunctionId> {
        self.input_calls.into_assumed_functions()
    }

    fn apply(
        &mut self,
        run: &mut Execution,
        storage: &mut Storage,
        callee: FunctionId,
        call: &Call,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        use Builtin::*;
        let builtin = run.task.program.builtin(callee).expect("it is a builtin");
        let (function, ty) = (&run.task.module.functions[callee], run.here.instruction().ty);
        if !matches!(builtin, Unsupported(_)) && !builtin.accepts(run.task.module, run.here.function, call, ty) {
            return run.unsupported(format!("a call to `{}` that does not match its type", function.name));
        }
        if matches!(builtin, Assume | Assert | MakeSymbolic | Allocate | Free | BlockSize) {
            arguments.iter().try_for_each(|argument| require_defined(run, argument))?;
        }
        self.pair.watch(run, builtin, function, arguments)?;
        if let (Copy { .. } | Set, [to, source, length, ..]) = (builtin, arguments) {
            require_defined(run, length)?;
            let source = if *builtin == Set { &[][..] } else { source };
            let poison = run.build.derived(TermId::FALSE, to.iter().chain(source)).poison;
            if poison != TermId::FALSE {
                let touches = run.build.against(Op::Ne, length[0].term, 0);
                let poison = run.build.and(poison, touches);
                require_defined(run, &[Scalar { poison, ..to[0] }])?;
            }
        }
        let term = |index: usize| arguments[index][0].term;
        match *builtin {
            Input { .. } if run.task.program.is_pure_call(callee, run.here.instruction()) => {
                return self.pure_calls.call(run, callee, arguments).map(Some);
            }
            Argument(index) if let Some(pair) = &run.task.program.pair => {
                let plain = |run: &mut Execution| self.input_calls.call(run, builtin, callee, call);
                return self.pair.argument(run, storage.memory.cells(), pair, index as usize, plain).map(Some);
            }
            Input { .. } | Argument(_) => return self.input_calls.call(run, builtin, callee, call).map(Some),
            MakeSymbolic => {
                let length = size(run, term(1))?;
                storage.memory.make_symbolic(run, term(0), length)?;
            }
            Assume => {
                let condition = truth(run, call, term(0));
                run.assume(condition)?;
            }
            Assert => {
                run.note_assertion(run.here.blame(), false);
                let condition = truth(run, call, term(0));
                let fails = run.build.not(condition);
                run.check(CheckKind::Assertion, fails)?;
                if !run.task.is_on(CheckKind::Assertion) {
                    run.note_ending();
                    run.restrict(condition)?;
                }
            }
            Fail(kind) => return run.fail(kind),
            Sanitizer(kind) => run.check(kind, TermId::TRUE)?,
            Abort => return abort(run),
            Stop => return run.end_program(),
            Mishap(kind) => return Ok(Some(mishap(run, kind).into())),
            Finish => return exit(run),
            Unsupported(ref construct) => return run.unsupported(construct),
            Nothing | Pair(_) | Thread(_) | Typed | LifetimeStart | LifetimeEnd => {}
            Identity => return Ok(Some(arguments[0].clone())),

            Allocate => {
                let (size, alignment) = (size(run, term(0))?, run.build.known(term(1)).expect("it is a literal"));
                let replaces = arguments.get(2).map(|old| old[0].term);
                return Ok(Some(self.heap.allocate(run, &mut storage.operands, size, alignment, replaces).into()));
            }
            Free => free(run, term(0))?,
            BlockSize => return Ok(Some(block_size(run, term(0))?.into())),
            Object(query) => {
                return Ok(Some(object_queries::answer(run, query, term(0), term(arguments.len() - 1))?.into()));
            }
            Estimate(function) => return Ok(Some(estimate(run, function, term(0), term(1))?.into())),
            AddressBits => return Ok(Some(address_bits(run.build, term(0), term(1)).into())),
            InputPointer => return Ok(Some(run.build.pointer(ObjectId::INPUT, term(0)).into())),
            InputPointers => {
                let (length, byte) = (size(run, term(1))?, run.build.number(8, 8));
                let bytes = run.build.op(Op::Repeat, &[byte]);
                let pointers = run.build.op(Op::External, &[bytes]);
                storage.memory.cells().note_pointers();
                storage.memory.fill(run, Op::Paste, term(0), pointers, length)?;
            }
            Copy { may_overlap } => {
                let length = size(run, term(2))?;
                storage.memory.copy(run, &mut storage.operands, term(0), term(1), length, may_overlap)?;
            }
            Set => {
                let length = size(run, term(2))?;
                storage.memory.set(run, term(0), arguments[1][0], length)?;
            }
            Witness(call) => witness_call(run, storage.memory.cells(), call, arguments)?,
            Annotation(call) => return Ok(annotation(run, call, arguments)),
            Proof(call) => return self.induction.call(run, storage.memory.cells(), call, arguments),
            InvariantStart => seal(run, term(1), term(0), true),
            InvariantEnd => seal(run, term(2), term(1), false),
            StackSave => return Ok(Some(storage.locals.stack_save(run).into())),
            StackRestore => storage.locals.stack_restore(run, term(0))?,
            VariadicArguments => {
                return match storage.locals.variadic_area() {
                    Some(area) => Ok(Some(run.build.start_of(area).into())),
                    None => run.unsupported("`va_start` outside a variadic function"),
                };
            }
            Integer(_) | Float(_) | Reduce(_) => return intrinsic(run, builtin, arguments).map(Some),
        }
        Ok(run.here.instruction().result.map(|_| zero(run, ty)))
    }
}

fn intrinsic(run: &mut Execution, builtin: &Builtin, arguments: &[Value]) -> Flow<Value> {
    let (ty, count) = (run.here.instruction().ty, arguments[0].len());
    // A flag or a mask is one scalar for all lanes.
    let operands = |lane: usize| -> Vec<Scalar> { arguments.iter().map(|it| it[lane.min(it.len() - 1)]).collect() };
    match *builtin {
        Builtin::Integer(IntegerIntrinsic::WithOverflow { op, signed }) => {
            let pairs = arguments[0].iter().zip(arguments[1].iter());
            let (results, flags): (Vec<_>, Vec<_>) =
                pairs.map(|(&a, &b)| with_overflow(run.build, op, signed, a, b)).unzip();
            Ok(results.into_iter().chain(flags).collect())
        }
        Builtin::Integer(it) => {
            lanes(run, count, |run, lane| integer_intrinsic(run, it, run.task.width(ty), &operands(lane)))
        }
        Builtin::Float(it) => {
            let from = run.here.type_of(current_call(&run.here).arguments[0].0);
            lanes(run, count, |run, lane| float_intrinsic(run, it, from, &operands(lane), lane))
        }
        Builtin::Reduce(reduction) => Ok(Value::One(reduce(run.build, reduction, &arguments[0]))),
        _ => unreachable!("only intrinsics get here"),
    }
}

/// Of a call's first argument.
fn truth(run: &mut Execution, call: &Call, value: TermId) -> TermId {
    match run.task.module.types[run.here.type_of(call.arguments[0].0)] {
        Type::Int(1) => value,
        Type::Pointer => {
            let is_null = run.build.is_null(value);
            run.build.not(is_null)
        }
        Type::Float(kind) => {
            let magnitude = run.build.extract(value, 0, kind.width() - 1);
            run.build.against(Op::Ne, magnitude, 0)
        }
        _ => run.build.against(Op::Ne, value, 0),
    }
}

/// A number of bytes, at the pointer's width.
fn size(run: &mut Execution, size: TermId) -> Flow<TermId> {
    let (width, word) = (run.build.width(size), run.task.module.types.pointer_width());
    if width > word {
        let excess = run.build.extract(size, word, width - word);
        let is_too_large = run.build.against(Op::Ne, excess, 0);
        run.unsupported_if(is_too_large, "a size that is larger than the address space")?;
    }
    Ok(run.build.resize(size, word, false))
}
