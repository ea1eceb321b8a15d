; The functions of string.h that work on ranges of bytes.

define ptr @memcpy(ptr %to, ptr %from, $size %length) {
  call void @llvm.memcpy(ptr %to, ptr %from, $size %length)
  ret ptr %to
}

define ptr @mempcpy(ptr %to, ptr %from, $size %length) {
  call void @llvm.memcpy(ptr %to, ptr %from, $size %length)
  %end = getelementptr i8, ptr %to, $size %length
  ret ptr %end
}

define ptr @memmove(ptr %to, ptr %from, $size %length) {
  call void @llvm.memmove(ptr %to, ptr %from, $size %length)
  ret ptr %to
}

define void @bcopy(ptr %from, ptr %to, $size %length) {
  call void @llvm.memmove(ptr %to, ptr %from, $size %length)
  ret void
}

define ptr @memset(ptr %to, $int %value, $size %length) {
  %byte = trunc $int %value to i8
  call void @llvm.memset(ptr %to, i8 %byte, $size %length)
  ret ptr %to
}

define void @bzero(ptr %to, $size %length) {
  call void @llvm.memset(ptr %to, i8 0, $size %length)
  ret void
}

; Both ranges must be valid to their ends, even if they differ earlier.
define $int @memcmp(ptr %left, ptr %right, $size %length) {
entry:
  call void @read.range(ptr %left, $size %length)
  call void @read.range(ptr %right, $size %length)
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %compare ]
  %more = icmp ult $size %index, %length
  br i1 %more, label %compare, label %equal
compare:
  %left_at = getelementptr i8, ptr %left, $size %index
  %right_at = getelementptr i8, ptr %right, $size %index
  %left_byte = load i8, ptr %left_at
  %right_byte = load i8, ptr %right_at
  %next = add $size %index, 1
  %same = icmp eq i8 %left_byte, %right_byte
  br i1 %same, label %test, label %differ
differ:
  %left_number = zext i8 %left_byte to $int
  %right_number = zext i8 %right_byte to $int
  %difference = sub $int %left_number, %right_number
  ret $int %difference
equal:
  ret $int 0
}

define ptr @memchr(ptr %bytes, $int %value, $size %length) {
entry:
  %wanted = trunc $int %value to i8
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %compare ]
  %more = icmp ult $size %index, %length
  br i1 %more, label %compare, label %absent
compare:
  %at = getelementptr i8, ptr %bytes, $size %index
  %byte = load i8, ptr %at
  %next = add $size %index, 1
  %same = icmp eq i8 %byte, %wanted
  br i1 %same, label %found, label %test
found:
  ret ptr %at
absent:
  ret ptr null
}

; A range is valid if its first and last bytes are. A length that wraps round is cut to one that no object has.
define void @read.range(ptr %bytes, $size %length) {
  %empty = icmp eq $size %length, 0
  br i1 %empty, label %done, label %read
read:
  %first = load i8, ptr %bytes
  %largest = lshr $size -1, 1
  %wraps = icmp slt $size %length, 0
  %before_end = sub $size %length, 1
  %index = select i1 %wraps, $size %largest, $size %before_end
  %at = getelementptr i8, ptr %bytes, $size %index
  %last = load i8, ptr %at
  br label %done
done:
  ret void
}
