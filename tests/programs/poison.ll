declare void @assert(i1)

; expect: unsafe poison
; expect: safe --checks -poison
define i8 @no_unsigned_wrap(i8 %x) {
  %next = add nuw i8 %x, 1 ; here
  ret i8 %next
}

; expect: unsafe poison
define i8 @exact(i8 %x) {
  %half = lshr exact i8 %x, 1 ; here
  ret i8 %half
}

; expect: unsafe poison
define i8 @disjoint(i8 %x) {
  %odd = or disjoint i8 %x, 1 ; here
  ret i8 %odd
}

; expect: unsafe signed-overflow --poison eager
; expect: unknown
; says: [{"kind":"poison","mode":"eager"},{"kind":"poison","mode":"deferred"}]
; expect: safe --poison deferred
define void @discarded(i8 %x) {
  %next = add nsw i8 %x, 1 ; here
  %largest = icmp eq i8 %x, 127
  %chosen = select i1 %largest, i8 %x, i8 %next
  %grows = icmp sge i8 %chosen, %x
  call void @assert(i1 %grows)
  ret void
}

; expect: unsafe signed-overflow --poison deferred
define void @through_memory(i8 %x, i1 %second) {
  %cells = alloca [2 x i8]
  store i16 0, ptr %cells
  %next = add nsw i8 %x, 1
  store i8 %next, ptr %cells
  %index = zext i1 %second to i64
  %cell = getelementptr i8, ptr %cells, i64 %index
  %read = load i8, ptr %cell
  %zero = icmp eq i8 %read, 0
  br i1 %zero, label %done, label %done
done:
  ret void
}

; expect: safe --poison deferred
define void @frozen(i8 %x) {
  %next = add nsw i8 %x, 1
  %fixed = freeze i8 %next
  %same = icmp eq i8 %fixed, %fixed
  call void @assert(i1 %same)
  ret void
}

; expect: unsafe assertion --poison eager
; expect: unsafe poison --poison deferred
define void @each_undef_is_an_input() {
  %same = icmp eq i8 undef, undef
  call void @assert(i1 %same) ; here
  ret void
}

; expect: safe
define void @odd_widths(i3 %small, i200 %large) {
  %wide = zext i3 %small to i200
  %sum = add i200 %large, %wide
  %back = sub i200 %sum, %large
  %fits = icmp ult i200 %back, 8
  call void @assert(i1 %fits)
  ret void
}

declare i8 @llvm.vector.reduce.add.v2i8(<2 x i8>)

; expect: safe
define void @vectors(<2 x i8> %pair) {
  %swapped = shufflevector <2 x i8> %pair, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %differences = sub <2 x i8> %pair, %swapped
  %total = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %differences)
  %zero = icmp eq i8 %total, 0
  call void @assert(i1 %zero)
  ret void
}
