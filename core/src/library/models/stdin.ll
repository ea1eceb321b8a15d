; Standard input: one stream, whose bytes are chosen only as they are read.
;
; `scanf` looks at the byte after what it takes, so the state is the set of what may come next. Bit c + 2 of a set stands
; for the character c, which makes bit 1 stand for the end. Bit 0 is set while nothing has looked.
;
; `input.typed` tells the replay how to rebuild the text; replay/stdin.rs has the letters.

@stdin.next = global i258 -1
@stdin.ended = global i1 false

define i1 @set.holds(i258 %set, $int %character) {
  %any = icmp eq i258 %set, -1
  br i1 %any, label %done, label %look
look:
  %index = add $int %character, 2
  %narrow = trunc $int %index to i9
  %place = zext i9 %narrow to i258
  %shifted = lshr i258 %set, %place
  %holds = trunc i258 %shifted to i1
  ret i1 %holds
done:
  ret i1 true
}

; Those of the set that may come next.
define i258 @stdin.among(i258 %set) {
  %ended = load i1, ptr @stdin.ended
  %stored = load i258, ptr @stdin.next
  %next = select i1 %ended, i258 2, i258 %stored
  %both = and i258 %next, %set
  ret i258 %both
}

define void @stdin.expect(i258 %set) {
  store i258 %set, ptr @stdin.next
  call void (...) @input.typed(i8 110, i258 %set)
  ret void
}

define void @stdin.require(i258 %set) {
  %both = call i258 @stdin.among(i258 %set)
  %possible = icmp ne i258 %both, 0
  call void @input.assume(i1 %possible)
  call void @stdin.expect(i258 %both)
  ret void
}

; Takes a character, or the end.
define void @stdin.take($int %character) {
  %next = call i258 @stdin.among(i258 -1)
  %possible = call i1 @set.holds(i258 %next, $int %character)
  call void @input.assume(i1 %possible)
  call void (...) @input.typed(i8 99, $int %character)
  %ends = icmp slt $int %character, 0
  store i1 %ends, ptr @stdin.ended
  store i258 -1, ptr @stdin.next
  ret void
}

declare $int @character-input()

define $int @getchar() {
  %ended = load i1, ptr @stdin.ended
  br i1 %ended, label %done, label %read
read:
  %character = call $int @character-input()
  %above = add $int %character, 1
  %within = icmp ule $int %above, 256
  call void @input.assume(i1 %within)
  call void @stdin.take($int %character)
  ret $int %character
done:
  ret $int -1
}

define $int @fgetc(ptr %stream) {
  %readable = call i1 @stream.readable(ptr %stream)
  br i1 %readable, label %read, label %done
read:
$files  call void @file.swap(ptr %stream)
  %character = call $int @getchar()
$files  call void @file.swap(ptr %stream)
  ret $int %character
done:
  ret $int -1
}

define $int @getc(ptr %stream) {
  %character = call $int @fgetc(ptr %stream)
  ret $int %character
}

declare i1 @end-input()

define $int @feof(ptr %stream) {
  %file = call i8 @stream.file(ptr %stream)
$files  call void @file.swap(ptr %stream)
  %ended = call $int @stdin.at_end(i8 %file)
$files  call void @file.swap(ptr %stream)
  ret $int %ended
}

; The end counts as met if it is what `scanf` has looked at.
define $int @stdin.at_end(i8 %file) {
  %is_in = icmp eq i8 %file, 1
  %next = call i258 @stdin.among(i258 -1)
  %marks = and i258 %next, 3
  %looked = icmp eq i258 %marks, 2
  %possible = and i1 %is_in, %looked
  br i1 %possible, label %may, label %no
may:
  %certain = icmp eq i258 %next, 2
  br i1 %certain, label %yes, label %choose
choose:
  %ends = call i1 @end-input()
  br i1 %ends, label %yes, label %more
more:
  call void @stdin.require(i258 -4)
  br label %no
no:
  ret $int 0
yes:
  call void @stdin.take($int -1)
  ret $int 1
}

