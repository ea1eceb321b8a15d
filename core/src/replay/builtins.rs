//! What each builtin does.

use super::compute::lanes;
use super::contents::{Cause, Source};
use super::machine::{Flow, Machine, end, unsupported};
use super::number::Number;
use super::text::without_backticks;
use super::value::{Provenance, Scalar, Value};
use super::{float, integer};
use crate::ir::{Call, FunctionId, Type};
use crate::library::{self, Builtin, FloatIntrinsic, IntegerIntrinsic};
use crate::options::CheckKind;
use smallvec::SmallVec;

/// A sanitizer calls its handler within this many steps of the arithmetic that overflowed.
const STEPS_TO_HANDLER: usize = 12;

impl Machine<'_> {
    pub fn builtin(&mut self, builtin: &Builtin, callee: FunctionId, call: &Call, arguments: &[Value]) -> Flow<Value> {
        use Builtin::*;
        let (function, ty) = (&self.module.functions[callee], self.instruction().ty);
        if !matches!(builtin, Unsupported(_)) && !builtin.accepts(self.module, self.state.frame.function, call, ty) {
            return unsupported(format!("a call to `{}` that does not match its type", function.name));
        }
        if matches!(builtin, Assume | Assert | MakeSymbolic | Allocate | Free | BlockSize | Copy { .. } | Set) {
            for argument in arguments {
                self.require_defined(argument, "is passed to a function")?;
            }
        }
        let scalar = |index: usize| &arguments[index][0];
        let size = |index: usize| scalar(index).bits.at_most(u64::MAX);
        let text =
            |machine: &Self, index: usize| Some(without_backticks(&machine.text_at(arguments.get(index)?.first()?)?));
        match *builtin {
            Input { .. } if function.noreturn => return end(format!("`{}` does not return", function.name)),
            Input { .. } | Argument(_) => {
                let value = self.input_result(ty, Provenance::Outside)?;
                self.reads.credit(&value, callee);
                let parameter = match *builtin {
                    Argument(index) => self.module.functions[self.program.entry].parameters.get(index as usize),
                    _ => None,
                };
                for promises in [Some(&call.result_attributes), Some(&function.result_attributes), parameter] {
                    self.keep_promises(&value, promises)?;
                }
                return Ok(value);
            }
            MakeSymbolic => self.make_symbolic(scalar(0), size(1), Cause::MadeSymbolic(text(self, 2)))?,
            Assume if !self.is_true(call, scalar(0)) => return end("an assumption does not hold"),
            Assert if !self.is_true(call, scalar(0)) => {
                let detail = text(self, 1).map_or("the condition is false".into(), |text| format!("`{text}` is false"));
                self.check(CheckKind::Assertion, || detail)?;
                if !self.options.checks.contains(CheckKind::Assertion) {
                    return end("an assertion fails, but that check is off");
                }
            }
            Fail(kind) => {
                let detail = self.complaint(kind, callee, text(self, 0));
                self.check(kind, || detail)?;
                return end(format!("`{}` ends the program", function.name));
            }
            Sanitizer(kind) if self.is_on(kind) => {
                let sentence = arguments.first().and_then(|message| self.text_at(message.first()?));
                return self.fail(kind, sentence.unwrap_or_else(|| self.complaint(kind, callee, None)));
            }
            Abort if !self.state.starved && !self.program.abort_is_assumption => {
                self.check(CheckKind::Abort, || format!("`{}` ends the program with a signal", function.name))?;
                return end("the program aborts");
            }
            Abort | Stop => return end("the program stops"),
            Mishap(library::Mishap::Output) => return Ok(Scalar::plain(self.runs_out()).into_value()),
            Mishap(_) => return Ok(Scalar::plain(self.is_mishap_chosen()).into_value()),
            Typed => self.typed(call, arguments)?,
            Finish => return self.exit(),
            Unsupported(ref construct) => return unsupported(construct),
            Assume | Assert | Sanitizer(_) | Nothing => {}
            Witness(_) => return end("the program has a witness index, which cannot be replayed"),
            Identity => return Ok(arguments[0].clone()),

            Allocate => return Ok(self.allocate(size(0), size(1))?.into_value()),
            Free => self.free(scalar(0))?,
            BlockSize => {
                let size = self.live_block(scalar(0))?.map_or(0, |block| self.state.memory[block].size);
                return Ok(Scalar::plain(Number::from(size).wrap(self.width(ty))).into_value());
            }
            AddressBits => {
                return Ok(Scalar::derived(&scalar(0).bits & &scalar(1).bits, [scalar(0), scalar(1)]).into_value());
            }
            InputPointer => {
                let bits = scalar(0).bits.wrap(self.module.types.pointer_width());
                return Ok(Scalar { bits, provenance: Provenance::Outside, ..scalar(0).clone() }.into_value());
            }
            InputPointers => {
                self.fill(scalar(0), size(1), |_| Source::Repeated(Scalar::with(8, Provenance::Outside)))?
            }
            Copy { may_overlap } => self.copy(scalar(0), scalar(1), size(2), may_overlap)?,
            Set => self.set(scalar(0), scalar(1), size(2))?,
            LifetimeStart => self.lifetime_marker(true)?,
            LifetimeEnd => self.lifetime_marker(false)?,
            InvariantStart => self.seal(scalar(1), size(0), true),
            InvariantEnd => self.seal(scalar(2), size(1), false),
            StackSave => return Ok(self.stack_save().into_value()),
            StackRestore => self.stack_restore(scalar(0)),
            VariadicArguments => {
                return match self.state.frames().find_map(|frame| frame.variadic) {
                    Some(area) => Ok(self.state.memory.pointer(area, 0).into_value()),
                    None => unsupported("`va_start` outside a variadic function"),
                };
            }
            Integer(_) | Float(_) | Reduce(_) => return self.intrinsic(builtin, call, arguments),
        }
        self.zero(ty)
    }

    fn intrinsic(&mut self, builtin: &Builtin, call: &Call, arguments: &[Value]) -> Flow<Value> {
        let (ty, operand_type) = (self.instruction().ty, self.type_of(call.arguments[0].0));
        let (count, width) = (arguments[0].len(), self.width(operand_type));
        // A flag or a mask is one scalar for all lanes.
        let operands = |lane: usize| -> SmallVec<[&Scalar; 3]> {
            arguments.iter().filter_map(|argument| argument.get(lane).or(argument.first())).collect()
        };
        match *builtin {
            Builtin::Integer(IntegerIntrinsic::WithOverflow { op, signed }) => {
                let pairs = arguments[0].iter().zip(&arguments[1]);
                let (mut results, flags): (Value, Value) =
                    pairs.map(|(a, b)| self.with_overflow(op, signed, width, a, b).into()).unzip();
                results.extend(flags);
                Ok(results)
            }
            Builtin::Integer(intrinsic) => {
                lanes(count, |lane| self.integer_intrinsic(intrinsic, width, self.width(ty), &operands(lane)))
            }
            Builtin::Float(intrinsic) => lanes(count, |lane| {
                let operands = operands(lane);
                let mut bits =
                    float::intrinsic(&self.module.types, intrinsic, operand_type, self.width(ty), &operands)?;
                match intrinsic {
                    FloatIntrinsic::Min | FloatIntrinsic::Max => bits = self.either_zero(bits, &operands, width, lane),
                    _ if intrinsic.rounds() => bits = self.with_open_nan(bits, ty)?,
                    _ => {}
                }
                Ok(Scalar::derived(bits, operands))
            }),
            Builtin::Reduce(reduction) => Ok(integer::reduce(reduction, width, &arguments[0]).into_value()),
            _ => unreachable!("only intrinsics get here"),
        }
    }

    /// Of a call's first argument.
    fn is_true(&self, call: &Call, condition: &Scalar) -> bool {
        match self.module.types[self.type_of(call.arguments[0].0)] {
            Type::Pointer => !self.state.memory.equal(condition, &Scalar::null()),
            Type::Float(kind) => !condition.bits.wrap(kind.width() - 1).is_zero(),
            _ => !condition.bits.is_zero(),
        }
    }

    /// What a call to a function that reports a failure has to say.
    fn complaint(&self, kind: CheckKind, callee: FunctionId, message: Option<String>) -> String {
        let name = &self.module.functions[callee].name;
        let overflow =
            self.state.last_overflow.as_ref().filter(|(step, _)| self.state.steps - step <= STEPS_TO_HANDLER);
        match (kind, message, overflow) {
            (CheckKind::Assertion, Some(message), _) if name.contains("assert") => format!("`{message}` is false"),
            (CheckKind::Assertion, Some(message), _) => format!("the program stops with the message `{message}`"),
            (CheckKind::SignedOverflow | CheckKind::UnsignedOverflow, _, Some((_, detail))) => detail.clone(),
            (CheckKind::SignedOverflow | CheckKind::UnsignedOverflow, ..) => "the result does not fit its type".into(),
            (CheckKind::DivisionByZero, ..) => "the divisor is 0".into(),
            (CheckKind::Shift, ..) => "the distance is negative or not below the width".into(),
            (CheckKind::FloatConversion, ..) => "the value does not fit the integer type".into(),
            (CheckKind::InvalidAccess, ..) => "an index is out of range, or a pointer is not valid".into(),
            (CheckKind::Unreachable, ..) => "something that the program rules out does happen".into(),
            _ => format!("`{name}` is called"),
        }
    }
}
