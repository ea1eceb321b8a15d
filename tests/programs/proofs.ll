; Proofs by induction on loops with phis.
; with: --prove --unwind 2

declare void @__VERIFIER_assert(i1)
declare i1 @nondet_bool()

; expect: safe --poison eager
; expect: safe --poison deferred
; says: %i <= %n
define void @counts_up(i32 %n) {
entry:
  %any = icmp sge i32 %n, 0
  br i1 %any, label %head, label %out
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add nsw i32 %i, 1
  br label %head
done:
  %last = phi i32 [ %i, %head ]
  %same = icmp eq i32 %last, %n
  call void @__VERIFIER_assert(i1 %same)
  br label %out
out:
  ret void
}

; expect: bounded --poison deferred
; says: poison
define void @poison_comes_late() {
entry:
  br label %head
head:
  %i = phi i16 [ 0, %entry ], [ %next, %head ]
  %next = add nsw i16 %i, 1
  %more = call i1 @nondet_bool()
  br i1 %more, label %head, label %done
done:
  %zero = icmp eq i16 %i, 0
  br i1 %zero, label %out, label %out
out:
  ret void
}

; expect: bounded
define void @phis_swap() {
entry:
  br label %head
head:
  %a = phi i16 [ 0, %entry ], [ %b, %head ]
  %b = phi i16 [ 0, %entry ], [ %next, %head ]
  %next = add i16 %a, 1
  %early = icmp ne i16 %a, 9000
  call void @__VERIFIER_assert(i1 %early)
  br label %head
}
