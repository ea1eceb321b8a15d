; LLVM IR can be written by hand, or pasted from
;   clang -S -emit-llvm -g program.c

define i32 @absolute(i32 %x) {
entry:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %flip, label %done

flip:
  %flipped = sub nsw i32 0, %x
  br label %done

done:
  %result = phi i32 [ %flipped, %flip ], [ %x, %entry ]
  ret i32 %result
}
