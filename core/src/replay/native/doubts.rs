//! Why a native run may not fail as the replay does. Each doubt is a clause that "so the native run may pass" follows.

use super::{Writer, choice_of_libc};
use crate::inputs::InputKey;
use crate::ir::{BinaryOp, CastOp, ConstantKind, Function, Instruction, InstructionId, Operand, Operation, Type};
use crate::library::Builtin;
use crate::options::{CheckKind, Target};
use crate::replay::memory::{Kind, Life, Object};
use crate::replay::outcome::Outcome;
use crate::replay::source_types::Notation;
use crate::replay::value::{ObjectId, Scalar};
use itertools::Itertools;

/// The least that the address sanitizer guards beside an object, in bytes.
const GUARDED: i128 = 12;
const LARGEST_KEPT_LOCAL: u64 = 1 << 15;
const LARGEST_SURE_BLOCK: u64 = 1 << 30;
/// The models whose accesses the address sanitizer checks in full.
const INTERCEPTED: &str = "memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strdup strlen strncat \
    strncmp strncpy strndup strnlen strrchr strcasecmp strncasecmp fgets fputs fwrite puts printf fprintf scanf fscanf";

impl<'a> Writer<'_, 'a> {
    /// Sentences on what the commands need, or why they cannot work.
    pub(super) fn obstacles(&self) -> Vec<&'static str> {
        let entry = &self.machine.code.module.functions[self.machine.code.program.entry];
        let is_checkers =
            |it: &Function| it.library && ["__CPROVER_", "__unspool_"].iter().any(|own| it.name.starts_with(own));
        let obstacles = [
            (
                self.machine.code.module.functions.iter().any(is_checkers) || self.build.is_in_dialect(),
                "The program uses syntax or primitives that only a checker has, so the native run may not build.",
            ),
            (self.is_for_32_bits(), "The commands need the 32-bit C library, which Debian has in `gcc-multilib`."),
            (
                self.build.is_ir() && self.machine.code.module.compiler.is_some(),
                "The commands need a clang whose LLVM is as new as that of the compiler that wrote the IR.",
            ),
            (
                self.build.is_ir() && entry.linkage.is_local(),
                "The entry is `internal` to the IR, so the native run may crash without getting there.",
            ),
        ];
        obstacles.into_iter().filter_map(|(applies, obstacle)| applies.then_some(obstacle)).collect()
    }

    pub(super) fn doubts(&self) -> Vec<&'static str> {
        let Outcome::Failed(failure) = &self.outcome else { return vec!["No check fails with these inputs"] };
        let machine = self.machine;
        let is_set = |key| machine.reads().bits(key, 1).bit(0);
        let ran = |test: &dyn Fn(InstructionId) -> bool| self.seen.instructions.iter().any(|&id| test(id));
        let arranged = self.supplied.iter().filter(|&&key| matches!(key, InputKey::Mishap(_)) && is_set(key)).count();
        let is_address = |bits| machine.state().memory.resolve(Scalar::plain(bits)).object().is_some();
        let is_large = |size| size > LARGEST_SURE_BLOCK;
        let general = [
            (
                !matches!(self.target(), Some(Target::X86_64 | Target::I386)),
                "The commands do not build for the target that was checked",
            ),
            (
                machine.mishaps().count() > arranged + self.seen.entry.as_ref().map_or(0, |call| call.aliases),
                "The test cannot make all of the failure's conditions happen",
            ),
            (
                machine.reads().inputs().values.keys().any(|key| matches!(key, InputKey::Address(_)))
                    || ran(&|id| self.takes_address(id))
                    || self
                        .reads()
                        .any(|it| it.notation == Notation::Pointer && is_address(machine.reads().bits_of(it))),
                "The program looks at addresses, which the test cannot set",
            ),
            (
                self.reads().any(|it| Some(it.key) == choice_of_libc(machine.code.program) && !is_set(it.key)),
                "The failure needs a result that musl gives and glibc does not",
            ),
            (machine.reads().is_full(), "The test holds only the first 200,000 inputs"),
            (machine.stdin().resumed, "The input goes on after its end, as only a terminal's does"),
            (
                machine.state().memory.iter().any(|(_, it)| matches!(it.kind, Kind::Heap { .. }) && is_large(it.size)),
                "The run gets a block of more than 1 GB, which may be refused",
            ),
            (
                !self.build.is_ir() && (self.seen.order.matters || self.may_reorder_optimised_inputs()),
                "The run depends on the order in which operands are evaluated, and gcc may choose another than clang",
            ),
            (
                self.returned_local().is_some_and(|it| {
                    failure.kind == CheckKind::InvalidFree || self.seen.compared_when_dead.contains(&it)
                }),
                "gcc may return null in place of the address of a local, which this program puts up with",
            ),
            (
                (self.sanitizes_addresses() || self.is_for_32_bits()) && ran(&|id| self.uses_difference(id)),
                "Under the address sanitizer, or for 32 bits, `strcmp` and its like give only a sign",
            ),
            (
                self.calls_any(&["fopen", "fread", "read", "open"]),
                "The test does not make the files that the program reads",
            ),
            (
                self.machine.code.program.has_pointer_inputs,
                "The test does not build the objects behind the entry function's pointers",
            ),
            (self.seen.chose_zero, "`fmin` and `fmax` may give either of 0 and -0"),
        ];
        let general = general.into_iter().filter_map(|(applies, doubt)| applies.then_some(doubt));
        let own = self.doubt_of_schedule().or_else(|| self.doubt_of_failure(failure.kind, failure.instruction));
        own.into_iter().chain(general).collect()
    }

    fn doubt_of_failure(&self, kind: CheckKind, id: InstructionId) -> Option<&'static str> {
        use CheckKind::*;
        let by_copy = self.machine.offence().is_some();
        let callee =
            self.machine.code.names.callee(id).filter(|&it| !self.machine.code.module.functions[it].has_body());
        let builtin = callee.and_then(|it| self.machine.code.program.builtin(it));
        let calls_stub =
            kind != Poison && matches!(builtin, Some(Builtin::Assert | Builtin::Fail(_) | Builtin::Sanitizer(_)));
        Some(match kind {
            Abort | InvalidFree => return None,
            _ if self.build.is_ir() && calls_stub => return None,
            _ if self.build.is_ir() => "The program is IR, to which a compiler adds no checks",
            Assertion | Unreachable | DataRace => return None,
            Deadlock if self.forces_schedule() => return None,
            Deadlock => "A program whose one thread waits for ever shows nothing",
            InvalidAccess => return self.doubt_of_access(id),
            Overlap if self.is_intercepted() && (by_copy || self.seen.model == "strcpy") => return None,
            Overlap => "The address sanitizer does not see every overlap of this kind",
            MemoryLeak => "The leak sanitizer passes over a block that some pointer still leads to",
            StackOverflow => "A compiler may leave out a local, or give it another's place",
            ArgumentType => "No sanitizer checks the types of arguments (`-Wformat` warns of most)",
            Undefined | Nan | FloatOverflow | NoBody | ThreadMisuse => "No sanitizer shows this kind of failure",
            Uninitialised => "Only the memory sanitizer follows unwritten values, and it allows arithmetic on them",
            PointerArithmetic => "No sanitizer is sure to see a pointer leave its object",
            Alignment => "An object may be better aligned than it has to be",
            Conversion => "The sanitizer does not check a conversion that is written as a cast",
            _ if self.may_be_simplified(id, kind) => {
                "A compiler may work this expression out or simplify it before checking it"
            }
            _ => return None,
        })
    }

    fn doubt_of_access(&self, id: InstructionId) -> Option<&'static str> {
        let machine = self.machine;
        let Some(offence) = machine.offence() else {
            return Some(match self.leaves_member() {
                true => "Only some of glibc's fortified functions keep to a member array, and no sanitizer does",
                false => "No sanitizer is sure to see this access",
            });
        };
        let in_library = machine.in_library();
        if !in_library && self.users(id).next().is_none() && matches!(self.at(id).operation, Operation::Load { .. }) {
            return Some("A compiler may leave out a read whose value is not used");
        }
        let Some(object_id) = offence.pointer.object() else {
            return match offence.pointer.bits.low() {
                0 if in_library && offence.size == 1 && self.seen.model.ends_with("scanf") => {
                    Some("glibc's `scanf` puts up with null for a string")
                }
                ..4096 => None,
                _ => Some("The pointer's address may happen to be valid"),
            };
        };
        if in_library && !self.is_intercepted() {
            return Some("The address sanitizer does not check all that this function touches");
        }
        if in_library && machine.stdin().text().contains(&0) {
            return Some("The address sanitizer does not check input past a zero byte");
        }
        let (object, offset) =
            (&machine.state().memory[object_id], machine.state().memory.signed_offset(object_id, &offence.pointer));
        let (size, is_global) = (i128::from(object.size), matches!(object.kind, Kind::Global(_)));
        let is_inside = offset >= 0 && offset + i128::from(offence.size) <= size;
        let is_near = (if is_global { 0 } else { -GUARDED }..size + GUARDED).contains(&offset) && size > 0;
        match object.life {
            _ if matches!(object.kind, Kind::Variadic(_) | Kind::Function(_)) => {
                Some("No sanitizer guards this object")
            }
            Life::Freed(_) if is_near => None,
            _ if self.returned_local().is_some() && is_near && self.is_kept_after_return(object) => None,
            Life::Unborn | Life::OutOfScope | Life::Returned => {
                Some("A compiler does not mark the end of every local's life")
            }
            _ if is_near && !is_inside || !in_library && self.has_checked_subscript(id) => None,
            _ if !is_inside => Some("The access misses the bytes that the address sanitizer guards"),
            _ if matches!(object.kind, Kind::Global(it) if machine.code.module.globals[it].constant) => None,
            _ => Some("The access stays inside a live object, where no sanitizer is sure to see it"),
        }
    }

    /// The object of the failure, if it is a local of a function that has returned.
    pub(super) fn returned_local(&self) -> Option<ObjectId> {
        let state = self.machine.state();
        let id = self.machine.offence()?.pointer.object()?;
        let is_in_frame = state.stack.frames().any(|frame| frame.locals.iter().any(|&(local, _)| local == id));
        let object = &state.memory[id];
        (matches!(object.kind, Kind::Local(..)) && object.life != Life::Alive && !is_in_frame).then_some(id)
    }

    /// The address sanitizer keeps the locals of a fixed size, if their frame is small.
    fn is_kept_after_return(&self, object: &Object) -> bool {
        let Kind::Local(function, register) = object.kind else { return false };
        let made = self.machine.code.module.functions[function].registers[register].definition.map(|id| self.at(id));
        object.size <= LARGEST_KEPT_LOCAL
            && made.is_some_and(|it| matches!(it.operation, Operation::Alloca { count: None, .. }))
    }

    fn calls_any(&self, models: &[&str]) -> bool {
        self.machine.code.module.functions.iter().any(|it| it.library && models.contains(&&*it.name))
    }

    fn is_intercepted(&self) -> bool {
        self.machine.in_library() && INTERCEPTED.split(' ').any(|name| name == self.seen.model)
    }

    /// The sanitizers check a subscript, but take the last member of a struct to be flexible.
    fn has_checked_subscript(&self, id: InstructionId) -> bool {
        let (instruction, module) = (self.at(id), self.machine.code.module);
        let (Operation::Load { pointer, .. } | Operation::Store { pointer, .. }) = instruction.operation else {
            return false;
        };
        let base = |it: &Instruction| match it.operation {
            Operation::GetElementPtr { base, .. } => self.source(it, base),
            _ => None,
        };
        let is_array = |it: &Instruction| matches!(it.operation, Operation::GetElementPtr { element, .. } if matches!(module.types[element], Type::Array { .. }));
        let path: Vec<&Instruction> =
            std::iter::successors(self.source(instruction, pointer), |it| base(it)).take(16).collect();
        let through_pointer =
            path.last().is_some_and(|it| !is_array(it) && !matches!(it.operation, Operation::Alloca { .. }));
        self.machine.code.program.analysis(instruction.function).subscripts.contains_key(&id) && !through_pointer
    }

    /// Even without optimising, gcc folds constants, drops unused values, narrows, and moves terms across comparisons.
    fn may_be_simplified(&self, id: InstructionId, kind: CheckKind) -> bool {
        let instruction = self.at(id);
        let operands = instruction.operation.operands();
        let constants = |operands: &[Operand]| operands.iter().filter(|it| matches!(it, Operand::Constant(_))).count();
        let simplifies = |user: &Instruction| match user.operation {
            _ if kind != CheckKind::SignedOverflow => false,
            Operation::Cast { op, .. } => op == CastOp::Trunc,
            Operation::Compare { .. } => true,
            Operation::Binary { .. } => constants(&operands) > 0 && constants(&user.operation.operands()) > 0,
            _ => false,
        };
        constants(&operands) == operands.len() || self.users(id).next().is_none() || self.users(id).any(simplifies)
    }

    /// Other than to subtract two pointers.
    fn takes_address(&self, id: InstructionId) -> bool {
        matches!(self.at(id).operation, Operation::Cast { op: CastOp::PtrToInt, .. })
            && self.users(id).any(|user| !matches!(user.operation, Operation::Binary { op: BinaryOp::Sub, .. }))
    }

    /// Optimised IR no longer shows expressions, so any two inputs from one line may be in one.
    fn may_reorder_optimised_inputs(&self) -> bool {
        let (module, locations) = (self.machine.code.module, &self.machine.code.module.debug.locations);
        let calls = self.reads().filter(|it| it.callee.is_some()).filter_map(|it| Some(self.at(it.user?.instruction)));
        let places = calls.filter(|call| !module.functions[call.function].optnone).filter_map(|call| {
            let outermost = std::iter::successors(call.location, |&it| locations[it].inlined_at).last()?;
            Some((locations[outermost].line, locations[outermost].column))
        });
        !places.unique().map(|(line, _)| line).all_unique()
    }

    fn uses_difference(&self, id: InstructionId) -> bool {
        let callee = self.machine.code.names.callee(id).map(|it| &self.machine.code.module.functions[it]);
        let tests_sign = |user: &Instruction| match user.operation {
            Operation::Compare { right: Operand::Constant(right), .. } => {
                matches!(&self.machine.code.module.constants[right].kind, ConstantKind::Bits(bits) if bits.bits() == 0)
            }
            _ => false,
        };
        callee.is_some_and(|it| it.library && it.name.ends_with("cmp")) && !self.users(id).all(tests_sign)
    }

    fn at(&self, id: InstructionId) -> &'a Instruction {
        &self.machine.code.module.instructions[id]
    }

    /// The instruction that gives an operand of another.
    fn source(&self, user: &Instruction, operand: Operand) -> Option<&'a Instruction> {
        let Operand::Register(register) = operand else { return None };
        Some(self.at(self.machine.code.module.functions[user.function].registers[register].definition?))
    }

    fn users(&self, id: InstructionId) -> impl Iterator<Item = &'a Instruction> {
        let Instruction { function, result, .. } = *self.at(id);
        let instructions = self.machine.code.module.functions[function].instructions().map(|id| self.at(id));
        instructions
            .filter(move |it| result.is_some_and(|result| it.operation.operands().contains(&Operand::Register(result))))
    }
}
