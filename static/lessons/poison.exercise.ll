define i1 @src(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  ret i1 %both
}

define i1 @tgt(i1 %a, i1 %b) {
  ; begin answer
  %both = and i1 %a, %b
  ; end answer
  ret i1 %both
}
