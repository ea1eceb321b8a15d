//! Edits of a module that has its wording: all that they do not touch is printed as it was.

use crate::ir::*;

const OLD: &str = r#"%pair = type { i32, %pair* }

@unused = private constant i8 0
@used = private constant i8 1, section "kept"

; A comment.
define fastcc i32 @f(i32 inreg %x) #0 !dbg !1 {
entry:
  %local = alloca %pair, align 8
  %0 = icmp eq i32 %x, 0, !nosanitize !{}
  br i1 %0, label %rest, label %handler
handler:
  unreachable
rest:
  %1 = call i32 asm "nop", "=r,r"(i32 %x) #0
  call void @llvm.dbg.value(metadata !DIArgList(i32 %1), metadata !3, metadata !DIExpression()), !dbg !2
  %2 = add i32 %1, ptrtoint (i8* @used to i32), !dbg !2, !odd !{}
  %3 = shl i32 %2, 1, !dbg !2, !odd !{}
  br label %last
last:
  %4 = phi fast float [ 0.0, %rest ]
  ret i32 %3
}

declare noundef i32 @g(%pair* nocapture)

attributes #0 = { cold "key"="value" }
!llvm.ident = !{!0}
!0 = !{!"clang version 14.0.6"}
!1 = distinct !DISubprogram(name: "f")
!2 = !DILocation(line: 3, scope: !1)
!3 = !DILocalVariable(name: "v", scope: !1)
"#;

const NEW: &str = r#"%pair = type { i32, %pair* }

@used = private constant i8 1, section "kept"

; A comment.
define fastcc i32 @f(i32 inreg %x) #0 !dbg !1 {
entry:
  %local = alloca %pair, align 8
  %0 = call i32 asm "nop", "=r,r"(i32 %x) #0
  %bytes = bitcast %pair* %local to i8*, !dbg !2
  br label %second, !dbg !DILocation(line: 7, column: 9, scope: !DILexicalBlockFile(scope: !1, file: !DIFile(filename: "b.h", directory: "."), discriminator: 0))

second:                                           ; preds = %entry
  call void @llvm.dbg.value(metadata !DIArgList(i32 %0), metadata !3, metadata !DIExpression()), !dbg !2
  %1 = add i32 %0, ptrtoint (i8* @used to i32), !dbg !2, !odd !{}
  %2 = freeze i32 %1, !dbg !2
  br label %last

last:                                             ; preds = %second
  %3 = phi fast float [ 0.0, %second ]
  ret i32 %2
}

declare noundef zeroext i32 @h(%pair* nocapture)

attributes #0 = { "key"="value" }
"#;

#[test]
fn blocks_are_joined_and_split_around_what_is_not_understood() {
    let old = parse_to_edit(OLD).unwrap();
    let [local, _, branch, handler, _, sum, shift, ..] = std::array::from_fn::<_, 8, _>(InstructionId::new);
    let result = |id: InstructionId| Operand::Register(old.instructions[id].result.unwrap());
    let mut builder = Builder::new(&old);
    builder.work_in(FunctionId(0), String::new());
    for (id, block) in [(branch, 1), (handler, 2)] {
        builder.remove(id);
        builder.dissolve(BlockId(block));
    }
    builder.replace(shift, Operation::Freeze(result(sum)));
    builder.remove_unused(|instruction| instruction.instrumentation);

    builder.insert_before(sum);
    let byte = builder.intern(Type::Int(8));
    let bytes = builder.pointer_to(byte);
    let bytes = builder.cast_pointer(result(local), bytes);
    builder.named("bytes", bytes);
    let (second, elsewhere) = (builder.label("second", "the rest"), builder.location_in("b.h", (7, 9)));
    builder.locate(elsewhere);
    builder.jump(second);
    builder.begin(second);

    builder.rename(FunctionId(1), "h".into());
    builder.zero_extend_result(FunctionId(1));
    builder.drop_attribute("cold");
    (0..2).for_each(|id| builder.drop_if_unused(Import::Global(GlobalId(id))));
    let printed = text_of(&print(&builder.finish().0));
    assert_eq!(printed, NEW.to_owned() + &OLD[OLD.find("!llvm.ident").unwrap()..]);
    check_round_trip(&printed).unwrap();
}
