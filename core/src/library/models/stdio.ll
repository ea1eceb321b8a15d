; The standard streams, and output, which is read and dropped.
;
; The linker supplies `%watched`: whether the program could tell that the call has failed.

@stdin = global ptr @stdin.file
@stdout = global ptr @stdout.file
@stderr = global ptr @stderr.file
; Each holds its bit of `stream.errors`.
@stdin.file = constant i8 1
@stdout.file = constant i8 2
@stderr.file = constant i8 4
@stream.errors = global i8 0
@stream.complaint = "uses something as a stream that is not one"

; The load comes first, so that a pointer which is an input gives `unknown`.
define i8 @stream.file(ptr %stream) {
  %file = load i8, ptr %stream
  %is_in = icmp eq ptr %stream, @stdin.file
  %is_out = icmp eq ptr %stream, @stdout.file
  %is_err = icmp eq ptr %stream, @stderr.file
  %writes = or i1 %is_out, %is_err
  %known = or i1 %is_in, %writes
$files  br i1 %known, label %done, label %other
$filesother:
$files  %is_file = call i1 @file.is_open(ptr %stream)
$files  br i1 %is_file, label %done, label %unknown
$filesunknown:
  br i1 %known, label %done, label %refuse
refuse:
  call void @fault.invalid-access(ptr @stream.complaint)
  ret i8 0
done:
  ret i8 %file
}

define void @stream.fail(i8 %file, $int %code) {
  %old = load i8, ptr @stream.errors
  %new = or i8 %old, %file
  store i8 %new, ptr @stream.errors
$errno  store $int %code, ptr @errno
  ret void
}

; If not, EBADF.
define i1 @stream.readable(ptr %stream) {
  %file = call i8 @stream.file(ptr %stream)
  %readable = icmp eq i8 %file, 1
  br i1 %readable, label %done, label %refuse
refuse:
  call void @stream.fail(i8 %file, $int 9)
  br label %done
done:
  ret i1 %readable
}

declare $int @errno-input()
@errno.name = "errno"

; Whether a write fails. Its error is ENOSPC, unless the input is another that `write` gives: EPERM, EINTR, EIO, EBADF,
; EAGAIN, EINVAL, EFBIG or EPIPE.
define i1 @output.write(i8 %file, i1 %watched) {
  %is_in = icmp eq i8 %file, 1
  br i1 %is_in, label %refuse, label %write
refuse:
  call void @stream.fail(i8 %file, $int 9)
  ret i1 true
write:
  br i1 %watched, label %ask, label %done
ask:
  %fails = call i1 @output.fails()
  br i1 %fails, label %fail, label %done
fail:
$errno  %chosen = call $int @errno-input()
$errno  call void (...) @input.typed(i8 108, $int %chosen, ptr @errno.name)
$errno  %wide = zext $int %chosen to i64
$errno  %in_table = icmp ule i64 %wide, 32
$errno  %place = select i1 %in_table, i64 %wide, i64 0
$errno  %table = lshr i64 4433381938, %place
$errno  %possible = trunc i64 %table to i1
$errno  %usual = icmp eq $int %chosen, 0
$errno  %allowed = or i1 %possible, %usual
$errno  call void @input.assume(i1 %allowed)
$errno  %code = select i1 %usual, $int 28, $int %chosen
  call void @stream.fail(i8 %file, $int 28)
$errno  store $int %code, ptr @errno
  ret i1 true
done:
  ret i1 false
}

define $int @output.result(i8 %file, i1 %watched, $int %usual) {
  %fails = call i1 @output.write(i8 %file, i1 %watched)
  %result = select i1 %fails, $int -1, $int %usual
  ret $int %result
}

define $int @putchar($int %character, i1 %watched) {
  %written = and $int %character, 255
  %result = call $int @output.result(i8 2, i1 %watched, $int %written)
  ret $int %result
}

define $int @fputc($int %character, ptr %stream, i1 %watched) {
  %file = call i8 @stream.file(ptr %stream)
  %written = and $int %character, 255
  %result = call $int @output.result(i8 %file, i1 %watched, $int %written)
  ret $int %result
}

define $int @puts(ptr %text, i1 %watched) {
  %length = call $size @strlen(ptr %text)
  %wide = zext $size %length to i128
  %narrow = trunc i128 %wide to $int
  %count = add $int %narrow, 1
  %result = call $int @output.result(i8 2, i1 %watched, $int %count)
  ret $int %result
}

