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

; These give the place of the next argument, and move on.
define ptr @va_arg-pointer(ptr %list, i32 %size) {
  %place = load ptr, ptr %list
  %next = getelementptr i8, ptr %place, i32 %size
  store ptr %next, ptr %list
  ret ptr %place
}

define ptr @va_arg-registers(ptr %list, i32 %field, i32 %end, i32 %size) {
  %offset.field = getelementptr i8, ptr %list, i32 %field
  %offset = load i32, ptr %offset.field
  %is.saved = icmp ult i32 %offset, %end
  br i1 %is.saved, label %saved, label %stacked
saved:
  %next = add i32 %offset, %size
  store i32 %next, ptr %offset.field
  %registers.field = getelementptr i8, ptr %list, i32 16
  %registers = load ptr, ptr %registers.field
  %register = getelementptr i8, ptr %registers, i32 %offset
  ret ptr %register
stacked:
  %stack.field = getelementptr i8, ptr %list, i32 8
  %place = call ptr @va_arg-pointer(ptr %stack.field, i32 8)
  ret ptr %place
}
