//! Takes the sanitizer's checks out of unoptimised IR again, wherever an instruction can stand for them.
//!
//! Without the sanitizer, clang folds `INT_MAX + 1` or `1 / 0` away even at -O0, and leaves a signed `<<` unmarked. With
//! it, each operation takes several blocks. So C is compiled with it, and then a checked sum becomes `add nsw`, a checked
//! left shift `shl nuw nsw`, and the test before a division, shift or conversion goes, since the checker makes that test
//! itself. A check on constants that fails stays, and so does any shape that is not known here: that is always right.

use crate::ir::*;
use rustc_hash::FxHashSet;

const HANDLER: &str = "__ubsan_handle_";

/// `None` if the sanitizer has left nothing in the module.
pub(super) fn simplify(module: &Module) -> Option<Module> {
    let leftovers = Some(symbols_of_sanitizer(module)).filter(|symbols| !symbols.is_empty())?;
    let mut builder = Builder::new(module);
    for (id, function) in (0..).map(FunctionId).zip(&module.functions) {
        if function.instructions().any(|id| module.callee_name(&module.instructions[id].operation).starts_with(HANDLER))
        {
            let names = function.registers.iter().map(|it| &*it.name).chain(function.blocks.iter().map(|it| &*it.name));
            builder.work_in(id, String::new());
            Simplifier { module, function, builder: &mut builder, names: names.collect(), last_suffix: 0 }.run();
        }
    }
    leftovers.into_iter().for_each(|symbol| builder.drop_if_unused(symbol));
    Some(builder.finish().0)
}

struct Simplifier<'a, 'b> {
    module: &'a Module,
    function: &'a Function,
    builder: &'b mut Builder<'a>,
    names: FxHashSet<&'a str>,
    last_suffix: usize,
}

/// A branch that the sanitizer inserted.
struct Test {
    condition: Operand,
    passed: usize,
    failed: usize,
}

/// A test that leads to a handler.
struct Check<'a> {
    condition: Operand,
    /// The last, if there are two.
    handler: &'a str,
    /// The block in which the program goes on.
    rest: usize,
}