define $int @fputs(ptr %text, ptr %stream, i1 %watched) {
  %file = call i8 @stream.file(ptr %stream)
  %length = call $size @strlen(ptr %text)
  %empty = icmp eq $size %length, 0
  br i1 %empty, label %done, label %write
write:
  %result = call $int @output.result(i8 %file, i1 %watched, $int 1)
  ret $int %result
done:
  ret $int 1
}

define void @perror(ptr %text) {
  %absent = icmp eq ptr %text, null
  br i1 %absent, label %done, label %read
read:
  %length = call $size @strlen(ptr %text)
  br label %done
done:
  ret void
}

declare $size @written-input()

define $size @fwrite(ptr %items, $size %each, $size %count, ptr %stream, i1 %watched) {
  %file = call i8 @stream.file(ptr %stream)
  %product = call { $size, i1 } @llvm.umul.with.overflow($size %each, $size %count)
  %overflows = extractvalue { $size, i1 } %product, 1
  %wrapped = extractvalue { $size, i1 } %product, 0
  %length = select i1 %overflows, $size -1, $size %wrapped
  call void @read.range(ptr %items, $size %length)
  %empty = icmp eq $size %length, 0
  br i1 %empty, label %nothing, label %write
write:
  %fails = call i1 @output.write(i8 %file, i1 %watched)
  br i1 %fails, label %fail, label %done
fail:
  %is_in = icmp eq i8 %file, 1
  br i1 %is_in, label %nothing, label %part
part:
  %written = call $size @written-input()
  %short = icmp ult $size %written, %count
  call void @input.assume(i1 %short)
  ret $size %written
nothing:
  ret $size 0
done:
  ret $size %count
}

; Null stands for every stream. As in glibc, flushing `stdin` discards nothing.
define $int @fflush(ptr %stream, i1 %watched) {
  %all = icmp eq ptr %stream, null
  %one = select i1 %all, ptr @stdout.file, ptr %stream
  %file = call i8 @stream.file(ptr %one)
  %is_in = icmp eq i8 %file, 1
  br i1 %is_in, label %done, label %write
write:
  %result = call $int @output.result(i8 %file, i1 %watched, $int 0)
  ret $int %result
done:
  ret $int 0
}

define $int @ferror(ptr %stream) {
  %file = call i8 @stream.file(ptr %stream)
  %errors = load i8, ptr @stream.errors
  %own = and i8 %errors, %file
  %failed = icmp ne i8 %own, 0
  %result = zext i1 %failed to $int
  ret $int %result
}

; At a terminal, there may be more input after its end.
define void @clearerr(ptr %stream) {
  %file = call i8 @stream.file(ptr %stream)
  %errors = load i8, ptr @stream.errors
  %others = xor i8 %file, -1
  %left = and i8 %errors, %others
  store i8 %left, ptr @stream.errors
  %ended = call $int @feof(ptr %stream)
  %resumes = icmp ne $int %ended, 0
  br i1 %resumes, label %resume, label %done
resume:
$files  call void @file.swap(ptr %stream)
  store i1 false, ptr @stdin.ended
$files  call void @file.swap(ptr %stream)
  br label %done
done:
  ret void
}

; A precision as a limit on the length of a string: a negative one counts as none.
define $size @print.limit($int %precision) {
  %wide = sext $int %precision to i128
  %limit = trunc i128 %wide to $size
  ret $size %limit
}

; The length of a field. A negative width stands for its magnitude.
define i64 @print.field(i64 %length, $int %width) {
  %signed = sext $int %width to i64
  %least = call i64 @llvm.abs.i64(i64 %signed, i1 false)
  %pads = icmp ult i64 %length, %least
  %field = select i1 %pads, i64 %least, i64 %length
  ret i64 %field
}

; The length of a number with these digits, of which 0 has none. A negative precision counts as 1.
define i64 @print.number(i64 %digits, $int %precision, i1 %has_sign) {
  %absent = icmp slt $int %precision, 0
  %least = select i1 %absent, $int 1, $int %precision
  %padded = call i64 @print.field(i64 %digits, $int %least)
  %sign = zext i1 %has_sign to i64
  %length = add i64 %padded, %sign
  ret i64 %length
}

; A count that does not fit is a failure.
define $int @print.count(i64 %length) {
  %largest = lshr $int -1, 1
  %limit = zext $int %largest to i64
  %fits = icmp ule i64 %length, %limit
  %count = trunc i64 %length to $int
  %result = select i1 %fits, $int %count, $int -1
  ret $int %result
}
