; Atomics, and the intrinsics that are written in terms of other instructions.
; with: --poison deferred
@n = global i32 0
@table = constant [3 x i8] c"\01\02\03"

; expect: safe
define void @updates(i32 %x, i32 %y) {
  store i32 %x, ptr @n
  %old = atomicrmw nand ptr @n, i32 %y seq_cst
  fence acquire
  %nand = atomicrmw umax ptr @n, i32 -2 monotonic
  %both = and i32 %old, %y
  %sum = add i32 %both, %nand
  %is_nand = icmp eq i32 %sum, -1
  call void @assert(i1 %is_nand)
  %largest = load atomic i32, ptr @n acquire, align 4
  %is_large = icmp uge i32 %largest, -2
  call void @assert(i1 %is_large)
  ret void
}

; expect: unsafe invalid-access
define void @update_of_a_constant() {
  %old = atomicrmw add ptr @table, i8 1 seq_cst ; here
  ret void
}

; expect: safe
define void @exchange(i32 %x) {
  %pair = cmpxchg ptr @n, i32 %x, i32 5 acq_rel monotonic
  %stored = extractvalue { i32, i1 } %pair, 1
  %was_expected = icmp eq i32 %x, 0
  %says_so = icmp eq i1 %stored, %was_expected
  call void @assert(i1 %says_so)
  %now = load i32, ptr @n
  %wanted = select i1 %stored, i32 5, i32 0
  %is_so = icmp eq i32 %now, %wanted
  call void @assert(i1 %is_so)
  ret void
}

; expect: unsafe assertion
define void @weak_exchange() {
  %pair = cmpxchg weak ptr @n, i32 0, i32 5 seq_cst seq_cst
  %stored = extractvalue { i32, i1 } %pair, 1
  call void @assert(i1 %stored) ; here
  ret void
}

; expect: safe
define void @remainder() {
  %rest = frem double -1.0e22, 7.0
  %is_right = fcmp oeq double %rest, -4.0
  call void @assert(i1 %is_right)
  ret void
}

; expect: safe
define void @minimum(half %x) {
  %nan = call half @llvm.minimum.f16(half %x, half 0xH7E00)
  %is_nan = fcmp uno half %nan, 0.0
  call void @assert(i1 %is_nan)
  %number = call half @llvm.minimumnum.f16(half %x, half -0.0)
  %is_negative = call i1 @llvm.is.fpclass.f16(half %number, i32 60)
  call void @assert(i1 %is_negative)
  ret void
}

; expect: safe
define void @taken_apart() {
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float 0x36B8000000000000)
  %fraction = extractvalue { float, i32 } %parts, 0
  %exponent = extractvalue { float, i32 } %parts, 1
  %is_tiny = icmp eq i32 %exponent, -147
  call void @assert(i1 %is_tiny)
  %scaled = call float @llvm.ldexp.f32.i32(float %fraction, i32 1)
  %rounded = call i64 @llvm.lround.i64.f32(float %scaled)
  %is_two = icmp eq i64 %rounded, 2
  call void @assert(i1 %is_two)
  ret void
}

; A NaN may have the payload of an operand.
; expect: unsafe assertion
define void @payload(half %x) {
  %sum = fadd half %x, 1.0
  %bits = bitcast half %sum to i16
  %magnitude = and i16 %bits, 32767
  %is_usual = icmp ule i16 %magnitude, 32256
  call void @assert(i1 %is_usual) ; here
  ret void
}

; 1.5 * 0.5 lies between 0.5 and 1, and either will do.
; expect: unsafe division-by-zero
define void @fixed_point() {
  %product = call i4 @llvm.smul.fix.i4(i4 3, i4 1, i32 1)
  %above = sub i4 %product, 1
  %is_near = icmp ule i4 %above, 1
  call void @assert(i1 %is_near)
  %below = sub i4 2, %product
  %end = udiv i4 1, %below ; here
  ret void
}

; expect: unsafe unreachable
define i8 @fixed_point_overflow(i8 %x) {
  %product = call i8 @llvm.umul.fix.i8(i8 %x, i8 32, i32 4) ; here
  ret i8 %product
}

; expect: safe
define void @masked_load(<4 x i1> %wanted) {
  %mask = and <4 x i1> %wanted, <i1 1, i1 1, i1 1, i1 0>
  %lanes = call <4 x i8> @llvm.masked.load.v4i8.p0(ptr @table, i32 1, <4 x i1> %mask, <4 x i8> splat (i8 1))
  %sum = call i8 @llvm.vector.reduce.add.v4i8(<4 x i8> %lanes)
  %is_small = icmp ule i8 %sum, 7
  call void @assert(i1 %is_small)
  ret void
}

; Poison stays in its lane.
; expect: safe
define noundef i8 @moved_lanes(i8 noundef %x) {
  %half = insertelement <2 x i8> poison, i8 %x, i32 0
  %reversed = call <2 x i8> @llvm.vector.reverse.v2i8(<2 x i8> %half)
  %spliced = call <2 x i8> @llvm.vector.splice.v2i8(<2 x i8> %reversed, <2 x i8> %reversed, i32 -1)
  %first = extractelement <2 x i8> %spliced, i32 0
  ret i8 %first
}

; expect: unsafe poison
define noundef <2 x i8> @lane_left_out() {
  %quotients = call <2 x i8> @llvm.vp.udiv.v2i8(<2 x i8> splat (i8 6), <2 x i8> <i8 2, i8 0>, <2 x i1> splat (i1 1), i32 1)
  ret <2 x i8> %quotients ; here
}

; expect: unsafe poison
define i8 @poison_may_be_the_smallest_value() {
  %quotient = sdiv i8 poison, -1 ; here
  ret i8 %quotient
}

; expect: unknown
; says: the intrinsic `llvm.sin.f32`
define float @inexact(float %x) {
  %sine = call float @llvm.sin.f32(float %x) ; here
  ret float %sine
}

; expect: unknown
; says: the intrinsic `llvm.minimum.i8`
define i8 @wrong_types(i8 %x) {
  %least = call i8 @llvm.minimum.i8(i8 %x, i8 1) ; here
  ret i8 %least
}
