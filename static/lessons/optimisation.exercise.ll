define i8 @src(i8 %x) {
  %rest = srem i8 %x, 4
  ret i8 %rest
}

define i8 @tgt(i8 %x) {
  ; begin answer
  %rest = and i8 %x, 3
  ; end answer
  ret i8 %rest
}
