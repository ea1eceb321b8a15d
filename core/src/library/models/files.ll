; Files, whose contents are inputs whatever has been written.
;
; An open file is a heap block of 61 bytes: what `stream.file` gives for it, whether it has ended, and at offset 16 the set of
; what may come next. To read it, that state changes places with standard input's.

declare i1 @fopen-input()
@file.refusing = "fopen() fails"

define ptr @fopen(ptr %path, ptr %mode) {
  %path_length = call $size @strlen(ptr %path)
  %stream = call ptr @fdopen($int 3, ptr %mode)
  ret ptr %stream
}

define ptr @fdopen($int %descriptor, ptr %mode) {
  %plus = call ptr @strchr(ptr %mode, $int 43)
  %updates = icmp ne ptr %plus, null
  br i1 %updates, label %refuse, label %ask
refuse:
  call void @unsupported.mode()
  ret ptr null
ask:
  %fails = call i1 @fopen-input()
  call void (...) @input.typed(i8 108, i1 %fails, ptr @file.refusing)
  br i1 %fails, label %fail, label %allocate
fail:
$errno  call void @errno.any()
  ret ptr null
allocate:
  %stream = call ptr @calloc($size 1, $size 61)
  %full = icmp eq ptr %stream, null
  br i1 %full, label %done, label %open
open:
  %letter = load i8, ptr %mode
  %reads = icmp eq i8 %letter, 114
  %file = select i1 %reads, i8 1, i8 8
  store i8 %file, ptr %stream
  %next = getelementptr i8, ptr %stream, i32 16
  store i258 -1, ptr %next
  br label %done
done:
  ret ptr %stream
}

define i1 @file.is_open(ptr %stream) {
  %is_block = call i1 @object.is_block(ptr %stream)
  %size = call $size @object.size(ptr %stream)
  %offset = call $size @object.offset(ptr %stream)
  %fits = icmp eq $size %size, 61
  %starts = icmp eq $size %offset, 0
  %whole = and i1 %fits, %starts
  %is_open = and i1 %is_block, %whole
  ret i1 %is_open
}

; Called before and after each read.
define void @file.swap(ptr %stream) {
  %is_file = call i1 @file.is_open(ptr %stream)
  br i1 %is_file, label %swap, label %done
swap:
  %ended_at = getelementptr i8, ptr %stream, i32 1
  %next_at = getelementptr i8, ptr %stream, i32 16
  %own_ended = load i1, ptr %ended_at
  %own_next = load i258, ptr %next_at
  %other_ended = load i1, ptr @stdin.ended
  %other_next = load i258, ptr @stdin.next
  store i1 %own_ended, ptr @stdin.ended
  store i258 %own_next, ptr @stdin.next
  store i1 %other_ended, ptr %ended_at
  store i258 %other_next, ptr %next_at
  call void (...) @input.typed(i8 109, i8 0)
  br label %done
done:
  ret void
}

define $int @fclose(ptr %stream, i1 %watched) {
  %result = call $int @fflush(ptr %stream, i1 %watched)
  %file = call i8 @stream.file(ptr %stream)
  %is_file = call i1 @file.is_open(ptr %stream)
  br i1 %is_file, label %release, label %done
release:
  call void @heap.free(ptr %stream)
  br label %done
done:
  ret $int %result
}

declare $size @fread-input()

define $size @fread(ptr %to, $size %each, $size %count, ptr %stream) {
  %readable = call i1 @stream.readable(ptr %stream)
  %wanted = mul $size %each, %count
  %some = icmp ne $size %wanted, 0
  %reads = and i1 %readable, %some
  br i1 %reads, label %read, label %refuse
refuse:
  ret $size 0
read:
$files  call void @file.swap(ptr %stream)
  %ended = load i1, ptr @stdin.ended
  %most = select i1 %ended, $size 0, $size %wanted
  %bytes = call $size @fread-input()
  %possible = icmp ule $size %bytes, %most
  call void @input.assume(i1 %possible)
  call void @input.bytes(ptr %to, $size %bytes)
  %short = icmp ult $size %bytes, %wanted
  store i1 %short, ptr @stdin.ended
  store i258 -1, ptr @stdin.next
$files  call void @file.swap(ptr %stream)
  %items = udiv $size %bytes, %each
  ret $size %items
}

define void @errno.any() {
  %code = call $int @errno-input()
  %below = sub $int %code, 1
  %possible = icmp ult $int %below, 133
  call void @input.assume(i1 %possible)
  store $int %code, ptr @errno
  ret void
}

; For a count that is -1 on failure, and otherwise at most `%most`.
define void @file.count($size %count, $size %most) {
  %failed = icmp eq $size %count, -1
  br i1 %failed, label %fail, label %count.it
fail:
$errno  call void @errno.any()
  ret void
count.it:
  %within = icmp ule $size %count, %most
  %positive = icmp sge $size %count, 0
  %possible = and i1 %within, %positive
  call void @input.assume(i1 %possible)
  ret void
}

declare $size @read-input()

define $size @read($int %descriptor, ptr %to, $size %most) {
  %count = call $size @read-input()
  call void @file.count($size %count, $size %most)
  %failed = icmp slt $size %count, 0
  %length = select i1 %failed, $size 0, $size %count
  call void @input.bytes(ptr %to, $size %length)
  ret $size %count
}

declare $size @write-input()

define $size @write($int %descriptor, ptr %from, $size %most) {
  call void @read.range(ptr %from, $size %most)
  %count = call $size @write-input()
  call void @file.count($size %count, $size %most)
  ret $size %count
}

declare $int @open-input()

define $int @open(ptr %path) {
  %path_length = call $size @strlen(ptr %path)
  %descriptor = call $int @open-input()
  %wide = sext $int %descriptor to i128
  %count = trunc i128 %wide to $size
  call void @file.count($size %count, $size -1)
  ret $int %descriptor
}

define $int @close($int %descriptor, i1 %watched) {
  %result = call $int @output.result(i8 16, i1 %watched, $int 0)
  ret $int %result
}
