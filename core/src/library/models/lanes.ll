; Intrinsics and atomic operations on one lane, which lanes.rs instantiates. $T is the type of the first operand, $U that
; of the last and $R that of the result; $W has more than twice the bits of the result. What is unspecified is frozen poison.

; $1 orders, $2 is the class of the zero that wins, and %a also wins if $3 is a NaN.
define $T @lane.extreme($T %a, $T %b) {
  %beats = fcmp $1 $T %a, %b
  %ties = fcmp oeq $T %a, %b
  %better.zero = call i1 @llvm.is.fpclass($T %a, i32 $2)
  %by.value = select i1 %ties, i1 %better.zero, i1 %beats
  %by.nan = fcmp uno $T $3, $3
  %wins = or i1 %by.value, %by.nan
  %winner = select i1 %wins, $T %a, $T %b
  %b.is.nan = fcmp uno $T %b, %b
  %partner = select i1 %b.is.nan, $T %b, $T %winner
  %result = call $T @llvm.minnum($T %winner, $T %partner)
  ret $T %result
}

define $T @lane.canonicalize($T %a) {
  %same = call $T @llvm.minnum($T %a, $T %a)
  %is.quiet = call i1 @llvm.is.fpclass($T %same, i32 1022)
  %result = select i1 %is.quiet, $T %same, $T 0x7FF8000000000000
  ret $T %result
}

define $R @lane.round($T %a) {
  %whole = call $T @llvm.$1($T %a)
  %wide = call $W @llvm.fptosi.sat($T %whole)
  %cut = trunc $W %wide to $R
  %restored = sext $R %cut to $W
  %is.kept = icmp eq $W %restored, %wide
  %is.number = fcmp ord $T %a, %a
  %fits = and i1 %is.kept, %is.number
  %unspecified = freeze $R poison
  %result = select i1 %fits, $R %cut, $R %unspecified
  ret $R %result
}

define $T @lane.fraction($T %a) {
  %whole = call $T @llvm.trunc($T %a)
  %rest = fsub $T %a, %whole
  %is.whole = fcmp oeq $T %a, %whole
  %signed.zero = call $T @llvm.copysign($T 0.0, $T %a)
  %result = select i1 %is.whole, $T %signed.zero, $T %rest
  ret $T %result
}

; A number from 0.5 to 1, and the power of two that it is multiplied by. Zero, infinity and NaN are left as they are.
define { double, i64 } @lane.split(double %a) {
  %is.tiny = call i1 @llvm.is.fpclass(double %a, i32 144)
  %raised = fmul double %a, 0x43F0000000000000
  %normal = select i1 %is.tiny, double %raised, double %a
  %bits = bitcast double %normal to i64
  %top = lshr i64 %bits, 52
  %field = and i64 %top, 2047
  %bias = select i1 %is.tiny, i64 1086, i64 1022
  %exponent = sub i64 %field, %bias
  %cleared = and i64 %bits, u0x800FFFFFFFFFFFFF
  %halved = or i64 %cleared, u0x3FE0000000000000
  %fraction = bitcast i64 %halved to double
  %half = insertvalue { double, i64 } zeroinitializer, double %fraction, 0
  %parts = insertvalue { double, i64 } %half, i64 %exponent, 1
  %itself = insertvalue { double, i64 } zeroinitializer, double %a, 0
  %is.special = call i1 @llvm.is.fpclass(double %a, i32 615)
  %result = select i1 %is.special, { double, i64 } %itself, { double, i64 } %parts
  ret { double, i64 } %result
}

define $T @lane.significand($T %a) {
  %wide = fpext $T %a to double
  %parts = call { double, i64 } @lane.split(double %wide)
  %fraction = extractvalue { double, i64 } %parts, 0
  %narrow = fptrunc double %fraction to $T
  %result = call $T @llvm.minnum($T %narrow, $T %narrow)
  ret $T %result
}

define $R @lane.exponent($T %a) {
  %wide = fpext $T %a to double
  %parts = call { double, i64 } @lane.split(double %wide)
  %exponent = extractvalue { double, i64 } %parts, 1
  %cut = trunc i64 %exponent to $R
  %is.endless = call i1 @llvm.is.fpclass($T %a, i32 519)
  %unspecified = freeze $R poison
  %result = select i1 %is.endless, $R %unspecified, $R %cut
  ret $R %result
}

