; Pairs that differ in a promise, or in what the language reference leaves open.
@count = global i8 0

declare i8 @hash(i8) memory(none) nounwind willreturn
declare i8 @may_loop(i8) memory(none)

define i8 @src_kept(ptr %p, ptr %q) {
  %x = load i8, ptr %p
  store i8 %x, ptr %q
  ret i8 %x
}
; expect: safe
define i8 @tgt_kept(ptr readonly captures(none) %p, ptr writeonly captures(none) %q) nofree nosync norecurse willreturn memory(argmem: readwrite) {
  %x = load i8, ptr %p
  store i8 %x, ptr %q
  ret i8 %x
}

define void @src_broken(ptr %p) {
  store i8 0, ptr %p
  ret void
}
; expect: unsafe undefined
define void @tgt_broken(ptr %p) memory(read) {
  store i8 0, ptr %p ; here
  ret void
}

define ptr @src_captured(ptr %p) {
  ret ptr %p
}
; expect: unknown
; says: the promise `captures(none)`
define ptr @tgt_captured(ptr captures(none) %p) {
  ret ptr %p ; here
}

define i8 @src_noalias(ptr %p, ptr %q) {
  store i8 1, ptr %q
  %x = load i8, ptr %p
  ret i8 %x
}
; expect: unknown
; says: the promise `noalias`
define i8 @tgt_noalias(ptr noalias %p, ptr %q) {
  store i8 1, ptr %q
  %x = load i8, ptr %p ; here
  ret i8 %x
}

; The types say that the two cannot overlap, so the pair is not wrong.
define i8 @src_by_type(ptr %p, ptr %q) {
  store i8 1, ptr %p, !tbaa !{}
  store i16 2, ptr %q, !tbaa !{}
  %x = load i8, ptr %p, !tbaa !{}
  ret i8 %x
}
; expect: unknown
; says: the promise `!tbaa`
define i8 @tgt_by_type(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i16 2, ptr %q
  ret i8 1
}

define void @src_dereferenceable(ptr %p) {
  %x = load i8, ptr %p
  ret void
}
; expect: unsafe invalid-access
define void @tgt_dereferenceable(ptr dereferenceable(2) %p) {
  ret void
}

define i8 @src_reordered(i8 %x, i8 noundef %y) {
  %a = call i8 @hash(i8 %y)
  %b = call i8 @hash(i8 %x)
  %c = call i8 @hash(i8 %y)
  %d = sub i8 %a, %c
  %r = add i8 %d, %b
  ret i8 %r
}
; expect: safe
define i8 @tgt_reordered(i8 %x, i8 noundef %y) {
  %r = call i8 @hash(i8 %x)
  ret i8 %r
}

define i8 @src_other_argument(i8 noundef %x) {
  %r = call i8 @hash(i8 %x)
  ret i8 %r
}
; expect: unsafe mismatch
define i8 @tgt_other_argument(i8 noundef %x) {
  %r = call i8 @hash(i8 0)
  ret i8 %r ; here
}

define void @src_may_loop() {
  ret void
}
; expect: unknown
define void @tgt_may_loop() {
  %r = call i8 @may_loop(i8 0) ; here
  ret void
}

define void @src_set(ptr %p, i8 %x) {
  store i8 %x, ptr %p
  ret void
}
; expect: safe
define void @tgt_set(ptr %p, i8 %x) {
  call void @llvm.memset.p0.i64(ptr %p, i8 %x, i64 1, i1 false)
  ret void
}

define half @src_nsz(half %x) {
  %r = fadd nnan nsz half %x, 0.0
  ret half %r
}
; expect: safe
define half @tgt_nsz(half %x) {
  ret half %x
}

define half @src_signed_zero(half %x) {
  %r = fadd nnan half %x, 0.0
  ret half %r
}
; expect: unsafe mismatch
define half @tgt_signed_zero(half %x) {
  ret half %x ; here
}

define half @src_fused(half noundef nofpclass(nan) %x) {
  %r = call half @llvm.fmuladd.f16(half %x, half 3.0, half 1.0)
  ret half %r
}
; expect: safe
define half @tgt_fused(half noundef nofpclass(nan) %x) {
  %r = call half @llvm.fma.f16(half %x, half 3.0, half 1.0)
  ret half %r
}
