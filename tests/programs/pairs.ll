; Pairs of functions in IR. Each `tgt_` function is compared with the `src_` function of its name.

define i1 @src_nsw_compare(i8 %x) {
  %a = add nsw i8 %x, 1
  %r = icmp sgt i8 %a, %x
  ret i1 %r
}
; expect: safe
; expect: safe --certify
; expect: safe --all
; says: may stand for
define i1 @tgt_nsw_compare(i8 %x) {
  ret i1 true
}

define i1 @src_wrapping_compare(i8 %x) {
  %a = add i8 %x, 1
  %r = icmp sgt i8 %a, %x
  ret i1 %r
}
; expect: unsafe mismatch
; expect: unsafe mismatch --all
; expect: unsafe mismatch --keep-going
; says: x = 127
; says: returns 0, but
define i1 @tgt_wrapping_compare(i8 %x) {
  ret i1 true ; here
}

define i8 @src_gains_a_flag(i8 %x) {
  %r = mul i8 %x, 2
  ret i8 %r
}
; expect: unsafe mismatch
; says: returns poison: at
; says: but the instruction is `nsw`
define i8 @tgt_gains_a_flag(i8 %x) {
  %r = shl nsw i8 %x, 1
  ret i8 %r
}

define i1 @src_select_to_and(i1 %c, i1 %y) {
  %r = select i1 %c, i1 %y, i1 false
  ret i1 %r
}
; expect: unsafe mismatch
; says: y = poison
; says: the input `y` is poison
define i1 @tgt_select_to_and(i1 %c, i1 %y) {
  %r = and i1 %c, %y
  ret i1 %r
}

define i1 @src_select_to_and_noundef(i1 %c, i1 noundef %y) {
  %r = select i1 %c, i1 %y, i1 false
  ret i1 %r
}
; expect: safe
define i1 @tgt_select_to_and_noundef(i1 %c, i1 noundef %y) {
  %r = and i1 %c, %y
  ret i1 %r
}

define i8 @src_gains_noundef(i8 %x) {
  ret i8 %x
}
; expect: unsafe poison
define i8 @tgt_gains_noundef(i8 noundef %x) {
  ret i8 %x
}

define i8 @src_gains_a_range(i8 %x) {
  ret i8 %x
}
; expect: unsafe mismatch
define i8 @tgt_gains_a_range(i8 range(i8 0, 10) %x) {
  ret i8 %x
}

define i1 @src_uses_a_range(i8 range(i8 0, 10) %x) {
  %r = icmp ult i8 %x, 10
  ret i1 %r
}
; expect: safe
define i1 @tgt_uses_a_range(i8 range(i8 0, 10) %x) {
  ret i1 true
}

define i8 @src_hoists_a_division(i8 noundef %x, i8 noundef %y) {
  %z = icmp eq i8 %y, 0
  br i1 %z, label %zero, label %other
zero:
  ret i8 0
other:
  %q = udiv i8 %x, %y
  ret i8 %q
}
; expect: unsafe division-by-zero
define i8 @tgt_hoists_a_division(i8 noundef %x, i8 noundef %y) {
  %q = udiv i8 %x, %y ; here
  %z = icmp eq i8 %y, 0
  %r = select i1 %z, i8 0, i8 %q
  ret i8 %r
}

define i8 @src_drops_a_division(i8 %x) {
  %q = udiv i8 %x, %x
  ret i8 %q
}
; expect: safe
define i8 @tgt_drops_a_division(i8 %x) {
  ret i8 1
}

define i8 @src_select_to_branch(i1 %c) {
  %r = select i1 %c, i8 1, i8 2
  ret i8 %r
}
; expect: unsafe poison
; says: c = poison
define i8 @tgt_select_to_branch(i1 %c) {
  br i1 %c, label %a, label %b
a:
  ret i8 1
b:
  ret i8 2
}

define i8 @src_always_fails(i8 %x) {
  unreachable
}
; expect: safe
; says: anything may stand for it
define i8 @tgt_always_fails(i8 %x) {
  ret i8 1
}

