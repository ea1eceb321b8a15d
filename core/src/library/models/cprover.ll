; CBMC's primitives. `unspool/cprover.h` declares them.

define i1 @__unspool_r_ok(ptr %at, $size %length) {
  %answer = call i1 @object.readable(ptr %at, $size %length)
  ret i1 %answer
}

define i1 @__unspool_w_ok(ptr %at, $size %length) {
  %answer = call i1 @object.writable(ptr %at, $size %length)
  ret i1 %answer
}

define i1 @__CPROVER_same_object(ptr %one, ptr %other) {
  %answer = call i1 @object.same(ptr %one, ptr %other)
  ret i1 %answer
}

define i1 @__CPROVER_DYNAMIC_OBJECT(ptr %at) {
  %answer = call i1 @object.is_block(ptr %at)
  ret i1 %answer
}

define $size @__CPROVER_POINTER_OFFSET(ptr %at) {
  %answer = call $size @object.offset(ptr %at)
  ret $size %answer
}

define $size @__CPROVER_OBJECT_SIZE(ptr %at) {
  %answer = call $size @object.size(ptr %at)
  ret $size %answer
}

define void @__CPROVER_havoc_object(ptr %at) {
  %offset = call $size @object.offset(ptr %at)
  %size = call $size @object.size(ptr %at)
  %back = sub $size 0, %offset
  %start = getelementptr i8, ptr %at, $size %back
  call void @input.bytes(ptr %start, $size %size)
  ret void
}

define void @__unspool_quantifier(i1 %too_wide) {
  br i1 %too_wide, label %refuse, label %done
refuse:
  call void @unsupported.range()
  br label %done
done:
  ret void
}
