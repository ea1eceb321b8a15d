; The standard streams. Output is read and dropped; input is arbitrary text with no zero byte in a word or a line.

@stdin = global ptr @stdin.file
@stdout = global ptr @stdout.file
@stderr = global ptr @stderr.file
@stdin.file = constant i8 0
@stdout.file = constant i8 1
@stderr.file = constant i8 2

define $int @putchar($int %character) {
  %written = and $int %character, 255
  ret $int %written
}

define $int @fputc($int %character, ptr %stream) {
  %file = load i8, ptr %stream
  %written = and $int %character, 255
  ret $int %written
}

define $int @puts(ptr %text) {
  %length = call $size @strlen(ptr %text)
  ret $int 0
}

define $int @fputs(ptr %text, ptr %stream) {
  %file = load i8, ptr %stream
  %length = call $size @strlen(ptr %text)
  ret $int 0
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

define $size @fwrite(ptr %items, $size %each, $size %count, ptr %stream) {
  %file = load i8, ptr %stream
  %product = call { $size, i1 } @llvm.umul.with.overflow($size %each, $size %count)
  %overflows = extractvalue { $size, i1 } %product, 1
  %wrapped = extractvalue { $size, i1 } %product, 0
  %length = select i1 %overflows, $size -1, $size %wrapped
  call void @read.range(ptr %items, $size %length)
  %empty = icmp eq $size %each, 0
  %written = select i1 %empty, $size 0, $size %count
  ret $size %written
}

; `%.*s`, where a negative precision counts as none.
define void @print.prefix(ptr %text, $int %precision) {
  %wide = sext $int %precision to i128
  %limit = trunc i128 %wide to $size
  %length = call $size @strnlen(ptr %text, $size %limit)
  ret void
}

; The next byte of the input; 0 stands for its end.
declare i8 @stdin-input()

; ` %c`.
define void @scan.visible(ptr %to) {
  call void @input.bytes(ptr %to, $size 1)
  %byte = load i8, ptr %to
  %character = zext i8 %byte to $int
  %space = call $int @isspace($int %character)
  %visible = icmp eq $int %space, 0
  call void @input.assume(i1 %visible)
  ret void
}

; `%s`: at least one byte, and no white space.
define void @scan.word(ptr %to, $size %limit) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %keep ]
  %at = getelementptr i8, ptr %to, $size %index
  store i8 0, ptr %at
  %more = icmp ult $size %index, %limit
  br i1 %more, label %read, label %done
read:
  %byte = call i8 @stdin-input()
  %character = zext i8 %byte to $int
  %space = call $int @isspace($int %character)
  %is_space = icmp ne $int %space, 0
  %is_end = icmp eq i8 %byte, 0
  %ends = or i1 %is_space, %is_end
  br i1 %ends, label %done, label %keep
keep:
  store i8 %byte, ptr %at
  %next = add $size %index, 1
  br label %test
done:
  %some = icmp ne $size %index, 0
  call void @input.assume(i1 %some)
  ret void
}

define ptr @fgets(ptr %to, $int %size, ptr %stream) {
  %file = load i8, ptr %stream
  %no_room = icmp slt $int %size, 1
  br i1 %no_room, label %refuse, label %read
refuse:
  ret ptr null
read:
  %wide = zext $int %size to i128
  %room = trunc i128 %wide to $size
  %limit = sub $size %room, 1
  %line = call ptr @scan.line(ptr %to, $size %limit, i8 10)
  ret ptr %line
}

define ptr @gets(ptr %to) {
  %line = call ptr @scan.line(ptr %to, $size -1, i8 0)
  ret ptr %line
}

; Stores `%newline` in place of a newline, unless it is 0. At the end of the input, leaves the array as it is.
define ptr @scan.line(ptr %to, $size %limit, i8 %newline) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %keep ]
  %at = getelementptr i8, ptr %to, $size %index
  %more = icmp ult $size %index, %limit
  br i1 %more, label %read, label %terminate
read:
  %byte = call i8 @stdin-input()
  %next = add $size %index, 1
  switch i8 %byte, label %keep [ i8 0, label %input_ends  i8 10, label %line_ends ]
keep:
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
  %nothing = icmp eq $size %index, 0
  br i1 %nothing, label %fail, label %terminate
terminate:
  store i8 0, ptr %at
  ret ptr %to
fail:
  ret ptr null
}
