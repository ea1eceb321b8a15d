; The functions of string.h that work on terminated strings.

define $size @strlen(ptr %text) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %test ]
  %at = getelementptr i8, ptr %text, $size %index
  %byte = load i8, ptr %at
  %next = add $size %index, 1
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %done, label %test
done:
  ret $size %index
}

define $size @strnlen(ptr %text, $size %limit) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %read ]
  %more = icmp ult $size %index, %limit
  br i1 %more, label %read, label %done
read:
  %at = getelementptr i8, ptr %text, $size %index
  %byte = load i8, ptr %at
  %next = add $size %index, 1
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %done, label %test
done:
  ret $size %index
}

define ptr @strcpy(ptr %to, ptr %from) {
  %end = call ptr @stpcpy(ptr %to, ptr %from)
  ret ptr %to
}

define ptr @stpcpy(ptr %to, ptr %from) {
  %length = call $size @strlen(ptr %from)
  %size = add $size %length, 1
  call void @string.apart(ptr %to, ptr %from)
  call void @llvm.memcpy(ptr %to, ptr %from, $size %size)
  %end = getelementptr i8, ptr %to, $size %length
  ret ptr %end
}

@string.overlap = "the source and the destination overlap"

; `llvm.memcpy` allows equal pointers. Comparing them could bring in their addresses, so this changes the byte that is
; about to be overwritten and sees whether the source changes with it.
define void @string.apart(ptr %to, ptr %from) {
  %before = load i8, ptr %from
  %other = xor i8 %before, -1
  store i8 %other, ptr %to
  %after = load i8, ptr %from
  %same = icmp eq i8 %before, %after
  br i1 %same, label %done, label %refuse
refuse:
  call void @fault.overlap(ptr @string.overlap)
  store i8 %before, ptr %to
  br label %done
done:
  ret void
}

; None of so many bytes may be the other.
define void @string.avoids(ptr %bytes, $size %count, ptr %other) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %compare ]
  %more = icmp ult $size %index, %count
  br i1 %more, label %compare, label %done
compare:
  %at = getelementptr i8, ptr %bytes, $size %index
  %byte = load i8, ptr %at
  %next = add $size %index, 1
  %same = icmp eq ptr %at, %other
  br i1 %same, label %refuse, label %test
refuse:
  call void @fault.overlap(ptr @string.overlap)
  br label %done
done:
  ret void
}

define ptr @strncpy(ptr %to, ptr %from, $size %size) {
  %empty = icmp eq $size %size, 0
  br i1 %empty, label %done, label %copy
copy:
  %length = call $size @strnlen(ptr %from, $size %size)
  %is_short = icmp ult $size %length, %size
  %terminator = zext i1 %is_short to $size
  %copied = add $size %length, %terminator
  call void @string.apart(ptr %to, ptr %from)
  call void @llvm.memcpy(ptr %to, ptr %from, $size %copied)
  %end = getelementptr i8, ptr %to, $size %copied
  %padding = sub $size %size, %copied
  %before = load i8, ptr %from
  call void @llvm.memset(ptr %end, i8 0, $size %padding)
  %after = load i8, ptr %from
  %same = icmp eq i8 %before, %after
  br i1 %same, label %done, label %refuse
refuse:
  call void @fault.overlap(ptr @string.overlap)
  br label %done
done:
  ret ptr %to
}

define ptr @strcat(ptr %to, ptr %from) {
  %length = call $size @strlen(ptr %to)
  %end = getelementptr i8, ptr %to, $size %length
  %new_end = call ptr @stpcpy(ptr %end, ptr %from)
  ret ptr %to
}

define ptr @strncat(ptr %to, ptr %from, $size %limit) {
  %length = call $size @strlen(ptr %to)
  %end = getelementptr i8, ptr %to, $size %length
  %added = call $size @strnlen(ptr %from, $size %limit)
  call void @llvm.memcpy(ptr %end, ptr %from, $size %added)
  %new_end = getelementptr i8, ptr %end, $size %added
  store i8 0, ptr %new_end
  %nothing = icmp eq $size %limit, 0
  br i1 %nothing, label %done, label %check
check:
  %joined = add $size %length, %added
  %size = add $size %joined, 1
  call void @string.avoids(ptr %to, $size %size, ptr %from)
  call void @string.avoids(ptr %from, $size %added, ptr %to)
  br label %done
done:
  ret ptr %to
}

