//! What each builtin does.

use super::value::{Scalar, Value};
use super::{CutReason, Encoder, Ended, Flow};
use crate::ilr::{Op, TermId};
use crate::ir::{Call, FunctionId, Type};
use crate::library::{Builtin, IntegerIntrinsic};
use crate::memory::ObjectId;
use crate::options::CheckKind;

impl Encoder<'_> {
    pub fn builtin(&mut self, callee: FunctionId, call: &Call, arguments: &[Value]) -> Flow<Option<Value>> {
        use Builtin::*;
        let builtin = self.program.builtin(callee).expect("it is a builtin");
        let (function, ty) = (&self.module.functions[callee], self.instruction().ty);
        if !matches!(builtin, Unsupported(_)) && !builtin.accepts(self.module, self.frame.function, call, ty) {
            return self.unsupported(format!("a call to `{}` that does not match its type", function.name));
        }
        if matches!(builtin, Assume | Assert | MakeSymbolic | Allocate | Free | BlockSize | Copy { .. } | Set) {
            arguments.iter().try_for_each(|argument| self.require_defined(argument))?;
        }
        let term = |index: usize| arguments[index][0].term;
        match *builtin {
            Input { .. } | Argument(_) => return self.input_call(builtin, callee, call).map(Some),
            MakeSymbolic => {
                let length = self.size(term(1))?;
                self.make_symbolic(term(0), length)?;
            }
            Assume => {
                let condition = self.truth(call, term(0));
                self.assume(condition)?;
            }
            Assert => {
                self.note_assertion(self.blame(), false);
                let condition = self.truth(call, term(0));
                let fails = self.build.not(condition);
                self.check(CheckKind::Assertion, fails)?;
                if !self.is_on(CheckKind::Assertion) {
                    self.restrict(condition)?;
                }
            }
            Fail(kind) => return self.fail(kind),
            Sanitizer(kind) => self.check(kind, TermId::TRUE)?,
            Abort => return self.abort(),
            Stop => return self.end_program(),
            Mishap(mishap) => return Ok(Some(self.mishap(mishap).into())),
            Finish => return self.exit(),
            Unsupported(ref construct) => return self.unsupported(construct),
            Nothing | Typed | LifetimeStart | LifetimeEnd => {}
            Identity => return Ok(Some(arguments[0].clone())),

            Allocate => {
                let (size, alignment) = (self.size(term(0))?, self.build.known(term(1)).expect("it is a literal"));
                return Ok(Some(self.allocate(size, alignment, arguments.get(2).map(|old| old[0].term)).into()));
            }
            Free => self.free(term(0))?,
            BlockSize => return Ok(Some(self.block_size(term(0))?.into())),
            AddressBits => return Ok(Some(self.address_bits(term(0), term(1)).into())),
            InputPointer => return Ok(Some(self.build.pointer(ObjectId::INPUT, term(0)).into())),
            InputPointers => {
                let (length, byte) = (self.size(term(1))?, self.build.number(8, 8));
                let bytes = self.build.op(Op::Repeat, &[byte]);
                let pointers = self.build.op(Op::External, &[bytes]);
                self.pointer_stored = true;
                self.fill(Op::Paste, term(0), pointers, length)?;
            }
            Copy { may_overlap } => {
                let length = self.size(term(2))?;
                self.copy(term(0), term(1), length, may_overlap)?;
            }
            Set => {
                let length = self.size(term(2))?;
                self.fill(Op::Set, term(0), term(1), length)?;
            }
            Witness(call) => self.witness_call(call, arguments)?,
            InvariantStart => self.seal(term(1), term(0), true),
            InvariantEnd => self.seal(term(2), term(1), false),
            StackSave => return Ok(Some(self.stack_save().into())),
            StackRestore => self.stack_restore(term(0))?,
            VariadicArguments => {
                let area = self.callers.iter().chain([&self.frame]).rev().find_map(|frame| frame.variadic);
                return match area {
                    Some(area) => Ok(Some(self.start_of(area).into())),
                    None => self.unsupported("`va_start` outside a variadic function"),
                };
            }
            Integer(_) | Float(_) | Reduce(_) => return self.intrinsic(builtin, arguments).map(Some),
        }
        Ok(self.instruction().result.map(|_| self.zero(ty)))
    }

    fn input_call(&mut self, builtin: &Builtin, callee: FunctionId, call: &Call) -> Flow<Value> {
        let (function, entry) = (&self.module.functions[callee], self.program.entry);
        if *builtin == (Builtin::Input { assumed: true }) {
            if self.program.is_missing(callee) {
                // Nothing that follows can support `safe`, but a bug that follows an input is a bug.
                let id = self.blame();
                self.cut(CutReason::Missing(callee));
                if !*self.input_calls.entry(id).or_insert_with(|| self.program.reads_an_input(id)) {
                    return Err(Ended);
                }
            }
            self.assumed_functions.insert(callee);
        }
        let (value, parameter) = match *builtin {
            Builtin::Argument(index) => {
                let entry = &self.module.functions[entry];
                let name = &entry.registers[index as usize].name;
                let is_from_source = entry.subprogram.is_some() && !name.starts_with(|it: char| it.is_ascii_digit());
                let name = if is_from_source { name.clone() } else { format!("%{name}") };
                let value = self.input_result(ObjectId::INPUT, &name);
                if let Some(record) = &mut self.build.record {
                    record.parameters.extend(value.iter().map(|scalar| scalar.term));
                }
                if let Value::One(scalar) = &value
                    && is_from_source
                    && self.build.width(scalar.term) > 0
                {
                    self.build.name(scalar.term, || name);
                }
                (value, entry.parameters.get(index as usize))
            }
            _ if function.noreturn => return self.end_program(),
            _ => (self.input_result(ObjectId::INPUT, &function.name), None),
        };
        for promises in [Some(&call.result_attributes), Some(&function.result_attributes), parameter] {
            self.keep_promises(&value, promises)?;
        }
        Ok(value)
    }

    fn intrinsic(&mut self, builtin: &Builtin, arguments: &[Value]) -> Flow<Value> {
        let (ty, count) = (self.instruction().ty, arguments[0].len());
        // A flag or a mask is one scalar for all lanes.
        let operands = |lane: usize| -> Vec<Scalar> { arguments.iter().map(|it| it[lane.min(it.len() - 1)]).collect() };
        match *builtin {
            Builtin::Integer(IntegerIntrinsic::WithOverflow { op, signed }) => {
                let pairs = arguments[0].iter().zip(arguments[1].iter());
                let (results, flags): (Vec<_>, Vec<_>) =
                    pairs.map(|(&a, &b)| self.with_overflow(op, signed, a, b)).unzip();
                Ok(results.into_iter().chain(flags).collect())
            }
            Builtin::Integer(it) => {
                self.lanes(count, |this, lane| this.integer_intrinsic(it, this.width(ty), &operands(lane)))
            }
            Builtin::Float(it) => {
                self.lanes(count, |this, lane| Ok(this.float_intrinsic(it, this.width(ty), &operands(lane), lane)))
            }
            Builtin::Reduce(reduction) => Ok(Value::One(self.reduce(reduction, &arguments[0]))),
            _ => unreachable!("only intrinsics get here"),
        }
    }

    /// Of a call's first argument.
    fn truth(&mut self, call: &Call, value: TermId) -> TermId {
        match self.module.types[self.type_of(call.arguments[0].0)] {
            Type::Int(1) => value,
            Type::Pointer => {
                let is_null = self.is_null(value);
                self.build.not(is_null)
            }
            Type::Float(kind) => {
                let magnitude = self.build.extract(value, 0, kind.width() - 1);
                self.build.against(Op::Ne, magnitude, 0)
            }
            _ => self.build.against(Op::Ne, value, 0),
        }
    }

    /// A number of bytes, at the pointer's width.
    fn size(&mut self, size: TermId) -> Flow<TermId> {
        let (width, word) = (self.build.width(size), self.module.types.pointer_width());
        if width > word {
            let excess = self.build.extract(size, word, width - word);
            let is_too_large = self.build.against(Op::Ne, excess, 0);
            self.unsupported_if(is_too_large, "a size that is larger than the address space")?;
        }
        Ok(self.build.resize(size, word, false))
    }
}
