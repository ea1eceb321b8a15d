; What math.h has beyond the builtins, once for `double` and once for `float`. The classes are numbered as in glibc.

declare $float @llvm.sqrt.$float($float)
declare $float @llvm.trunc.$float($float)
declare i1 @llvm.is.fpclass.$float($float, i32)

define $float @sqrt$f($float %number) {
$errno  %negative = fcmp olt $float %number, 0.0
$errno  call void @errno.set(i1 %negative, $int 33)
  %root = call $float @llvm.sqrt.$float($float %number)
  ret $float %root
}

define $float @fmod$f($float %x, $float %y) {
  %result = frem $float %x, %y
$errno  %given = fcmp ord $float %x, %y
$errno  %is_nan = fcmp uno $float %result, %result
$errno  %outside = and i1 %given, %is_nan
$errno  call void @errno.set(i1 %outside, $int 33)
  ret $float %result
}

; Ends the model of a transcendental function: a NaN comes from a NaN or from outside the domain, and always from there.
define void @math.settle$f($float %x, $float %y, $float %result, i1 %outside, i1 %may_underflow) {
  %is_nan = fcmp uno $float %result, %result
  %given_nan = fcmp uno $float %x, %y
  %as_domain = icmp eq i1 %is_nan, %outside
  %fits = or i1 %given_nan, %as_domain
  call void @input.assume(i1 %fits)
  %x_finite = call i1 @llvm.is.fpclass.$float($float %x, i32 504)
  %y_finite = call i1 @llvm.is.fpclass.$float($float %y, i32 504)
  %finite = and i1 %x_finite, %y_finite
  %infinite = call i1 @llvm.is.fpclass.$float($float %result, i32 516)
  %overflows = and i1 %finite, %infinite
$errno  call void @errno.set(i1 %outside, $int 33)
$errno  call void @errno.set(i1 %overflows, $int 34)
$errno  %tiny = call i1 @llvm.is.fpclass.$float($float %result, i32 240)
$errno  %nonzero = fcmp one $float %x, 0.0
$errno  %shrinks = and i1 %tiny, %nonzero
$errno  %underflows = and i1 %shrinks, %may_underflow
$errno  br i1 %underflows, label %refuse, label %judge
$errnorefuse:
$errno  call void @unsupported.underflow()
$errno  br label %judge
$errnojudge:
  br i1 %outside, label %no_number, label %number
no_number:
  call void @fault.nan(ptr @math.outside)
  ret void
number:
  br i1 %overflows, label %too_large, label %done
too_large:
  call void @fault.float-overflow(ptr @math.infinite)
  ret void
done:
  ret void
}

; From the float that is nearest to a result, and the side of the result on which that lies.
define $float @rounding.direct$f($float %nearest, i1 %below, i1 %above) {
  %mode = load $int, ptr @rounding.mode
  %pattern = bitcast $float %nearest to $bits
  %negative = icmp slt $bits %pattern, 0
  %outward = select i1 %negative, $int 1024, $int 2048
  %goes_out = icmp eq $int %mode, %outward
  %directed = icmp ne $int %mode, 0
  %goes_in = xor i1 %directed, %goes_out
  %is_inside = select i1 %negative, i1 %above, i1 %below
  %is_outside = select i1 %negative, i1 %below, i1 %above
  %grows = and i1 %goes_out, %is_inside
  %shrinks = and i1 %goes_in, %is_outside
  %up = zext i1 %grows to $bits
  %step = select i1 %shrinks, $bits -1, $bits %up
  %moved = add $bits %pattern, %step
  %result = bitcast $bits %moved to $float
  ret $float %result
}

; With the larger operand first, Dekker's steps give the error of a sum exactly. Downward, `x - x` is -0.
define $float @rounding.fadd$f($float %a, $float %b) {
  %sum = fadd $float %a, %b
  %mode = load $int, ptr @rounding.mode
  %nearest = icmp eq $int %mode, 0
  br i1 %nearest, label %done, label %direct
direct:
  %a_bits = bitcast $float %a to $bits
  %b_bits = bitcast $float %b to $bits
  %a_size = shl $bits %a_bits, 1
  %b_size = shl $bits %b_bits, 1
  %in_order = icmp uge $bits %a_size, %b_size
  %large = select i1 %in_order, $float %a, $float %b
  %small = select i1 %in_order, $float %b, $float %a
  %added = fsub $float %sum, %large
  %below = fcmp olt $float %added, %small
  %above = fcmp ogt $float %added, %small
  %rounded = call $float @rounding.direct$f($float %sum, i1 %below, i1 %above)
  %is_zero = fcmp oeq $float %sum, 0.0
  %downward = icmp eq $int %mode, 1024
  %signs = or $bits %a_bits, %b_bits
  %has_negative = icmp slt $bits %signs, 0
  %cancels = and i1 %is_zero, %has_negative
  %turns = and i1 %cancels, %downward
  %result = select i1 %turns, $float -0.0, $float %rounded
  ret $float %result
done:
  ret $float %sum
}

@math.outside = "the function has no value there, and gives NaN"
@math.infinite = "the result is an infinity"

define $int @__isnan$f($float %number) {
  %is_nan = fcmp uno $float %number, %number
  %result = zext i1 %is_nan to $int
  ret $int %result
}

define $int @__isinf$f($float %number) {
  %above = fcmp oeq $float %number, 0x7FF0000000000000
  %below = fcmp oeq $float %number, 0xFFF0000000000000
  %positive = zext i1 %above to $int
  %result = select i1 %below, $int -1, $int %positive
  ret $int %result
}

define $int @__finite$f($float %number) {
  %is_finite = call i1 @llvm.is.fpclass.$float($float %number, i32 504)
  %result = zext i1 %is_finite to $int
  ret $int %result
}

; glibc gives the sign's bit in a mask of the bytes.
define $int @__signbit$f($float %number) {
  %pattern = bitcast $float %number to $bits
  %is_set = icmp slt $bits %pattern, 0
  %is_float = icmp eq $bits 4294967295, -1
  %mask = select i1 %is_float, $int 8, $int 128
  %result = select i1 %is_set, $int %mask, $int 0
  ret $int %result
}

define $int @__fpclassify$f($float %number) {
  %is_nan = call i1 @llvm.is.fpclass.$float($float %number, i32 3)
  %is_infinite = call i1 @llvm.is.fpclass.$float($float %number, i32 516)
  %is_zero = call i1 @llvm.is.fpclass.$float($float %number, i32 96)
  %is_subnormal = call i1 @llvm.is.fpclass.$float($float %number, i32 144)
  %nonzero = select i1 %is_subnormal, $int 3, $int 4
  %finite = select i1 %is_zero, $int 2, $int %nonzero
  %ordered = select i1 %is_infinite, $int 1, $int %finite
  %class = select i1 %is_nan, $int 0, $int %ordered
  ret $int %class
}