define ptr @strdup(ptr %text) {
  %length = call $size @strlen(ptr %text)
  %copy = call ptr @string.duplicate(ptr %text, $size %length)
  ret ptr %copy
}

define ptr @strndup(ptr %text, $size %limit) {
  %length = call $size @strnlen(ptr %text, $size %limit)
  %copy = call ptr @string.duplicate(ptr %text, $size %length)
  ret ptr %copy
}

define ptr @string.duplicate(ptr %text, $size %length) {
  %size = add $size %length, 1
  %copy = call ptr @malloc($size %size)
  %failed = icmp eq ptr %copy, null
  br i1 %failed, label %done, label %fill
fill:
  call void @llvm.memmove(ptr %copy, ptr %text, $size %length)
  %end = getelementptr i8, ptr %copy, $size %length
  store i8 0, ptr %end
  br label %done
done:
  ret ptr %copy
}

; The comparisons test both bytes for the end, so that a literal on either side ends the loop.
define $int @strcmp(ptr %left, ptr %right) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %same ]
  %left_at = getelementptr i8, ptr %left, $size %index
  %right_at = getelementptr i8, ptr %right, $size %index
  %left_byte = load i8, ptr %left_at
  %right_byte = load i8, ptr %right_at
  %differs = icmp ne i8 %left_byte, %right_byte
  br i1 %differs, label %differ, label %same
same:
  %next = add $size %index, 1
  %left_ends = icmp eq i8 %left_byte, 0
  %right_ends = icmp eq i8 %right_byte, 0
  %ends = or i1 %left_ends, %right_ends
  br i1 %ends, label %equal, label %test
differ:
  %left_number = zext i8 %left_byte to $int
  %right_number = zext i8 %right_byte to $int
  %difference = sub $int %left_number, %right_number
  ret $int %difference
equal:
  ret $int 0
}

define $int @strncmp(ptr %left, ptr %right, $size %limit) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %same ]
  %more = icmp ult $size %index, %limit
  br i1 %more, label %compare, label %equal
compare:
  %left_at = getelementptr i8, ptr %left, $size %index
  %right_at = getelementptr i8, ptr %right, $size %index
  %left_byte = load i8, ptr %left_at
  %right_byte = load i8, ptr %right_at
  %differs = icmp ne i8 %left_byte, %right_byte
  br i1 %differs, label %differ, label %same
same:
  %next = add $size %index, 1
  %left_ends = icmp eq i8 %left_byte, 0
  %right_ends = icmp eq i8 %right_byte, 0
  %ends = or i1 %left_ends, %right_ends
  br i1 %ends, label %equal, label %test
differ:
  %left_number = zext i8 %left_byte to $int
  %right_number = zext i8 %right_byte to $int
  %difference = sub $int %left_number, %right_number
  ret $int %difference
equal:
  ret $int 0
}

define $int @strncasecmp(ptr %left, ptr %right, $size %limit) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %same ]
  %more = icmp ult $size %index, %limit
  br i1 %more, label %compare, label %equal
compare:
  %left_at = getelementptr i8, ptr %left, $size %index
  %right_at = getelementptr i8, ptr %right, $size %index
  %left_read = load i8, ptr %left_at
  %right_read = load i8, ptr %right_at
  %left_byte = call i8 @byte.lower(i8 %left_read)
  %right_byte = call i8 @byte.lower(i8 %right_read)
  %differs = icmp ne i8 %left_byte, %right_byte
  br i1 %differs, label %differ, label %same
same:
  %next = add $size %index, 1
  %left_ends = icmp eq i8 %left_byte, 0
  %right_ends = icmp eq i8 %right_byte, 0
  %ends = or i1 %left_ends, %right_ends
  br i1 %ends, label %equal, label %test
differ:
  %left_number = zext i8 %left_byte to $int
  %right_number = zext i8 %right_byte to $int
  %difference = sub $int %left_number, %right_number
  ret $int %difference
equal:
  ret $int 0
}

define $int @strcasecmp(ptr %left, ptr %right) {
  %difference = call $int @strncasecmp(ptr %left, ptr %right, $size -1)
  ret $int %difference
}

define i8 @byte.lower(i8 %byte) {
  %past = sub i8 %byte, 65
  %is_upper = icmp ult i8 %past, 26
  %lower = add i8 %byte, 32
  %result = select i1 %is_upper, i8 %lower, i8 %byte
  ret i8 %result
}
