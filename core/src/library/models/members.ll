; Holds a string function to the member array that it was given, of which `%room` bytes are left.

@member.reading = "reads past the end of the member array or row that it was given"
@member.writing = "writes past the end of the member array or row that it was given"

define void @member.check(i1 %passes_end, ptr %complaint) {
  br i1 %passes_end, label %refuse, label %done
refuse:
  call void @fault.invalid-access(ptr %complaint)
  br label %done
done:
  ret void
}

define $size @member.room(i64 %length, i64 %offset) {
  %inside = icmp ule i64 %offset, %length
  %left = sub i64 %length, %offset
  %room = select i1 %inside, i64 %left, i64 0
  %wide = zext i64 %room to i128
  %result = trunc i128 %wide to $size
  ret $size %result
}

; Whether a walk to the end of a string, but over at most `%limit` bytes, leaves the room.
define i1 @member.leaves(ptr %text, $size %room, $size %limit) {
  %may = icmp ugt $size %limit, %room
  br i1 %may, label %measure, label %done
measure:
  %length = call $size @strnlen(ptr %text, $size %room)
  %leaves = icmp eq $size %length, %room
  ret i1 %leaves
done:
  ret i1 false
}

define void @member.read(ptr %text, $size %room, $size %limit) {
  %leaves = call i1 @member.leaves(ptr %text, $size %room, $size %limit)
  call void @member.check(i1 %leaves, ptr @member.reading)
  ret void
}

; A comparison stops at the first difference.
define void @member.compare(ptr %text, $size %room, $size %limit, ptr %other) {
  %leaves = call i1 @member.leaves(ptr %text, $size %room, $size %limit)
  br i1 %leaves, label %compare, label %done
compare:
  %order = call $int @strncmp(ptr %text, ptr %other, $size %room)
  %same = icmp eq $int %order, 0
  call void @member.check(i1 %same, ptr @member.reading)
  br label %done
done:
  ret void
}

; After input of at most `%limit` bytes; null if there was none.
define void @member.filled(ptr %text, $size %room, $size %limit) {
  %absent = icmp eq ptr %text, null
  br i1 %absent, label %done, label %look
look:
  %leaves = call i1 @member.leaves(ptr %text, $size %room, $size %limit)
  call void @member.check(i1 %leaves, ptr @member.writing)
  br label %done
done:
  ret void
}

define void @member.write($size %room, $size %length) {
  %leaves = icmp ugt $size %length, %room
  call void @member.check(i1 %leaves, ptr @member.writing)
  ret void
}

; Before a copy of at most `%limit` bytes and a terminator.
define void @member.copy($size %room, $size %limit, ptr %from) {
  %ample = icmp ult $size %limit, %room
  br i1 %ample, label %done, label %measure
measure:
  %length = call $size @strnlen(ptr %from, $size %room)
  %leaves = icmp eq $size %length, %room
  call void @member.check(i1 %leaves, ptr @member.writing)
  br label %done
done:
  ret void
}

define void @member.append(ptr %to, $size %room, $size %limit, ptr %from) {
  %length = call $size @strnlen(ptr %to, $size %room)
  %left = sub $size %room, %length
  call void @member.copy($size %left, $size %limit, ptr %from)
  ret void
}