impl<'a> Simplifier<'a, '_> {
    /// Clang lists the blocks of a check one after another, from the test to where the program goes on.
    fn run(mut self) {
        let (blocks, mut block) = (&self.function.blocks, 0);
        while block < blocks.len() {
            let Some(rest) = self.absorb_check(block).or_else(|| self.absorb_shift_check(block)) else {
                block += 1;
                continue;
            };
            (blocks[block].terminator().0..blocks[rest].range.start)
                .for_each(|id| self.builder.remove(InstructionId(id)));
            (block + 1..=rest).for_each(|block| self.builder.dissolve(BlockId::new(block)));
            block = rest;
        }
        self.builder.remove_unused(|instruction| instruction.instrumentation);
    }

    fn instructions(&self, block: usize) -> &'a [Instruction] {
        let range = self.function.blocks.get(block).map_or(0..0, |block| block.range.clone());
        &self.module.instructions[range.start as usize..range.end as usize]
    }

    fn test(&self, block: usize) -> Option<Test> {
        match *self.instructions(block).last()? {
            Instruction {
                operation: Operation::Branch { condition, then, otherwise }, instrumentation: true, ..
            } => Some(Test { condition, passed: then.index(), failed: otherwise.index() }),
            _ => None,
        }
    }

    fn check(&self, block: usize) -> Option<Check<'a>> {
        let Test { condition, passed, failed } = self.test(block)?;
        // A check of two things goes on to choose between a handler that ends the run and one that returns.
        let rest = block + if self.test(failed).is_some() { 4 } else { 2 };
        let handler = self.module.callee_name(&self.instructions(rest - 1).first()?.operation).strip_prefix(HANDLER)?;
        let is_known =
            failed == block + 1 && passed == rest && self.function.blocks[failed].name.starts_with("handler.");
        is_known.then_some(Check { condition, handler, rest })
    }

    /// If the check at the end of the block can go, returns where the program goes on.
    fn absorb_check(&mut self, block: usize) -> Option<usize> {
        let Check { condition, handler, rest } = self.check(block)?;
        let is_computed = matches!(condition, Operand::Register(_));
        let can_go = match handler {
            _ if self.is_true(condition) => true,
            "add_overflow_minimal" | "sub_overflow_minimal" | "mul_overflow_minimal" | "negate_overflow_minimal" => {
                self.restore_arithmetic(block).is_some()
            }
            "divrem_overflow_minimal" | "divrem_overflow_minimal_abort" | "float_cast_overflow_minimal" => is_computed,
            "shift_out_of_bounds_minimal_abort" => is_computed && !self.narrows_distance(block),
            _ => false,
        };
        can_go.then_some(rest)
    }

    /// The block ends: a call of the intrinsic, its value, its flag, the flag negated, the branch.
    fn restore_arithmetic(&mut self, block: usize) -> Option<()> {
        let [.., call, value, _, _, _] = self.instructions(block) else { return None };
        let name = self.module.callee_name(&call.operation);
        let (operator, _) = name.strip_prefix("llvm.s")?.split_once(".with.overflow.")?;
        let Operation::ExtractValue { aggregate, path } = &value.operation else { return None };
        let [_, left, right] = call.operation.operands()[..] else { return None };
        if call.result.map(Operand::Register) != Some(*aggregate) || path != &[0] || !self.are_simple(left, right) {
            return None;
        }
        let (op, flags) = (operator.parse().ok()?, Flags { nsw: true, ..Flags::default() });
        let (result, name) = (value.result?, self.fresh_name(operator));
        self.builder.replace(self.function.registers[result].definition?, Operation::Binary { op, flags, left, right });
        self.builder.named(&name, Operand::Register(result));
        Some(())
    }

    /// The same for a signed left shift: a diamond that looks at the value if the distance is valid, and then a check.
    fn absorb_shift_check(&mut self, block: usize) -> Option<usize> {
        let (Test { condition: valid, passed: inner, failed: join }, check) =
            (self.test(block)?, self.check(block + 2)?);
        let Operation::Phi(incoming) = &self.instructions(join).first()?.operation else { return None };
        let [(if_invalid, _), (fits, _)] = incoming[..] else { return None };
        let is_shift = (inner, join) == (block + 1, block + 2)
            && self.is_true(if_invalid)
            && check.handler == "shift_out_of_bounds_minimal";
        if !is_shift || self.module.literal(valid) == Some(0) || !self.is_true(valid) && self.narrows_distance(block) {
            return None;
        }
        // A shift of constants has been folded, and leaves no instruction to mark.
        if let (Operand::Constant(_), Operand::Constant(_)) = (valid, fits) {
            return (self.is_true(valid) && self.is_true(fits)).then_some(check.rest);
        }
        let shift = InstructionId(self.function.blocks[check.rest].range.start);
        match self.module.instructions[shift].operation {
            Operation::Binary { op: op @ BinaryOp::Shl, flags, left, right } if self.are_simple(left, right) => {
                let flags = Flags { nuw: true, nsw: true, ..flags };
                self.builder.replace(shift, Operation::Binary { op, flags, left, right });
                Some(check.rest)
            }
            _ => None,
        }
    }

    /// Whether the distance of the shift being checked is cut to the width of the value, which may hide that it is too long.
    fn narrows_distance(&self, block: usize) -> bool {
        self.instructions(block).iter().rfind(|it| !it.instrumentation).is_some_and(|last_own| {
            matches!(last_own.operation, Operation::Cast { op: CastOp::Trunc, .. })
                && last_own.result.is_some_and(|it| self.function.registers[it].name.starts_with("sh_prom"))
        })
    }

    fn is_true(&self, condition: Operand) -> bool {
        self.module.literal(condition) == Some(1)
    }

    /// A constant expression may have more in its words than the module knows, and a new instruction would lose that.
    fn are_simple(&self, left: Operand, right: Operand) -> bool {
        [left, right].into_iter().all(|operand| match operand {
            Operand::Constant(it) => {
                !matches!(self.module.constants[it].kind, ConstantKind::Expression(_) | ConstantKind::Unsupported(_))
            }
            Operand::Register(_) => true,
        })
    }

    fn fresh_name(&mut self, stem: &str) -> String {
        loop {
            let name = if self.last_suffix == 0 { stem.into() } else { format!("{stem}{}", self.last_suffix) };
            self.last_suffix += 1;
            if !self.names.contains(&*name) {
                return name;
            }
        }
    }
}

/// The handlers and intrinsics, and the tables that the handlers never read.
fn symbols_of_sanitizer(module: &Module) -> Vec<Import> {
    let is_numbered = |global: &Global| global.name.parse::<u32>().is_ok();
    let is_table = |global: &Global| global.constant && global.linkage == Linkage::Private;
    let describes_type =
        |global: &Global| is_table(global) && module.types.spell(global.ty).starts_with("{ i16, i16, [");
    // Numbers may have no gaps.
    let numbered_can_go = module.globals.iter().filter(|it| is_numbered(it)).all(describes_type);
    let globals = (0..).map(GlobalId).zip(&module.globals).filter(|(_, global)| {
        global.name.starts_with(".src") && is_table(global) || numbered_can_go && is_numbered(global)
    });
    let functions = (0..).map(FunctionId).zip(&module.functions).filter(|(_, function)| {
        !function.has_body() && (function.name.starts_with(HANDLER) || function.name.contains(".with.overflow."))
    });
    globals.map(|(id, _)| Import::Global(id)).chain(functions.map(|(id, _)| Import::Function(id))).collect()
}
