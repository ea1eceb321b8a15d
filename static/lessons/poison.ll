define i1 @src(i8 %x) {
  %next = add nsw i8 %x, 1
  %grows = icmp sgt i8 %next, %x
  ret i1 %grows
}

define i1 @tgt(i8 %x) {
  ret i1 true
}
