; `qsort` and `bsearch`. Each touches the array itself, so that the array's size bounds its loops.

; A library may compare any two elements, either way round, so all are. Equal ones keep their order, as in glibc.
define void @qsort(ptr %base, $size %count, $size %size, ptr %compare) {
entry:
  %spare = alloca i8, $size %size
  %few = icmp ult $size %count, 2
  br i1 %few, label %done, label %touch
touch:
  %first = load i8, ptr %base
  br label %insert
insert:
  %sorted = phi $size [ 1, %touch ], [ %more_sorted, %inserted ]
  %new_offset = mul $size %sorted, %size
  %new = getelementptr i8, ptr %base, $size %new_offset
  br label %meet
meet:
  %met = phi $size [ 0, %insert ], [ %more_met, %meet ]
  %other_offset = mul $size %met, %size
  %other = getelementptr i8, ptr %base, $size %other_offset
  %one_way = call $int %compare(ptr %other, ptr %new)
  %other_way = call $int %compare(ptr %new, ptr %other)
  %more_met = add $size %met, 1
  %all_met = icmp eq $size %more_met, %sorted
  br i1 %all_met, label %sink, label %meet
sink:
  %place = phi $size [ %sorted, %meet ], [ %below, %sunk ]
  %below = sub $size %place, 1
  %left_offset = mul $size %below, %size
  %left = getelementptr i8, ptr %base, $size %left_offset
  %right = getelementptr i8, ptr %left, $size %size
  %order = call $int %compare(ptr %left, ptr %right)
  %descends = icmp sgt $int %order, 0
  br i1 %descends, label %swap, label %sunk
swap:
  call void @llvm.memmove(ptr %spare, ptr %left, $size %size)
  call void @llvm.memmove(ptr %left, ptr %right, $size %size)
  call void @llvm.memmove(ptr %right, ptr %spare, $size %size)
  br label %sunk
sunk:
  %at_start = icmp eq $size %below, 0
  br i1 %at_start, label %inserted, label %sink
inserted:
  %more_sorted = add $size %sorted, 1
  %finished = icmp eq $size %more_sorted, %count
  br i1 %finished, label %done, label %insert
done:
  ret void
}

; `%halved` reaches 0 no sooner than the range is empty, and is constant if the count is.
define ptr @bsearch(ptr %key, ptr %base, $size %count, $size %size, ptr %compare) {
entry:
  br label %test
test:
  %low = phi $size [ 0, %entry ], [ %new_low, %narrow ]
  %high = phi $size [ %count, %entry ], [ %new_high, %narrow ]
  %halved = phi $size [ %count, %entry ], [ %half, %narrow ]
  %some = icmp ult $size %low, %high
  %may = icmp ne $size %halved, 0
  %more = and i1 %some, %may
  br i1 %more, label %look, label %absent
look:
  %sum = add $size %low, %high
  %middle = lshr $size %sum, 1
  %offset = mul $size %middle, %size
  %element = getelementptr i8, ptr %base, $size %offset
  %byte = load i8, ptr %element
  %order = call $int %compare(ptr %key, ptr %element)
  %same = icmp eq $int %order, 0
  br i1 %same, label %found, label %narrow
narrow:
  %is_below = icmp slt $int %order, 0
  %above = add $size %middle, 1
  %new_low = select i1 %is_below, $size %low, $size %above
  %new_high = select i1 %is_below, $size %middle, $size %high
  %half = lshr $size %halved, 1
  br label %test
found:
  ret ptr %element
absent:
  ret ptr null
}
