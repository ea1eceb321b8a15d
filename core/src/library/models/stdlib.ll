; Small functions of stdlib.h, ctype.h, errno.h, time.h and fenv.h, and of KLEE.

declare $int @llvm.abs.int($int, i1)
declare $long @llvm.abs.long($long, i1)
declare i64 @llvm.abs.i64(i64, i1)

define $int @abs($int %number) {
  %result = call $int @llvm.abs.int($int %number, i1 true)
  ret $int %result
}

define $long @labs($long %number) {
  %result = call $long @llvm.abs.long($long %number, i1 true)
  ret $long %result
}

define i64 @llabs(i64 %number) {
  %result = call i64 @llvm.abs.i64(i64 %number, i1 true)
  ret i64 %result
}

define $int @tolower($int %character) {
  %past = sub $int %character, 65
  %is_upper = icmp ult $int %past, 26
  %lower = add $int %character, 32
  %result = select i1 %is_upper, $int %lower, $int %character
  %mapped = call $int @character.mapped($int %result)
  ret $int %mapped
}

define $int @toupper($int %character) {
  %past = sub $int %character, 97
  %is_lower = icmp ult $int %past, 26
  %upper = sub $int %character, 32
  %result = select i1 %is_lower, $int %upper, $int %character
  %mapped = call $int @character.mapped($int %result)
  ret $int %mapped
}

; glibc's tables of cases make a negative `char` unsigned. Both libraries leave a number outside them as it is.
define $int @character.mapped($int %character) {
  %place = add $int %character, 128
  %is_negative = icmp ult $int %place, 127
  %unsigned = add $int %character, 256
  %in_glibc = select i1 %is_negative, $int %unsigned, $int %character
  %result = call $int @libc.either($int %in_glibc, $int %character)
  ret $int %result
}

@character.complaint = "the argument is outside the table of characters, which goes from -128 to 255"

define void @character.check($int %character) {
  %place = add $int %character, 128
  %inside = icmp ult $int %place, 384
  br i1 %inside, label %done, label %refuse
refuse:
  call void @fault.invalid-access(ptr @character.complaint)
  br label %done
done:
  ret void
}

define $int @toascii($int %character) {
  %result = and $int %character, 127
  ret $int %result
}

@errno = thread_local global $int 0

define ptr @__errno_location() {
  ret ptr @errno
}

define void @errno.set(i1 %failed, $int %code) {
  %old = load $int, ptr @errno
  %new = select i1 %failed, $int %code, $int %old
  store $int %new, ptr @errno
  ret void
}

@exit.table = global [32 x ptr] zeroinitializer
@exit.count = global i8 0

define $int @atexit(ptr %handler) {
  %count = load i8, ptr @exit.count
  %full = icmp uge i8 %count, 32
  br i1 %full, label %refuse, label %add
refuse:
  call void @unsupported.handlers()
  ret $int -1
add:
  %entry = getelementptr ptr, ptr @exit.table, i8 %count
  store ptr %handler, ptr %entry
  %more = add i8 %count, 1
  store i8 %more, ptr @exit.count
  ret $int 0
}

; Last first. Going over the whole table keeps the loop's end constant, however many handlers there are.
define void @exit.handlers() {
entry:
  store i8 32, ptr @exit.count
  br label %test
test:
  %left = phi i8 [ 32, %entry ], [ %index, %next ]
  %index = sub i8 %left, 1
  %place = getelementptr ptr, ptr @exit.table, i8 %index
  %handler = load ptr, ptr %place
  %unused = icmp eq ptr %handler, null
  br i1 %unused, label %next, label %run
run:
  store ptr null, ptr %place
$objects  %mark = getelementptr i1, ptr @exit.has_object, i8 %index
$objects  %has_object = load i1, ptr %mark
$objects  br i1 %has_object, label %destroy, label %plain
$objectsdestroy:
$objects  %entry.object = getelementptr ptr, ptr @exit.objects, i8 %index
$objects  %object = load ptr, ptr %entry.object
$objects  call void %handler(ptr %object)
$objects  br label %next
$objectsplain:
  call void %handler()
  br label %next
next:
  %more = icmp ne i8 %index, 0
  br i1 %more, label %test, label %done
done:
  ret void
}

declare $time @time-input()

define $time @time(ptr %copy) {
  %now = call $time @time-input()
  %possible = icmp sge $time %now, 0
  call void @input.assume(i1 %possible)
  %absent = icmp eq ptr %copy, null
  br i1 %absent, label %done, label %write
write:
  store $time %now, ptr %copy
  br label %done
done:
  ret $time %now
}

; As on x86: 0 to nearest, 1024 downward, 2048 upward, 3072 toward zero.
@rounding.mode = global $int 0

define $int @fegetround() {
  %mode = load $int, ptr @rounding.mode
  ret $int %mode
}

define $int @fesetround($int %mode) {
$directed  %others = and $int %mode, -3073
$directed  %known = icmp eq $int %others, 0
$directed  br i1 %known, label %set, label %check
$directedset:
$directed  store $int %mode, ptr @rounding.mode
$directed  ret $int 0
$directedcheck:
  call void @rounding.insist($int %mode)
  ret $int 0
}

define void @rounding.insist($int %mode) {
  %nearest = icmp eq $int %mode, 0
  br i1 %nearest, label %done, label %refuse
refuse:
  call void @unsupported.rounding()
  br label %done
done:
  ret void
}

declare $int @rand_r-input()

define $int @rand_r(ptr %seed) {
  call void @input.bytes(ptr %seed, $size 4)
  %value = call $int @rand_r-input()
  %possible = icmp sge $int %value, 0
  call void @input.assume(i1 %possible)
  ret $int %value
}

declare $int @klee_range-input()

define $int @klee_range($int %begin, $int %end) {
  %value = call $int @klee_range-input()
  %from_begin = icmp sge $int %value, %begin
  %before_end = icmp slt $int %value, %end
  %within = and i1 %from_begin, %before_end
  call void @input.assume(i1 %within)
  ret $int %value
}