define <2 x i8> @src_one_lane(<2 x i8> %x) {
  %r = insertelement <2 x i8> %x, i8 poison, i32 1
  ret <2 x i8> %r
}
; expect: safe
define <2 x i8> @tgt_one_lane(<2 x i8> %x) {
  ret <2 x i8> %x
}

define <2 x i8> @src_other_lane(<2 x i8> %x) {
  ret <2 x i8> %x
}
; expect: unsafe mismatch
define <2 x i8> @tgt_other_lane(<2 x i8> %x) {
  %r = insertelement <2 x i8> %x, i8 poison, i32 1
  ret <2 x i8> %r
}

; Choices.

define i64 @src_freeze(i64 %x) {
  %y = freeze i64 %x
  ret i64 %y
}
; expect: safe
; expect: safe --certify
; expect: safe --all
define i64 @tgt_freeze(i64 %x) {
  %y = freeze i64 %x
  %z = add i64 %y, 0
  ret i64 %z
}

define i32 @src_freeze_moves(i32 %x) {
  %a = add i32 %x, 7
  %y = freeze i32 %a
  ret i32 %y
}
; expect: safe
define i32 @tgt_freeze_moves(i32 %x) {
  %y = freeze i32 %x
  %a = add i32 %y, 7
  ret i32 %a
}

define i32 @src_freeze_moves_back(i32 %x) {
  %y = freeze i32 %x
  %a = add i32 %y, 7
  ret i32 %a
}
; expect: safe
define i32 @tgt_freeze_moves_back(i32 %x) {
  %a = add i32 %x, 7
  %y = freeze i32 %a
  ret i32 %y
}

define i32 @src_freeze_goes(i32 %x) {
  %y = freeze i32 %x
  ret i32 %y
}
; expect: unsafe mismatch
define i32 @tgt_freeze_goes(i32 %x) {
  ret i32 %x
}

define i32 @src_freeze_twice(i32 %x) {
  %y = freeze i32 %x
  %r = sub i32 %y, %y
  ret i32 %r
}
; expect: unsafe mismatch
define i32 @tgt_freeze_twice(i32 %x) {
  %y = freeze i32 %x
  %z = freeze i32 %x
  %r = sub i32 %y, %z
  ret i32 %r
}

define i32 @src_even_choice(i32 %x) {
  %y = freeze i32 poison
  %r = shl i32 %y, 1
  ret i32 %r
}
; expect: unsafe mismatch
; expect: unsafe mismatch --all
define i32 @tgt_even_choice(i32 %x) {
  %r = freeze i32 poison
  ret i32 %r
}

define i32 @src_undef_sum(i32 %x, i32 noundef %y) {
  %r = add i32 %x, undef
  ret i32 %r
}
; expect: safe
define i32 @tgt_undef_sum(i32 %x, i32 noundef %y) {
  ret i32 %y
}

define i32 @src_undef_mask(i32 %x) {
  %r = and i32 %x, undef
  ret i32 %r
}
; expect: safe
define i32 @tgt_undef_mask(i32 %x) {
  ret i32 0
}

define i32 @src_undef_mask_is_not_all(i32 %x) {
  %r = and i32 %x, undef
  ret i32 %r
}
; expect: unsafe mismatch
define i32 @tgt_undef_mask_is_not_all(i32 %x) {
  ret i32 undef
}

define i8 @src_undef_is_not_poison() {
  ret i8 undef
}
; expect: unsafe mismatch
define i8 @tgt_undef_is_not_poison() {
  ret i8 poison
}

define i8 @src_undef_branch() {
  br i1 undef, label %a, label %a
a:
  ret i8 1
}
; expect: safe
define i8 @tgt_undef_branch() {
  ret i8 2
}

define i8 @src_undef_used_twice() {
  %a = add i8 undef, 0
  %r = xor i8 %a, %a
  ret i8 %r
}
; expect: unknown
; says: may differ at each use
define i8 @tgt_undef_used_twice() {
  ret i8 5
}

define i8 @src_undef_used_twice_later() {
  ret i8 0
}
; expect: unknown
define i8 @tgt_undef_used_twice_later() {
  %a = add i8 undef, 0
  %r = xor i8 %a, %a
  ret i8 %r
}

