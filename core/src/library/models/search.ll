; The functions of string.h that search a terminated string.

define ptr @strchr(ptr %text, $int %value) {
entry:
  %wanted = trunc $int %value to i8
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %other ]
  %at = getelementptr i8, ptr %text, $size %index
  %byte = load i8, ptr %at
  %same = icmp eq i8 %byte, %wanted
  br i1 %same, label %found, label %other
other:
  %next = add $size %index, 1
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %absent, label %test
found:
  ret ptr %at
absent:
  ret ptr null
}

define ptr @strrchr(ptr %text, $int %value) {
entry:
  %wanted = trunc $int %value to i8
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %test ]
  %earlier = phi ptr [ null, %entry ], [ %latest, %test ]
  %at = getelementptr i8, ptr %text, $size %index
  %byte = load i8, ptr %at
  %same = icmp eq i8 %byte, %wanted
  %latest = select i1 %same, ptr %at, ptr %earlier
  %next = add $size %index, 1
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %done, label %test
done:
  ret ptr %latest
}

define ptr @strstr(ptr %text, ptr %part) {
entry:
  %length = call $size @strlen(ptr %part)
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %other ]
  %at = getelementptr i8, ptr %text, $size %index
  %byte = load i8, ptr %at
  %order = call $int @strncmp(ptr %at, ptr %part, $size %length)
  %same = icmp eq $int %order, 0
  br i1 %same, label %found, label %other
other:
  %next = add $size %index, 1
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %absent, label %test
found:
  ret ptr %at
absent:
  ret ptr null
}

; The length of the prefix whose bytes all are in the set, or all are not.
define $size @string.span(ptr %text, ptr %set, i1 %inside) {
entry:
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %look ]
  %at = getelementptr i8, ptr %text, $size %index
  %byte = load i8, ptr %at
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %done, label %look
look:
  %character = zext i8 %byte to $int
  %place = call ptr @strchr(ptr %set, $int %character)
  %member = icmp ne ptr %place, null
  %continues = icmp eq i1 %member, %inside
  %next = add $size %index, 1
  br i1 %continues, label %test, label %done
done:
  ret $size %index
}

define $size @strspn(ptr %text, ptr %set) {
  %length = call $size @string.span(ptr %text, ptr %set, i1 true)
  ret $size %length
}

define $size @strcspn(ptr %text, ptr %set) {
  %length = call $size @string.span(ptr %text, ptr %set, i1 false)
  ret $size %length
}

define ptr @strpbrk(ptr %text, ptr %set) {
  %length = call $size @string.span(ptr %text, ptr %set, i1 false)
  %at = getelementptr i8, ptr %text, $size %length
  %byte = load i8, ptr %at
  %ends = icmp eq i8 %byte, 0
  %result = select i1 %ends, ptr null, ptr %at
  ret ptr %result
}

@strtok.rest = global ptr null

define ptr @strtok(ptr %text, ptr %separators) {
  %token = call ptr @strtok_r(ptr %text, ptr %separators, ptr @strtok.rest)
  ret ptr %token
}

define ptr @strtok_r(ptr %text, ptr %separators, ptr %rest) {
entry:
  %resumes = icmp eq ptr %text, null
  br i1 %resumes, label %resume, label %search
resume:
  %saved = load ptr, ptr %rest
  br label %search
search:
  %from = phi ptr [ %text, %entry ], [ %saved, %resume ]
  %skipped = call $size @string.span(ptr %from, ptr %separators, i1 true)
  %token = getelementptr i8, ptr %from, $size %skipped
  %length = call $size @string.span(ptr %token, ptr %separators, i1 false)
  %end = getelementptr i8, ptr %token, $size %length
  %byte = load i8, ptr %end
  %is_last = icmp eq i8 %byte, 0
  br i1 %is_last, label %last, label %cut
cut:
  store i8 0, ptr %end
  %after = getelementptr i8, ptr %end, $size 1
  store ptr %after, ptr %rest
  ret ptr %token
last:
  store ptr %end, ptr %rest
  %empty = icmp eq $size %length, 0
  %result = select i1 %empty, ptr null, ptr %token
  ret ptr %result
}
