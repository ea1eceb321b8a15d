; Fast-math flags, and the attributes that say more than what a value is.
; with: --poison deferred
@count = global i8 0

declare i8 @hash(i8) memory(none) nounwind willreturn
declare i8 @peek(i8) memory(read)
declare range(i8 0, 8) i8 @weight(ptr) #0
attributes #0 = { readnone }

; expect: unsafe poison
; says: the result is NaN, but the instruction is `nnan`
define noundef half @makes_a_nan(half nofpclass(nan) %x) {
  %difference = fsub nnan half %x, %x
  ret half %difference ; here
}

; expect: safe
define noundef half @finite(half nofpclass(nan inf) %x, half %other) {
  %difference = fsub nnan ninf half %x, %x
  %chosen = select fast i1 true, half %difference, half %other
  ret half %chosen
}

; expect: unsafe poison
; says: an operand is inf
define noundef half @infinite_operand(half nofpclass(nan ninf) %x) {
  %least = call ninf half @llvm.minimum.f16(half %x, half 1.0)
  ret half %least ; here
}

; expect: unsafe poison
define noundef float @flags_of_a_phi(float %x) {
  br label %next
next:
  %same = phi nnan float [ %x, %0 ]
  ret float %same ; here
}

; expect: unsafe assertion
; says: as `nsz` allows
define void @sign_of_a_zero() {
  %zero = fneg nsz float 0.0
  %is_negative = call i1 @llvm.is.fpclass.f32(float %zero, i32 32)
  call void @assert(i1 %is_negative) ; here
  ret void
}

; expect: unknown
; says: the fast-math flag `contract`
define float @may_be_fused(float %x) {
  %square = fmul contract float %x, %x ; here
  ret float %square
}

; expect: unsafe poison
; says: `nofpclass`
define noundef nofpclass(nzero) float @excluded(float %x) {
  ret float %x ; here
}

; expect: unsafe poison
define noundef range(i8 0, 0) i8 @empty_range() {
  ret i8 0 ; here
}

define void @reads_four(ptr dereferenceable_or_null(4) %p) {
  ret void
}

; expect: safe
define void @room_enough(ptr %unknown) {
  %local = alloca i32
  call void @reads_four(ptr %local)
  call void @reads_four(ptr null)
  call void @reads_four(ptr %unknown)
  ret void
}

; expect: unsafe invalid-access
; says: `dereferenceable`
define void @too_little_room() {
  call void @reads_four(ptr @count) ; here
  ret void
}

; expect: unsafe poison
; says: `align 4`
define void @bundle() {
  %local = alloca i32, align 4
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %local), "dereferenceable"(ptr %local, i64 4), "cold"() ]
  %inside = getelementptr i8, ptr %local, i64 2
  call void @llvm.assume(i1 true) [ "align"(ptr %inside, i64 4) ] ; here
  ret void
}

; expect: unsafe unreachable
define void @returns_after_all() noreturn {
  ret void ; here
}

; expect: unsafe undefined
; says: breaks the promise `readonly`
define void @writes_after_all(ptr readonly dereferenceable(2) %p) {
  %second = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %second ; here
  ret void
}

; expect: unsafe undefined
; says: `memory(read, argmem: readwrite)`
define void @writes_elsewhere(ptr dereferenceable(1) %p) memory(read, argmem: readwrite) {
  %local = alloca i8
  store i8 0, ptr %local
  store i8 0, ptr %p
  store i8 0, ptr @count ; here
  ret void
}

; expect: safe
define void @same_arguments(i8 %x, i8 %y) {
  %a = call i8 @hash(i8 %x)
  %b = call i8 @hash(i8 %y)
  %differ = icmp ne i8 %x, %y
  %agree = icmp eq i8 %a, %b
  %holds = or i1 %differ, %agree
  call void @assert(i1 %holds)
  %c = call i8 @weight(ptr @count)
  %d = call i8 @weight(ptr @count)
  %nothing = sub nuw i8 %c, %d
  %one = shl i8 1, %c
  %divisor = add i8 %one, %nothing
  %end = udiv i8 1, %divisor
  ret void
}

; expect: unsafe assertion
define void @other_arguments(i8 %x, i8 %y) {
  %a = call i8 @hash(i8 %x)
  %again = call i8 @hash(i8 %x)
  %b = call i8 @hash(i8 %y)
  %agree = icmp eq i8 %again, %b
  call void @assert(i1 %agree) ; here
  ret void
}

; A call that was not made ties nothing down.
; expect: unsafe division-by-zero
define i8 @call_on_one_path(i1 %early) {
  br i1 %early, label %first, label %second
first:
  %a = call i8 @hash(i8 1)
  %is_set = icmp ne i8 %a, 0
  call void @assume(i1 %is_set)
  br label %second
second:
  %b = call i8 @hash(i8 1)
  %end = udiv i8 1, %b ; here
  ret i8 %end
}

; expect: unknown
define void @reads_memory() {
  %a = call i8 @peek(i8 0) ; here
  %b = call i8 @peek(i8 0)
  %agree = icmp eq i8 %a, %b
  call void @assert(i1 %agree)
  ret void
}

; expect: unsafe poison
define noundef i8 @set_to_poison() {
  %local = alloca i16
  call void @llvm.memcpy.p0.p0.i64(ptr poison, ptr poison, i64 0, i1 false)
  call void @llvm.memset.p0.i64(ptr %local, i8 poison, i64 2, i1 false)
  %byte = load i8, ptr %local
  ret i8 %byte ; here
}

define double @second(i32 %count, ...) {
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  %integer = va_arg ptr %list, i32
  %float = va_arg ptr %list, double
  %converted = sitofp i32 %integer to double
  %sum = fadd double %float, %converted
  ret double %sum
}

; expect: safe
define void @extra_arguments() {
  %sum = call double (i32, ...) @second(i32 2, i32 3, double 0.5)
  %is_right = fcmp oeq double %sum, 3.5
  call void @assert(i1 %is_right)
  ret void
}
