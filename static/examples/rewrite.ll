; May @tgt stand for @src? It turns 3x + 3y
; into 3(x + y), and still promises with nsw
; that nothing overflows.

define i8 @src(i8 %x, i8 %y) {
  %a = mul i8 %x, 3
  %b = mul i8 %y, 3
  %r = add nsw i8 %a, %b
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %sum = add i8 %x, %y
  %r = mul nsw i8 %sum, 3
  ret i8 %r
}
