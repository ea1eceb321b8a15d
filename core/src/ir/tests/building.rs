//! Modules that the builder makes, and the way back from them.

use super::{function, module};
use crate::ir::*;

const OLD: &str = "@target = global ptr blockaddress(@f, %last)
define i8 @f(i8 %x) {
first:
  switch i8 %x, label %middle [ i8 0, label %middle i8 1, label %last ]
middle:
  %y = add i8 %x, 1
  br label %last
last:
  %z = phi i8 [ 0, %first ], [ %y, %middle ]
  ret i8 %z
}
define void @g() { ret void }";

const NEW: &str = "@target = global ptr blockaddress(@f, %last), align 8
+@cell = external global i8, align 1
define i8 @f(i8 %x) {
first:
+  switch i8 %x, label %p.detour [ i8 0, label %p.detour i8 1, label %last ]
+p.detour: ; on the way
+  %p.1 = call i8 @seven()
+  store i8 %p.1, ptr @cell
+  br label %middle
middle:
+  %p.twice = mul i8 %x, -2
  %y = add i8 %x, 1
  br label %last
last:
  %z = phi i8 [ 0, %first ], [ %y, %middle ]
  ret i8 %z
}
define void @g() {
0:
  ret void
}
+define i8 @seven() {
+new.entry: ; a constant
+  ret i8 7
+}";

fn build(old: &Module) -> (Module, Derivation) {
    let (first, middle) = (BlockId(0), BlockId(1));
    let mut builder = Builder::new(old);
    builder.work_in(FunctionId(0), "p".into());
    let (byte, detour) = (builder.intern(Type::Int(8)), builder.block("detour", "on the way", Some(middle)));
    builder.redirect(first, middle, detour);
    builder.append_to(detour);
    let seven = builder.declare("seven", byte, &[]);
    for _ in 0..2 {
        assert_eq!(builder.declare("seven", byte, &[]), seven);
        builder.define(seven, "a constant", &|builder| {
            let value = builder.integer(8, 7);
            builder.give_back(value);
        });
    }
    let (value, cell) = (builder.call(seven, &[]).unwrap(), builder.external_variable("cell", byte));
    let cell = builder.address_of(cell);
    builder.store(value, cell);
    builder.jump(middle);
    builder.insert_before(InstructionId(1));
    let factor = builder.integer(8, 0x1fe);
    let product = builder.binary(BinaryOp::Mul, Operand::Register(RegisterId(0)), factor);
    builder.named("twice", product);
    builder.finish()
}

#[test]
fn additions_are_put_in_place_and_marked() {
    let (new, derivation) = build(&module(OLD));
    let lines = derivation.print(&new);
    let shown = lines.iter().filter(|line| line.subject != Subject::Other);
    let marked = shown.map(|line| format!("{}{}", if derivation.is_new(line.subject) { "+" } else { "" }, line.text));
    assert_eq!(marked.collect::<Vec<_>>().join("\n"), NEW);

    // What is not printed must be as the parser would have made it.
    let parsed = module(&text_of(&lines));
    let edges = |module| function(module, "f").edges.iter().map(|edge| (edge.0, edge.1)).collect::<Vec<_>>();
    let homes = |module: &Module| module.instructions.iter().map(|it| (it.function, it.block)).collect::<Vec<_>>();
    assert_eq!((edges(&new), homes(&new)), (edges(&parsed), homes(&parsed)));
    for (id, instruction) in (0..).map(InstructionId).zip(&new.instructions) {
        let registers = &new.functions[instruction.function].registers;
        assert!(instruction.result.is_none_or(|result| registers[result].definition == Some(id)));
    }
}

#[test]
fn each_instruction_leads_back_to_its_origin_or_to_the_line_that_follows() {
    let (new, derivation) = build(&module(OLD));
    let origins =
        (0..new.instructions.len()).map(|id| derivation.old_instruction(InstructionId::new(id)).map(|it| it.0));
    let added = None;
    let expected = [Some(0), added, added, added, added, Some(1), Some(2), Some(3), Some(4), Some(5), added];
    assert_eq!(origins.collect::<Vec<_>>(), expected);
    let lines: Vec<u32> = new.instructions.iter().map(|it| it.span.line).collect();
    assert_eq!(lines, [4, 6, 6, 6, 6, 6, 7, 9, 10, 12, 2]);
}

#[test]
#[should_panic = "the wrong type"]
fn operands_must_agree_in_type() {
    let old = module(OLD);
    let mut builder = Builder::new(&old);
    builder.insert_before(InstructionId(1));
    let wide = builder.integer(16, 1);
    builder.binary(BinaryOp::Add, Operand::Register(RegisterId(0)), wide);
}
