; What `sprintf` and `sscanf` are made of. Of the output, only the bytes before `%room` are written.

define $size @text.fitting(i64 %room, i64 %at, i64 %count) {
  %inside = icmp ult i64 %at, %room
  %rest = sub i64 %room, %at
  %left = select i1 %inside, i64 %rest, i64 0
  %fits = icmp ule i64 %count, %left
  %fitting = select i1 %fits, i64 %count, i64 %left
  %wide = zext i64 %fitting to i128
  %length = trunc i128 %wide to $size
  ret $size %length
}

define void @text.put(ptr %to, i64 %room, i64 %at, i8 %byte, i1 %wanted) {
  %inside = icmp ult i64 %at, %room
  %writes = and i1 %wanted, %inside
  br i1 %writes, label %write, label %done
write:
  %place = getelementptr i8, ptr %to, i64 %at
  store i8 %byte, ptr %place
  br label %done
done:
  ret void
}

define void @text.fill(ptr %to, i64 %room, i64 %at, i8 %byte, i64 %count) {
  %length = call $size @text.fitting(i64 %room, i64 %at, i64 %count)
  %place = getelementptr i8, ptr %to, i64 %at
  call void @llvm.memset(ptr %place, i8 %byte, $size %length)
  ret void
}

define void @text.copy(ptr %to, i64 %room, i64 %at, ptr %from, i64 %count) {
  %length = call $size @text.fitting(i64 %room, i64 %at, i64 %count)
  %place = getelementptr i8, ptr %to, i64 %at
  %empty = icmp eq $size %length, 0
  br i1 %empty, label %done, label %copy
copy:
  call void @string.apart(ptr %place, ptr %from)
  call void @llvm.memcpy(ptr %place, ptr %from, $size %length)
  br label %done
done:
  ret void
}

; The digit of `%number` that stands `%place` before the end, if there is one. Letters begin at `%ten`.
define void @text.digit(ptr %to, i64 %room, i64 %end, i64 %place, i64 %digits, i8 %value, i8 %ten) {
  %is_letter = icmp uge i8 %value, 10
  %below_ten = sub i8 %ten, 10
  %first = select i1 %is_letter, i8 %below_ten, i8 48
  %byte = add i8 %first, %value
  %at = sub i64 %end, %place
  %exists = icmp ule i64 %place, %digits
  call void @text.put(ptr %to, i64 %room, i64 %at, i8 %byte, i1 %exists)
  ret void
}

; Writes all of a field but its `%digits` last characters, and says where those end. `%sign` is 0 if there is none.
define i64 @text.field(ptr %to, i64 %room, i64 %at, i64 %field, i64 %length, i64 %digits, i8 %sign, i1 %to_left, i1 %zeros) {
  %padding = sub i64 %field, %length
  %after = select i1 %to_left, i64 %padding, i64 0
  %no_spaces = or i1 %to_left, %zeros
  %before = select i1 %no_spaces, i64 0, i64 %padding
  call void @text.fill(ptr %to, i64 %room, i64 %at, i8 32, i64 %before)
  %start = add i64 %at, %before
  %has_sign = icmp ne i8 %sign, 0
  call void @text.put(ptr %to, i64 %room, i64 %start, i8 %sign, i1 %has_sign)
  %sign_length = zext i1 %has_sign to i64
  %first_zero = add i64 %start, %sign_length
  %field_end = add i64 %at, %field
  %end = sub i64 %field_end, %after
  %first_digit = sub i64 %end, %digits
  %zero_count = sub i64 %first_digit, %first_zero
  call void @text.fill(ptr %to, i64 %room, i64 %first_zero, i8 48, i64 %zero_count)
  call void @text.fill(ptr %to, i64 %room, i64 %end, i8 32, i64 %after)
  ret i64 %end
}

; Adds the terminator, unless `%size` is 0, and says how many bytes have been written.
define $size @text.end(ptr %to, i64 %size, i64 %room, i64 %count) {
  %fits = icmp ule i64 %count, %room
  %at = select i1 %fits, i64 %count, i64 %room
  call void @text.put(ptr %to, i64 %size, i64 %at, i8 0, i1 true)
  %all = add i64 %at, 1
  %written = call $size @text.fitting(i64 %size, i64 0, i64 %all)
  ret $size %written
}

; How many of the first `%limit` bytes, before the terminator, are all of the set.
define $size @text.span(ptr %text, i258 %set, $size %limit) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %look ]
  %more = icmp ult $size %index, %limit
  br i1 %more, label %read, label %done
read:
  %at = getelementptr i8, ptr %text, $size %index
  %byte = load i8, ptr %at
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %done, label %look
look:
  %character = zext i8 %byte to $int
  %belongs = call i1 @set.holds(i258 %set, $int %character)
  %next = add $size %index, 1
  br i1 %belongs, label %test, label %done
done:
  ret $size %index
}