; A byte of a word or a line, in the low bits. 0 is the end, unless the other bits are all set: so few values give a zero
; byte that the solver seldom picks one without need.
declare i12 @stdin-input()

define $int @stdin.character(i12 %chosen) {
  %byte = trunc i12 %chosen to i8
  %character = zext i8 %byte to $int
  %is_zero = icmp eq i8 %byte, 0
  %unmarked = icmp ne i12 %chosen, -256
  %ends = and i1 %is_zero, %unmarked
  %result = select i1 %ends, $int -1, $int %character
  call void (...) @input.typed(i8 98, i12 %chosen)
  ret $int %result
}

; What may come next, for a loop that will take it. A loop is bounded by the largest object that its function has
; touched, so it must leave `stdin.next` alone.
define i258 @stdin.release() {
  %first = load i258, ptr @stdin.next
  store i258 -1, ptr @stdin.next
  ret i258 %first
}

define ptr @fgets(ptr %to, $int %size, ptr %stream) {
  %terminator_only = icmp eq $int %size, 1
  br i1 %terminator_only, label %empty, label %check
empty:
  %file = call i8 @stream.file(ptr %stream)
  store i8 0, ptr %to
  ret ptr %to
check:
  %readable = call i1 @stream.readable(ptr %stream)
  %has_room = icmp sgt $int %size, 1
  %reads = and i1 %readable, %has_room
  br i1 %reads, label %read, label %refuse
refuse:
  ret ptr null
read:
  %wide = zext $int %size to i128
  %room = trunc i128 %wide to $size
  %limit = sub $size %room, 1
$files  call void @file.swap(ptr %stream)
  %first = call i258 @stdin.release()
  %line = call ptr @scan.line(ptr %to, $size %limit, i258 %first, i8 10)
$files  call void @file.swap(ptr %stream)
  ret ptr %line
}

define ptr @gets(ptr %to) {
  %first = call i258 @stdin.release()
  %line = call ptr @scan.line(ptr %to, $size -1, i258 %first, i8 0)
  ret ptr %line
}

; Stores `%newline` in place of a newline, unless it is 0. At the end of the input, leaves the array as it is.
define ptr @scan.line(ptr %to, $size %limit, i258 %first, i8 %newline) {
entry:
  %ended = load i1, ptr @stdin.ended
  br i1 %ended, label %fail, label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %keep ]
  %set = phi i258 [ %first, %entry ], [ -1, %keep ]
  %at = getelementptr i8, ptr %to, $size %index
  %more = icmp ult $size %index, %limit
  br i1 %more, label %read, label %terminate
read:
  %chosen = call i12 @stdin-input()
  %character = call $int @stdin.character(i12 %chosen)
  %possible = call i1 @set.holds(i258 %set, $int %character)
  call void @input.assume(i1 %possible)
  call void (...) @input.typed(i8 99, $int %character)
  %next = add $size %index, 1
  switch $int %character, label %keep [ $int -1, label %input_ends  $int 10, label %line_ends ]
keep:
  %byte = trunc i12 %chosen to i8
  store i8 %byte, ptr %at
  br label %test
line_ends:
  store i8 %newline, ptr %at
  %after = getelementptr i8, ptr %to, $size %next
  %dropped = icmp eq i8 %newline, 0
  %line_end = select i1 %dropped, ptr %at, ptr %after
  store i8 0, ptr %line_end
  ret ptr %to
input_ends:
  store i1 true, ptr @stdin.ended
  %nothing = icmp eq $size %index, 0
  br i1 %nothing, label %fail, label %terminate
terminate:
  store i8 0, ptr %at
  ret ptr %to
fail:
  ret ptr null
}

; `%s`, `%[` and `%c` with a width: at least one byte, all of the set. The byte that stops it is left open.
define void @scan.word(ptr %to, $size %limit, i258 %first, i258 %set, i1 %terminated) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %keep ]
  %wanted = phi i258 [ %first, %entry ], [ %set, %keep ]
  %at = getelementptr i8, ptr %to, $size %index
  br i1 %terminated, label %terminate, label %count
