; The builtins that models are made of. A declaration whose name ends in `-input` is an input.

declare ptr @heap.allocate($size, $size)
declare void @heap.free(ptr)
declare $size @heap.size(ptr)
declare ptr @input.pointer($size)
declare void @input.bytes(ptr, $size)
declare void @input.assume(i1)
declare void @input.typed(...)
declare i1 @output.fails()
declare void @fault.invalid-access(ptr)
declare void @fault.overlap(ptr)
declare void @fault.argument-type(ptr)
declare void @program.stop()
declare void @program.finish()
declare ptr @variadic.arguments()
declare void @unsupported.alignment()
declare void @unsupported.handlers()
declare void @unsupported.rounding()
declare void @llvm.memcpy(ptr, ptr, $size)
declare void @llvm.memmove(ptr, ptr, $size)
declare void @llvm.memset(ptr, i8, $size)
declare { $size, i1 } @llvm.umul.with.overflow($size, $size)

; Gives a call to `alloca` its element type.
@one.byte = constant i8 0

declare $int @unspecified_result-input()

; Any number with the same sign.
define $int @unspecified.magnitude($int %sign) {
  %zero = icmp eq $int %sign, 0
  br i1 %zero, label %same, label %choose
same:
  ret $int 0
choose:
  %count = call $int @unspecified.count()
  %none = icmp eq $int %count, 0
  %positive = select i1 %none, $int 1, $int %count
  %negative = xor $int %count, -1
  %below = icmp slt $int %sign, 0
  %result = select i1 %below, $int %negative, $int %positive
  ret $int %result
}

; Any number that is not negative.
define $int @unspecified.count() {
  %any = call $int @unspecified_result-input()
  %largest = lshr $int -1, 1
  %count = and $int %any, %largest
  ret $int %count
}
