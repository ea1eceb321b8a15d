; The intrinsics that can be said in plain instructions.

define void @llvm.assume(i1 %condition) {
  br i1 %condition, label %holds, label %broken
holds:
  ret void
broken:
  unreachable
}

; "Not known" is always a right answer.
define i64 @llvm.objectsize(ptr %object, i1 %least) {
  %size = select i1 %least, i64 0, i64 -1
  ret i64 %size
}

declare $size @address.bits(ptr, $size)

define ptr @llvm.ptrmask(ptr %pointer, $size %mask) {
  %cleared = xor $size %mask, -1
  %excess = call $size @address.bits(ptr %pointer, $size %cleared)
  %distance = sub $size 0, %excess
  %result = getelementptr i8, ptr %pointer, $size %distance
  ret ptr %result
}

; The result lies in another object than the table, so it is found by address.
define ptr @llvm.load.relative(ptr %table, $size %offset) {
  %entry = getelementptr i8, ptr %table, $size %offset
  %distance = load i32, ptr %entry
  %wide = sext i32 %distance to i64
  %base = ptrtoint ptr %table to i64
  %address = add i64 %base, %wide
  %result = inttoptr i64 %address to ptr
  ret ptr %result
}

; These read the header that variadic.rs describes.
define void @va_start-registers(ptr %list) {
  %area = call ptr @variadic.arguments()
  %integers = load i32, ptr %area
  store i32 %integers, ptr %list
  %floats.at = getelementptr i8, ptr %area, i32 4
  %floats = load i32, ptr %floats.at
  %floats.field = getelementptr i8, ptr %list, i32 4
  store i32 %floats, ptr %floats.field
  %stack.field = getelementptr i8, ptr %list, i32 8
  call void @va_start-pointer(ptr %stack.field)
  %registers = getelementptr i8, ptr %area, i32 16
  %registers.field = getelementptr i8, ptr %list, i32 16
  store ptr %registers, ptr %registers.field
  ret void
}

define void @va_copy-registers(ptr %to, ptr %from) {
  call void @llvm.memmove(ptr %to, ptr %from, $size 24)
  ret void
}

define void @va_start-pointer(ptr %list) {
  %area = call ptr @variadic.arguments()
  %stack.at = getelementptr i8, ptr %area, i32 8
  %stack = load i32, ptr %stack.at
  %arguments = getelementptr i8, ptr %area, i32 %stack
  store ptr %arguments, ptr %list
  ret void
}

define void @va_copy-pointer(ptr %to, ptr %from) {
  %next = load ptr, ptr %from
  store ptr %next, ptr %to
  ret void
}
