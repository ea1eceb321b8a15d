define i8 @src(i8 %x) {
  %quarter = sdiv i8 %x, 4
  ret i8 %quarter
}

define i8 @tgt(i8 %x) {
  %quarter = ashr i8 %x, 2
  ret i8 %quarter
}