define i8 @src_undef_for_frozen() {
  %r = freeze i8 undef
  ret i8 %r
}
; expect: unknown
define i8 @tgt_undef_for_frozen() {
  ret i8 undef
}

define <2 x i8> @src_splat(i8 %x) {
  %v = insertelement <2 x i8> undef, i8 %x, i32 0
  %s = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> zeroinitializer
  %r = add <2 x i8> %s, %s
  ret <2 x i8> %r
}
; expect: safe
define <2 x i8> @tgt_splat(i8 %x) {
  %v = insertelement <2 x i8> undef, i8 %x, i32 0
  %s = insertelement <2 x i8> %v, i8 %x, i32 1
  %r = add <2 x i8> %s, %s
  ret <2 x i8> %r
}

define i32 @src_unwritten(i32 noundef %x) {
  %a = alloca [2 x i32]
  %p = getelementptr i32, ptr %a, i64 1
  %r = load i32, ptr %p
  ret i32 %r
}
; expect: safe
define i32 @tgt_unwritten(i32 noundef %x) {
  ret i32 %x
}

; Memory.

@counter = global i32 0
@hidden = internal global i32 7

define i32 @src_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}
; expect: safe
define i32 @tgt_forwarded(ptr %p, i32 %x) {
  store i32 %x, ptr %p
  ret i32 %x
}

define void @src_one_choice_for_two_bytes(ptr %p) {
  %x = freeze i8 poison
  store i8 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %q
  ret void
}
; expect: unsafe mismatch
define void @tgt_one_choice_for_two_bytes(ptr %p) {
  store i16 513, ptr %p, align 1
  ret void
}

define void @src_one_choice_for_equal_bytes(ptr %p) {
  %x = freeze i8 poison
  store i8 %x, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %x, ptr %q
  ret void
}
; expect: safe
define void @tgt_one_choice_for_equal_bytes(ptr %p) {
  store i16 514, ptr %p, align 1
  ret void
}

define void @src_store_goes(ptr %p) {
  store i32 5, ptr %p
  ret void
}
; expect: unsafe mismatch
; says: leaves 5 in `*p`
define void @tgt_store_goes(ptr %p) {
  ret void
}

define void @src_stores_swap(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}
; expect: unsafe mismatch
; says: `p` and `q` point to the same place
define void @tgt_stores_swap(ptr %p, ptr %q) {
  store i8 2, ptr %q
  store i8 1, ptr %p
  ret void
}

define void @src_stores_swap_apart(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}
; expect: safe
; says: No other input points into
define void @tgt_stores_swap_apart(ptr noalias %p, ptr %q) {
  store i8 2, ptr %q
  store i8 1, ptr %p
  ret void
}

define void @src_stores_merge(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  ret void
}
; expect: safe
define void @tgt_stores_merge(ptr %p) {
  store i16 513, ptr %p, align 1
  ret void
}

define void @src_stores_merge_aligned(ptr %p) {
  store i8 1, ptr %p
  %q = getelementptr i8, ptr %p, i64 1
  store i8 2, ptr %q
  ret void
}
; expect: unsafe invalid-access
; says: aligned
define void @tgt_stores_merge_aligned(ptr %p) {
  store i16 513, ptr %p, align 2
  ret void
}

define i1 @src_aligned_already(ptr %p) {
  %v = load i32, ptr %p, align 4
  ret i1 true
}
; expect: safe
define i1 @tgt_aligned_already(ptr %p) {
  %v = load i16, ptr %p, align 2
  ret i1 true
}

