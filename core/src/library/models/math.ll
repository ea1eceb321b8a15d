; What math.h has beyond the builtins, once for `double` and once for `float`. The classes are numbered as in glibc.

declare $float @llvm.sqrt.$float($float)
declare i1 @llvm.is.fpclass.$float($float, i32)

define $float @sqrt$f($float %number) {
$errno  %negative = fcmp olt $float %number, 0.0
$errno  call void @errno.set(i1 %negative, $int 33)
  %root = call $float @llvm.sqrt.$float($float %number)
  ret $float %root
}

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