terminate:
  store i8 0, ptr %at
  br label %count
count:
  %more = icmp ult $size %index, %limit
  br i1 %more, label %read, label %done
read:
  %chosen = call i12 @stdin-input()
  %character = call $int @stdin.character(i12 %chosen)
  %belongs = call i1 @set.holds(i258 %wanted, $int %character)
  br i1 %belongs, label %keep, label %done
keep:
  call void (...) @input.typed(i8 99, $int %character)
  %byte = trunc i12 %chosen to i8
  store i8 %byte, ptr %at
  %next = add $size %index, 1
  br label %test
done:
  %some = icmp ne $size %index, 0
  call void @input.assume(i1 %some)
  %others = xor i258 %set, -2
  %after = select i1 %more, i258 %others, i258 -1
  call void @stdin.expect(i258 %after)
  ret void
}

; `%c`, once its byte is chosen.
define void @scan.character(ptr %at) {
  %byte = load i8, ptr %at
  %character = zext i8 %byte to $int
  call void @stdin.take($int %character)
  ret void
}

; ` %c`.
define void @scan.visible(ptr %to) {
  call void @input.bytes(ptr %to, $size 1)
  call void @scan.character(ptr %to)
  ret void
}

; Takes so many characters of the set, which the program does not see.
define void @scan.skip(i258 %set, i16 %count, i258 %after) {
  call void (...) @input.typed(i8 115, i258 %set, i16 %count)
  call void @stdin.expect(i258 %after)
  ret void
}

; Skips a character of the set, if one can come next.
define i1 @scan.try(i258 %set, i258 %after) {
  %found = call i258 @stdin.among(i258 %set)
  %possible = icmp ne i258 %found, 0
  br i1 %possible, label %skip, label %done
skip:
  call void @scan.skip(i258 %set, i16 1, i258 %after)
  br label %done
done:
  ret i1 %possible
}

; A float fails on `ix`, of which glibc takes both characters, so that anything may follow.
define i1 @scan.spoil($int %count) {
  %found = call i258 @stdin.among(i258 162259276829213363391578010288128)
  %possible = icmp ne i258 %found, 0
  %mismatch = icmp sge $int %count, 0
  %spoils = and i1 %possible, %mismatch
  br i1 %spoils, label %take, label %done
take:
  call void @stdin.take($int 105)
  call void @stdin.take($int 120)
  br label %done
done:
  ret i1 %spoils
}

declare i1 @range-input()
@scan.exceeding = "scanf() reads a number that is out of range"

; If so, ERANGE.
define i1 @scan.out_of_range(i1 %possible) {
  br i1 %possible, label %choose, label %done
choose:
  %is_out = call i1 @range-input()
  call void (...) @input.typed(i8 108, i1 %is_out, ptr @scan.exceeding)
  call void @errno.set(i1 %is_out, $int 34)
  ret i1 %is_out
done:
  ret i1 false
}

declare i1 @stop-input()
@scan.stopping = "scanf() stops early"

; For a directive that stores nothing, and so does not show in the count.
define i1 @scan.stops() {
  %stops = call i1 @stop-input()
  call void (...) @input.typed(i8 108, i1 %stops, ptr @scan.stopping)
  ret i1 %stops
}

; A directive fails. The end of the input gives a count of -1 if nothing was stored, and is otherwise like a mismatch. A
; number may take a character of `%false_start` before it fails, so that `%d` fails on `--5` and then reads -5.
define void @scan.fail($int %count, i258 %accepted, i258 %false_start, i258 %after) {
  %at_end = icmp slt $int %count, 0
  br i1 %at_end, label %end, label %begin
end:
  call void @stdin.take($int -1)
  ret void
begin:
  %started = call i1 @scan.try(i258 %false_start, i258 %after)
  br i1 %started, label %done, label %mismatch
mismatch:
  %stored = icmp ne $int %count, 0
  %all = select i1 %stored, i258 -2, i258 -4
  %others = xor i258 %all, %accepted
  call void @stdin.require(i258 %others)
  br label %done
done:
  ret void
}
