; What makes poison in optimised IR.
; with: --poison deferred
@table = constant [2 x i8] c"\01\02"
@elsewhere = external global [0 x i8]

declare void @assert(i1)
declare i8 @nondet_char()

define i8 @same(i8 %x) {
  ret i8 %x
}

define void @needs_pointer(ptr noundef nonnull align 4 %pointer) {
  ret void
}

define range(i8 0, 10) i8 @digit(i8 %x) {
  ret i8 %x
}

; expect: unsafe poison
; says: outside the promised `range`
; expect: safe --checks -poison
define noundef i8 @range_of_a_call(i8 %x) {
  %y = call range(i8 1, 9) i8 @same(i8 %x)
  ret i8 %y ; here
}

; expect: unsafe poison
define noundef i8 @range_of_a_function(i8 %x) {
  %y = call i8 @digit(i8 %x)
  ret i8 %y ; here
}

; expect: safe
define i8 @broken_but_unused(i8 %x) {
  %y = call i8 @digit(i8 %x)
  ret i8 %y
}

; expect: unsafe poison
define void @range_of_an_argument(i8 %x) {
  call i8 @same(i8 noundef range(i8 0, 10) %x) ; here
  ret void
}

; expect: safe
define noundef i8 @inputs_keep_their_ranges(i8 range(i8 0, 10) %x) {
  %y = call range(i8 0, 10) i8 @nondet_char()
  %z = call noundef i8 @digit(i8 %y)
  %w = call i8 @digit(i8 %x)
  ret i8 %w
}

; expect: unsafe poison
define void @range_of_a_load(i8 %x) {
  %cell = alloca i8
  store i8 %x, ptr %cell
  %flag = load i8, ptr %cell, !range !0, !noundef !1 ; here
  ret void
}

; expect: safe
define i8 @given_memory_keeps_its_range(ptr noalias dereferenceable(1) %flag) {
  %byte = load i8, ptr %flag, !range !0, !noundef !1
  %cell = getelementptr inbounds i8, ptr @table, i8 %byte
  %value = load i8, ptr %cell
  ret i8 %value
}

; expect: unsafe poison
define void @but_not_once_it_is_written(ptr noalias dereferenceable(1) %flag) {
  store i8 2, ptr %flag
  %byte = load i8, ptr %flag, !range !0, !noundef !1 ; here
  ret void
}

; expect: unsafe poison
; says: `nonnull`
define void @null() {
  call void @needs_pointer(ptr null) ; here
  ret void
}

; expect: unsafe poison
; says: `align 4`
define void @misaligned() {
  %cells = alloca [2 x i32]
  %inside = getelementptr i8, ptr %cells, i64 2
  call void @needs_pointer(ptr %inside) ; here
  ret void
}

; expect: unsafe poison
; expect: safe --addresses fixed
define void @aligned_by_luck() {
  %bytes = alloca [4 x i8]
  call void @needs_pointer(ptr %bytes) ; here
  ret void
}

; expect: safe
define void @aligned_and_just_past() {
  %cells = alloca [2 x i32]
  %end = getelementptr inbounds [2 x i32], ptr %cells, i64 0, i64 2
  call void @needs_pointer(ptr %end)
  ret void
}

; expect: unsafe poison
; says: to offset 100
define i8 @out_and_back() {
  %far = getelementptr inbounds i8, ptr @table, i64 100
  %back = getelementptr i8, ptr %far, i64 -99
  %value = load i8, ptr %back ; here
  ret i8 %value
}

; expect: safe
define i8 @out_and_back_with_no_promise() {
  %far = getelementptr i8, ptr @table, i64 100
  %back = getelementptr i8, ptr %far, i64 -99
  %value = load i8, ptr %back
  ret i8 %value
}

; expect: unsafe poison
define i8 @index_that_wraps() {
  %same = getelementptr inbounds i32, ptr @table, i64 4611686018427387904
  %value = load i8, ptr %same ; here
  ret i8 %value
}

; expect: unsafe invalid-access
define i8 @out_and_read() {
  %far = getelementptr inbounds i8, ptr @table, i64 100
  %value = load i8, ptr %far ; here
  ret i8 %value
}

; expect: safe
define noundef ptr @size_is_not_known() {
  %inside = getelementptr inbounds i8, ptr @elsewhere, i64 100
  ret ptr %inside
}

; expect: unsafe poison
; says: `undef`
define void @undef_through_a_phi(i1 %set) {
start:
  br i1 %set, label %setting, label %test
setting:
  br label %test
test:
  %x = phi i8 [ undef, %start ], [ 1, %setting ]
  %low = and i8 %x, 1
  %even = icmp eq i8 %low, 0
  br i1 %even, label %done, label %done ; here
done:
  ret void
}

; expect: unsafe poison
define noundef i8 @undef_through_a_local() {
  %local = alloca i8
  store i8 undef, ptr %local
  %value = load i8, ptr %local
  ret i8 %value ; here
}

; expect: unsafe poison
define noundef i8 @undef_returned() {
  ret i8 undef ; here
}

; expect: safe
define void @undef_around_a_bit_field() {
  %others = and i8 undef, -8
  %set = or i8 %others, 5
  %field = and i8 %set, 7
  %right = icmp eq i8 %field, 5
  call void @assert(i1 %right)
  ret void
}

; expect: safe
define noundef i8 @undef_frozen() {
  %fixed = freeze i8 undef
  ret i8 %fixed
}

!0 = !{i8 0, i8 2}
!1 = !{}
