; The builtins that models are made of. A declaration whose name ends in `-input` is an input.

declare ptr @heap.allocate($size, $size, ...)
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
declare void @unsupported.base()
declare void @unsupported.prefix()
declare void @unsupported.mode()
declare void @unsupported.underflow()
declare void @unsupported.throw()
declare void @unsupported.range()
declare void @fault.nan(ptr)
declare void @fault.float-overflow(ptr)
declare i1 @object.readable(ptr, $size)
declare i1 @object.writable(ptr, $size)
declare i1 @object.same(ptr, ptr)
declare i1 @object.is_block(ptr)
declare $size @object.offset(ptr)
declare $size @object.size(ptr)
declare void @llvm.memcpy(ptr, ptr, $size)
declare void @llvm.memmove(ptr, ptr, $size)
declare void @llvm.memset(ptr, i8, $size)
declare { $size, i1 } @llvm.umul.with.overflow($size, $size)

; Gives a call to `alloca` its element type.
@one.byte = constant i8 0

; An input: where glibc and musl give different results, a run has those of one of them throughout.
@libc.is_glibc = external global i8

define $int @libc.either($int %in_glibc, $int %in_musl) {
  %same = icmp eq $int %in_glibc, %in_musl
  br i1 %same, label %done, label %choose
choose:
  %flag = load i8, ptr @libc.is_glibc
  %is_glibc = trunc i8 %flag to i1
  %result = select i1 %is_glibc, $int %in_glibc, $int %in_musl
  ret $int %result
done:
  ret $int %in_glibc
}

; For a result that musl keeps down to `%most`.
define $int @libc.capped($int %in_glibc, $int %most) {
  %above = icmp sgt $int %in_glibc, %most
  %in_musl = select i1 %above, $int %most, $int %in_glibc
  %result = call $int @libc.either($int %in_glibc, $int %in_musl)
  ret $int %result
}

define $int @libc.sign($int %number) {
  %below = icmp slt $int %number, 0
  %nonzero = icmp ne $int %number, 0
  %one = zext i1 %nonzero to $int
  %sign = select i1 %below, $int -1, $int %one
  ret $int %sign
}
