//! What each builtin does.

use super::Machine;
use crate::ir::{Call, CastOp, FunctionId, Operand, Operation, Type};
use crate::library::{self, Arithmetic, Builtin, IntegerIntrinsic};
use crate::options::CheckKind;
use crate::replay::contents::{Cause, Source};
use crate::replay::float::Format;
use crate::replay::integer;
use crate::replay::number::Number;
use crate::replay::outcome::{Flow, end, fail, unsupported};
use crate::replay::promises::keep_promises;
use crate::replay::text::without_backticks;
use crate::replay::value::{Provenance, Scalar, Value};

/// A sanitizer calls its handler within this many steps of the arithmetic that overflowed.
const STEPS_TO_HANDLER: usize = 12;

impl Machine<'_> {
    pub(super) fn builtin(
        &mut self,
        builtin: &Builtin,
        callee: FunctionId,
        call: &Call,
        arguments: &[Value],
    ) -> Flow<Value> {
        use Builtin::*;
        let (function, ty) = (&self.code.module.functions[callee], self.instruction().ty);
        if !matches!(builtin, Unsupported(_)) && !builtin.accepts(self.code.module, self.frame().function, call, ty) {
            return unsupported(format!("a call to `{}` that does not match its type", function.name));
        }
        if matches!(builtin, Assume | Assert | MakeSymbolic | Allocate | Free | BlockSize) {
            for argument in arguments {
                self.judge().require_defined(argument, "is passed to a function")?;
            }
        }
        let scalar = |index: usize| &arguments[index][0];
        let size = |index: usize| scalar(index).bits.at_most(u64::MAX);
        if let Copy { .. } | Set = builtin {
            // With no bytes to touch, the pointers do not matter. Poison may be stored.
            let needed = [(2, true), (0, size(2) > 0), (1, size(2) > 0 && *builtin != Set)];
            for (index, _) in needed.into_iter().filter(|it| it.1) {
                self.judge().require_defined(&arguments[index], "is passed to a function")?;
            }
        }
        let text = |machine: &Self, index: usize| {
            Some(without_backticks(&machine.speller().text_at(arguments.get(index)?.first()?)?))
        };
        if self.code.program.is_missing(callee) {
            let name = self.code.names.function(callee);
            self.judge()
                .check(CheckKind::NoBody, || format!("no file defines `{name}`; define it, or make it a stub"))?;
        }
        if matches!(builtin, Stop | Finish) || matches!(builtin, Input { .. }) && function.noreturn {
            self.end_in_pair()?;
        }
        match *builtin {
            Argument(index) if let Some(pair) = &self.code.program.pair => {
                return self.pair_argument(pair, index, callee);
            }
            Pair(call) => self.pair_call(call, arguments),
            Input { .. } if function.noreturn => return end(format!("`{}` does not return", function.name)),
            Input { .. } | Argument(_) => {
                let value = self.reads.input_result(self.state.here(&self.code), ty, Provenance::Outside)?;
                self.reads.credit(&value, callee);
                if self.code.program.is_pure_call(callee, self.instruction()) {
                    keep_promises(&value, Some(&function.result_attributes))?;
                    return Ok(self.state.pure_calls.result(&self.state.memory, callee, arguments, value));
                }
                let parameter = match *builtin {
                    Argument(index) => {
                        self.code.module.functions[self.code.program.entry].parameters.get(index as usize)
                    }
                    _ => None,
                };
                for promises in [Some(&call.result_attributes), Some(&function.result_attributes), parameter] {
                    keep_promises(&value, promises)?;
                }
                return Ok(value);
            }
            MakeSymbolic => {
                let cause = Cause::MadeSymbolic(text(self, 2));
                self.accessor().make_symbolic(scalar(0), size(1), cause)?;
            }
            Assume if !self.is_true(call, scalar(0)) => return end("an assumption does not hold"),
            Assert if !self.is_true(call, scalar(0)) => {
                let detail = text(self, 1).map_or("the condition is false".into(), |text| format!("`{text}` is false"));
                self.judge().check(CheckKind::Assertion, || detail)?;
                if !self.code.options.checks.contains(CheckKind::Assertion) {
                    return end("an assertion fails, but that check is off");
                }
            }
            Fail(kind) => {
                let detail = self.complaint(kind, callee, text(self, 0));
                self.judge().check(kind, || detail)?;
                return end(format!("`{}` ends the program", function.name));
            }
            Sanitizer(kind) if self.judge().is_on(kind) => {
                let sentence = arguments.first().and_then(|message| self.speller().text_at(message.first()?));
                let caller = self
                    .code
                    .names
                    .callee(self.here().blamed_instruction())
                    .filter(|_| kind == CheckKind::ThreadMisuse);
                let sentence = sentence
                    .map(|it| caller.map_or(it.clone(), |id| format!("`{}` {it}", self.code.names.function(id))));
                return fail(kind, sentence.unwrap_or_else(|| self.complaint(kind, callee, text(self, 1))));
            }
            Abort if !self.state.starved && !self.code.program.abort_is_assumption => {
                self.judge()
                    .check(CheckKind::Abort, || format!("`{}` ends the program with a signal", function.name))?;
                return end("the program aborts");
            }
            Abort | Stop => return end("the program stops"),
            Mishap(library::Mishap::Output) => return Ok(Scalar::plain(self.runs_out()).into_value()),
            Mishap(_) => {
                let is_chosen = self.reads.is_mishap_chosen(self.state.here(&self.code));
                return Ok(Scalar::plain(is_chosen).into_value());
            }
            Typed => self.typed(call, arguments)?,
            Finish => return self.validity().exit(),
            Unsupported(ref construct) => return unsupported(construct),
            Assume | Assert | Sanitizer(_) | Nothing => {}
            Witness(_) => return end("the program has a witness index, which cannot be replayed"),
            Annotation(call) => return Ok(self.annotation(call, arguments)),
            Proof(call) => return self.proof_call(call, arguments),
            Thread(call) => return self.thread_call(call, arguments),
            Identity => return Ok(arguments[0].clone()),

            Allocate => return Ok(self.allocate(size(0), size(1))?.into_value()),
            Free => self.allocator().free(scalar(0))?,
            BlockSize => {
                let size = self.validity().live_block(scalar(0))?.map_or(0, |block| self.state.memory[block].size);
                return Ok(Scalar::plain(Number::from(size).wrap(self.code.width(ty))).into_value());
            }
            Object(query) => {
                let answer = self.validity().answer(query, scalar(0), scalar(arguments.len() - 1))?;
                return Ok(Scalar::plain(answer).into_value());
            }
            Estimate(function) => {
                let format = Format::of(&self.code.module.types, ty)?;
                let value = function.at(format.decode(&scalar(0).bits), format.decode(&scalar(1).bits));
                return Ok(Scalar::plain(format.encode(value)).into_value());
            }
            AddressBits => {
                return Ok(Scalar::derived(&scalar(0).bits & &scalar(1).bits, [scalar(0), scalar(1)]).into_value());
            }
            InputPointer => {
                let bits = scalar(0).bits.wrap(self.code.module.types.pointer_width());
                return Ok(Scalar { bits, provenance: Provenance::Outside, ..scalar(0).clone() }.into_value());
            }
            InputPointers => {
                self.accessor().fill(scalar(0), size(1), |_| Source::Repeated(Scalar::with(8, Provenance::Outside)))?
            }
            Copy { may_overlap } => self.copy(scalar(0), scalar(1), size(2), may_overlap)?,
            Set => self.accessor().set(scalar(0), scalar(1), size(2))?,
            LifetimeStart => self.lifetime_marker(true)?,
            LifetimeEnd => self.lifetime_marker(false)?,
            InvariantStart => self.state.memory.seal(scalar(1), size(0), true),
            InvariantEnd => self.state.memory.seal(scalar(2), size(1), false),
            StackSave => return Ok(self.stack_save().into_value()),
            StackRestore => self.stack_restore(scalar(0)),
            VariadicArguments => {
                return match self.state.stack.frames().find_map(|frame| frame.variadic) {
                    Some(area) => Ok(self.state.memory.pointer(area, 0).into_value()),
                    None => unsupported("`va_start` outside a variadic function"),
                };
            }
            Integer(IntegerIntrinsic::WithOverflow { op, signed }) => {
                return Ok(self.with_overflow(op, signed, call, arguments));
            }
            Integer(_) | Float(_) | Reduce(_) => return self.evaluator().intrinsic(builtin, call, arguments),
        }
        self.code.zero(ty)
    }

    fn allocate(&mut self, size: u64, alignment: u64) -> Flow<Scalar> {
        if size >> (self.code.module.types.pointer_width() - 1) != 0 {
            let refusal = format!("{} was refused {size} bytes", self.here().call_in_words());
            self.state.memory.note_refusal(refusal);
            self.state.starved = true;
            return Ok(Scalar::null());
        }
        let succeeds = self.code.options.malloc_succeeds || self.frame().function == self.code.program.start;
        if !succeeds && self.runs_out() {
            self.mishaps.allocation_failed = true;
            self.state.memory.take_addresses(size, alignment);
            return Ok(Scalar::null());
        }
        self.allocator().make_block(size, alignment)
    }

    /// Whether the call that the user's code is in fails for want of a resource.
    fn runs_out(&mut self) -> bool {
        let here = self.state.here(&self.code);
        let fails = self.reads.mishap_happens(here);
        if fails {
            self.mishaps.note(here, "fails");
            self.state.starved = true;
        }
        fails
    }

    /// A model reports what it has taken from standard input.
    fn typed(&mut self, call: &Call, arguments: &[Value]) -> Flow {
        let (letter, value) = (arguments[0][0].bits.low() as u8, &arguments[1][0]);
        let is_event = letter == b'l' && !value.bits.is_zero();
        let event = is_event.then(|| self.speller().text_at(&arguments[2][0])).flatten();
        self.reads.give_role(letter, value, event);
        self.stdin.follow(self.state.here(&self.code), call, arguments)
    }

    /// The wrapped results, and then for each whether it overflowed.
    fn with_overflow(&mut self, op: Arithmetic, signed: bool, call: &Call, arguments: &[Value]) -> Value {
        let width = self.code.width(self.here().type_of(call.arguments[0].0));
        let (mut results, mut flags) = (Value::new(), Value::new());
        for (a, b) in arguments[0].iter().zip(&arguments[1]) {
            let ([result, flag], overflow) = integer::with_overflow(op, signed, width, a, b);
            if let Some(detail) = overflow {
                self.state.last_overflow = Some((self.state.stack.steps(), detail));
            }
            results.push(result);
            flags.push(flag);
        }
        results.extend(flags);
        results
    }

    /// Of a call's first argument.
    fn is_true(&self, call: &Call, condition: &Scalar) -> bool {
        match self.code.module.types[self.here().type_of(call.arguments[0].0)] {
            Type::Pointer => !self.state.memory.equal(condition, &Scalar::null()),
            Type::Float(kind) => !condition.bits.wrap(kind.width() - 1).is_zero(),
            _ => !condition.bits.is_zero(),
        }
    }

    /// In the handler of a conversion: the value before and after, if the test that led here shows them.
    fn converted_value(&self) -> Option<(Number, Number)> {
        let (module, frame) = (self.code.module, self.frame());
        let expressions = self.code.names.expressions(frame.function);
        let test = module.functions[frame.function].blocks.get(self.instruction().block.index().checked_sub(1)?)?;
        let instructions = || test.instructions().rev().map(|id| &module.instructions[id]);
        let read = |operand, signed| {
            let Operand::Register(register) = operand else { return None };
            let width = module.types.scalar_width(self.here().type_of(operand))?;
            Some(frame.registers[register.index()].first()?.bits.read(width, signed))
        };
        let last = instructions().find(|it| !it.instrumentation)?;
        let result = Operand::Register(last.result?);
        let source = match last.operation {
            Operation::Cast { value, .. } => value,
            _ => result,
        };
        let was_signed = expressions.is_signed(source)?;
        // Widened again, a narrower value is extended by its own sign. Otherwise the sign is what changed.
        let widening = instructions().take_while(|it| it.instrumentation).find_map(|it| match it.operation {
            Operation::Cast { op, value, .. } if value == result => Some(op == CastOp::SExt),
            _ => None,
        });
        Some((read(source, was_signed)?, read(result, widening.unwrap_or(!was_signed))?)).filter(|(a, b)| a != b)
    }

    /// What a call to a function that reports a failure has to say.
    fn complaint(&self, kind: CheckKind, callee: FunctionId, message: Option<String>) -> String {
        let name = &self.code.module.functions[callee].name;
        let overflow =
            self.state.last_overflow.as_ref().filter(|(step, _)| self.state.stack.steps() - step <= STEPS_TO_HANDLER);
        match (kind, message, overflow) {
            (CheckKind::Assertion, Some(message), _) if name.contains("assert") => format!("`{message}` is false"),
            (CheckKind::Assertion, Some(message), _) => format!("the program stops with the message `{message}`"),
            (CheckKind::SignedOverflow | CheckKind::UnsignedOverflow, _, Some((_, detail))) => detail.clone(),
            (CheckKind::SignedOverflow | CheckKind::UnsignedOverflow, ..) => "the result does not fit its type".into(),
            (CheckKind::Invariant, Some(text), _) => match self.frame().rounds() {
                _ if self.code.program.frames.is_some() => format!("`{text}` is false"),
                0 => format!("`{text}` is false when the loop is entered"),
                1 => format!("`{text}` is false after one round"),
                rounds => format!("`{text}` is false after {rounds} rounds"),
            },
            (CheckKind::DivisionByZero, ..) => "the divisor is 0".into(),
            (CheckKind::Shift, ..) => "the distance is negative or not below the width".into(),
            (CheckKind::FloatConversion, ..) => "the value does not fit the integer type".into(),
            (CheckKind::Conversion, ..) => match self.converted_value() {
                Some((before, after)) => {
                    format!("{before} does not fit the type that it is converted to, and becomes {after}")
                }
                None => "the value does not fit the type that it is converted to".into(),
            },
            (CheckKind::InvalidAccess, ..) => "an index is out of range, or a pointer is not valid".into(),
            (CheckKind::Unreachable, ..) => "something that the program rules out does happen".into(),
            _ => format!("`{name}` is called"),
        }
    }
}