; In two steps, of which the first is exact.
define $T @lane.ldexp($T %a, $U %b) {
  %wide = fpext $T %a to double
  %parts = call { double, i64 } @lane.split(double %wide)
  %fraction = extractvalue { double, i64 } %parts, 0
  %own = extractvalue { double, i64 } %parts, 1
  %given = sext $U %b to i64
  %sum = call i64 @llvm.sadd.sat(i64 %own, i64 %given)
  %capped = call i64 @llvm.smin(i64 %sum, i64 1100)
  %exponent = call i64 @llvm.smax(i64 %capped, i64 -1100)
  %first = ashr i64 %exponent, 1
  %second = sub i64 %exponent, %first
  %halfway = call double @lane.scale(double %fraction, i64 %first)
  %scaled = call double @lane.scale(double %halfway, i64 %second)
  %result = fptrunc double %scaled to $T
  ret $T %result
}

define double @lane.scale(double %a, i64 %exponent) {
  %field = add i64 %exponent, 1023
  %bits = shl i64 %field, 52
  %power = bitcast i64 %bits to double
  %result = fmul double %a, %power
  ret double %result
}

define $R @lane.from.half(i16 %a) {
  %half = bitcast i16 %a to half
  %result = fpext half %half to $R
  ret $R %result
}

define i16 @lane.to.half($T %a) {
  %half = fptrunc $T %a to half
  %result = bitcast half %half to i16
  ret i16 %result
}

; $1 extends, $2 says whether the type is signed, $3 whether it multiplies and $4 whether it saturates.
define $T @lane.fixed($T %a, $T %b, i32 %scale) {
  %left = $1 $T %a to $W
  %right = $1 $T %b to $W
  %places = zext i32 %scale to $W
  %one = shl $W 1, %places
  %factor = select i1 $3, $W %right, $W %one
  %divisor = select i1 $3, $W %one, $W %right
  %product = mul $W %left, %factor
  %quotient = sdiv $W %product, %divisor
  %rest = srem $W %product, %divisor
  %signs = xor $W %rest, %divisor
  %is.negative = icmp slt $W %signs, 0
  %outward = select i1 %is.negative, $W -1, $W 1
  %is.inexact = icmp ne $W %rest, 0
  %unspecified = freeze i1 poison
  %rounds.out = and i1 %is.inexact, %unspecified
  %step = select i1 %rounds.out, $W %outward, $W 0
  %value = add $W %quotient, %step
  %ones = zext $T -1 to $W
  %sign = zext i1 $2 to $W
  %most = lshr $W %ones, %sign
  %least = sub $W %most, %ones
  %capped = call $W @llvm.smin($W %value, $W %most)
  %held = call $W @llvm.smax($W %capped, $W %least)
  %fits = icmp eq $W %held, %value
  %is.defined = select i1 $4, i1 true, i1 %fits
  call void @llvm.assume(i1 %is.defined)
  %result = trunc $W %held to $T
  ret $T %result
}

define $T @lane.nand($T %a, $T %b) {
  %both = and $T %a, %b
  %result = xor $T %both, -1
  ret $T %result
}

define $T @lane.uinc_wrap($T %a, $T %b) {
  %wraps = icmp uge $T %a, %b
  %next = add $T %a, 1
  %result = select i1 %wraps, $T 0, $T %next
  ret $T %result
}

define $T @lane.udec_wrap($T %a, $T %b) {
  %next = sub $T %a, 1
  %result = call $T @llvm.umin($T %next, $T %b)
  ret $T %result
}

define $T @lane.usub_cond($T %a, $T %b) {
  %next = sub $T %a, %b
  %result = call $T @llvm.umin($T %next, $T %a)
  ret $T %result
}

define $U @lane.load(ptr %place, i1 %is.on, $U %other) {
  br i1 %is.on, label %on, label %off
on:
  %value = load $U, ptr %place
  ret $U %value
off:
  ret $U %other
}

; $1 may be `volatile`.
define void @lane.store(ptr %place, i1 %is.on, $U %value) {
  br i1 %is.on, label %on, label %off
on:
  store $1 $U %value, ptr %place
  ret void
off:
  ret void
}