define i8 @src_load_widens(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
; expect: unsafe invalid-access
define i8 @tgt_load_widens(ptr %p) {
  %w = load i16, ptr %p, align 1
  %r = trunc i16 %w to i8
  ret i8 %r
}

define i8 @src_load_widens_over_poison(ptr %p) {
  %w = load i16, ptr %p, align 1
  %r = load i8, ptr %p
  ret i8 %r
}
; expect: unsafe mismatch
; says: given memory is poison
define i8 @tgt_load_widens_over_poison(ptr %p) {
  %w = load i16, ptr %p, align 1
  %r = trunc i16 %w to i8
  ret i8 %r
}

define i8 @src_load_gains_a_range(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}
; expect: unsafe mismatch
define i8 @tgt_load_gains_a_range(ptr %p) {
  %r = load i8, ptr %p, !range !0
  ret i8 %r
}

define i1 @src_null(ptr %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
; expect: unsafe mismatch
; says: `p` is null
define i1 @tgt_null(ptr %p) {
  ret i1 false
}

define i1 @src_not_null(ptr nonnull %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}
; expect: safe
define i1 @tgt_not_null(ptr nonnull %p) {
  ret i1 false
}

define ptr @src_gains_inbounds(ptr %p) {
  %r = getelementptr i8, ptr %p, i64 1
  ret ptr %r
}
; expect: unsafe mismatch
define ptr @tgt_gains_inbounds(ptr %p) {
  %r = getelementptr inbounds i8, ptr %p, i64 1
  ret ptr %r
}

define ptr @src_steps_join(ptr %p, i64 %i) {
  %q = getelementptr i16, ptr %p, i64 %i
  %r = getelementptr i16, ptr %q, i64 %i
  ret ptr %r
}
; expect: safe
define ptr @tgt_steps_join(ptr %p, i64 %i) {
  %r = getelementptr i32, ptr %p, i64 %i
  ret ptr %r
}

define ptr @src_other_pointer(ptr %p, ptr %q) {
  ret ptr %p
}
; expect: unsafe mismatch
define ptr @tgt_other_pointer(ptr %p, ptr %q) {
  ret ptr %q
}

define i32 @src_global_is_arbitrary() {
  %r = load i32, ptr @counter
  ret i32 %r
}
; expect: unsafe mismatch
; says: counter = 
define i32 @tgt_global_is_arbitrary() {
  ret i32 0
}

define i32 @src_global_is_known() {
  %r = load i32, ptr @hidden
  ret i32 %r
}
; expect: safe
; says: `hidden` has its initial value
define i32 @tgt_global_is_known() {
  ret i32 7
}

define i32 @src_points_to_global(ptr %p) {
  store i32 1, ptr @counter
  store i32 2, ptr %p
  %r = load i32, ptr @counter
  ret i32 %r
}
; expect: unsafe mismatch
; says: `p` points into `counter`
define i32 @tgt_points_to_global(ptr %p) {
  store i32 1, ptr @counter
  store i32 2, ptr %p
  ret i32 1
}

define i8 @src_past_a_row(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 6
  %r = load i8, ptr %q
  ret i8 %r
}
; expect: safe
define i8 @tgt_past_a_row(ptr %p) {
  %q = getelementptr [2 x i16], ptr %p, i64 0, i64 3
  %r = load i8, ptr %q
  ret i8 %r
}

define i64 @src_own_address() {
  %a = alloca i8
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}
; expect: unknown
; says: address of the object
define i64 @tgt_own_address() {
  %a = alloca i8
  %r = ptrtoint ptr %a to i64
  ret i64 %r
}

define void @src_volatile(ptr %p) {
  store volatile i8 1, ptr %p
  ret void
}
; expect: unknown
define void @tgt_volatile(ptr %p) {
  store i8 1, ptr %p
  ret void
}

; Floats.

define float @src_minus_zero(float %x) {
  %r = fadd float %x, -0.0
  ret float %r
}
; expect: safe
define float @tgt_minus_zero(float %x) {
  ret float %x
}

define float @src_plus_zero(float %x) {
  %r = fadd float %x, 0.0
  ret float %r
}
; expect: unsafe mismatch
; says: x = -0
define float @tgt_plus_zero(float %x) {
  ret float %x
}

define float @src_negation(float %x) {
  %r = fneg float %x
  ret float %r
}
; expect: unsafe mismatch
; says: other bits
define float @tgt_negation(float %x) {
  %r = fsub float -0.0, %x
  ret float %r
}

define void @src_stored_nan(ptr %p, half %x) {
  %r = fadd half %x, -0.0
  store half %r, ptr %p
  ret void
}
; expect: safe
define void @tgt_stored_nan(ptr %p, half %x) {
  store half %x, ptr %p
  ret void
}

define half @src_sign_of_a_square(half %x) {
  %s = fmul half %x, %x
  %r = call half @llvm.fabs.f16(half %s)
  ret half %r
}
; expect: unsafe mismatch
define half @tgt_sign_of_a_square(half %x) {
  %s = fmul half %x, %x
  ret half %s
}

; What the language reference tells apart, though no run on Linux would.

define ptr @src_equal_pointers(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
; expect: unsafe mismatch
define ptr @tgt_equal_pointers(ptr %p, ptr %q) {
  ret ptr %q
}

define i64 @src_high_address(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %r = lshr i64 %i, 63
  ret i64 %r
}
; expect: unsafe mismatch
define i64 @tgt_high_address(ptr %p) {
  ret i64 0
}

define i8 @src_loads_poison(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
; expect: unsafe poison
define i8 @tgt_loads_poison(ptr %p) {
  %v = load i8, ptr %p, !noundef !{}
  ret i8 %v
}

define i8 @src_local_alignment() {
  %a = alloca i32, align 1
  store i32 0, ptr %a, align 1
  ret i8 0
}
; expect: unsafe invalid-access
define i8 @tgt_local_alignment() {
  %a = alloca i32, align 1
  store i32 0, ptr %a, align 4
  ret i8 0
}

define i1 @src_allocation_succeeds() {
  %p = call ptr @malloc(i64 1)
  %c = icmp eq ptr %p, null
  call void @free(ptr %p)
  ret i1 %c
}
; expect: safe
define i1 @tgt_allocation_succeeds() {
  ret i1 false
}

define void @src_untested_allocation(ptr %p) {
  %m = call ptr @malloc(i64 1)
  store i8 1, ptr %m
  store ptr %m, ptr %p
  ret void
}
; expect: unknown
define void @tgt_untested_allocation(ptr %p) {
  %m = call ptr @malloc(i64 1)
  store i8 2, ptr %m
  store ptr %m, ptr %p
  ret void
}

define void @src_stores_an_equal_pointer(ptr %p, ptr %a, ptr %b) {
  %c = icmp eq ptr %a, %b
  call void @llvm.assume(i1 %c)
  store ptr %a, ptr %p
  ret void
}
; expect: unknown
define void @tgt_stores_an_equal_pointer(ptr %p, ptr %a, ptr %b) {
  store ptr %b, ptr %p
  ret void
}

define ptr @src_through_a_number(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  ret ptr %q
}
; expect: unknown
; says: `inttoptr`
define ptr @tgt_through_a_number(ptr %p) {
  ret ptr %p
}

define void @src_copied_as_a_number(ptr %p, ptr %q) {
  %v = load ptr, ptr %p
  store ptr %v, ptr %q
  ret void
}
; expect: unknown
; says: under two types
define void @tgt_copied_as_a_number(ptr %p, ptr %q) {
  %v = load i64, ptr %p, align 8
  store i64 %v, ptr %q, align 8
  ret void
}

define i8 @src_half_a_byte(ptr %p) {
  store i8 1, ptr %p
  ret i8 1
}
; expect: unknown
; says: under two types
define i8 @tgt_half_a_byte(ptr %p) {
  store i4 1, ptr %p
  ret i8 1
}

define void @src_padding(ptr %p) {
  store i8 1, ptr %p, align 4
  %q = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %q
  ret void
}
; expect: unknown
; says: a store of padding
define void @tgt_padding(ptr %p) {
  store {i8, i32} {i8 1, i32 2}, ptr %p
  ret void
}

define i8 @src_atomic(ptr %p) {
  %v = load atomic i8, ptr %p seq_cst, align 1
  ret i8 %v
}
; expect: unknown
; says: an atomic operation
define i8 @tgt_atomic(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define void @src_output() {
  %r = call i32 @putchar(i32 10)
  ret void
}
; expect: unknown
; says: input or output
define void @tgt_output() {
  ret void
}

; Calls.

declare i8 @missing(i8)
declare half @llvm.fabs.f16(half)

define i8 @src_missing(i8 %x) {
  %r = call i8 @missing(i8 %x)
  ret i8 %r
}
; expect: unknown
; expect: safe --stub missing
define i8 @tgt_missing(i8 %x) {
  %r = call i8 @missing(i8 %x)
  ret i8 %r
}

!0 = !{i8 0, i8 10}
