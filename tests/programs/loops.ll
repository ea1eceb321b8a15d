declare void @assert(i1)

; The subscript is that of the round in which the loop was left, not of the last round unrolled.
; expect: unsafe invalid-access
define void @subscript_used_after_its_loop(i32 %last) {
start:
  %pair = alloca { [2 x i32], [8 x i32] }
  br label %round
round:
  %i = phi i32 [3, %start], [%next, %round]
  %cell = getelementptr { [2 x i32], [8 x i32] }, ptr %pair, i32 0, i32 0, i32 %i
  %next = sub i32 %i, 1
  %more = icmp ne i32 %i, 0
  %wanted = icmp ne i32 %i, %last
  %again = and i1 %more, %wanted
  br i1 %again, label %round, label %end
end:
  store i32 0, ptr %cell ; here
  ret void
}

; Only the rounds that the earlier test allows are unrolled, or this would not end.
; expect: safe --unwind 1000000000
define void @limited_by_an_earlier_branch(i32 %n) {
start:
  %small = icmp slt i32 %n, 6
  br i1 %small, label %round, label %end
round:
  %i = phi i32 [0, %start], [%next, %round]
  %next = add nsw i32 %i, 1
  %few = icmp slt i32 %i, 6
  call void @assert(i1 %few)
  %again = icmp slt i32 %i, %n
  br i1 %again, label %round, label %end
end:
  ret void
}
