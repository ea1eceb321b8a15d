; Numbers that are read from strings.

; Reads at most `%limit` bytes. Gives the magnitude modulo 2^64, whether it is negative, whether it has wrapped round, how
; many bytes the number takes, and whether it stops straight after `0x`.
; The states: 0 before the sign, 1 after it, 2 after a first 0, 3 after `0x`, 4 among the digits.
define { i64, i1, i1, $size, i1 } @number.read(ptr %text, i8 %given, $size %limit) {
entry:
  %guesses = icmp eq i8 %given, 0
  %sixteen = icmp eq i8 %given, 16
  %has_prefix = or i1 %guesses, %sixteen
  br label %test
test:
  %index = phi $size [ 0, %entry ], [ %next, %take ]
  %state = phi i3 [ 0, %entry ], [ %new_state, %take ]
  %guess = phi i8 [ 10, %entry ], [ %new_guess, %take ]
  %sum = phi i64 [ 0, %entry ], [ %new_sum, %take ]
  %negative = phi i1 [ false, %entry ], [ %new_negative, %take ]
  %wrapped = phi i1 [ false, %entry ], [ %new_wrapped, %take ]
  %length = phi $size [ 0, %entry ], [ %new_length, %take ]
  %more = icmp ult $size %index, %limit
  br i1 %more, label %look, label %done
look:
  %at = getelementptr i8, ptr %text, $size %index
  %byte = load i8, ptr %at
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %done, label %classify
classify:
  %first = icmp eq i3 %state, 0
  %blank = call i1 @byte.is_space(i8 %byte)
  %is_space = and i1 %first, %blank
  %minus = icmp eq i8 %byte, 45
  %plus = icmp eq i8 %byte, 43
  %either = or i1 %minus, %plus
  %is_sign = and i1 %first, %either
  %lower = or i8 %byte, 32
  %x = icmp eq i8 %lower, 120
  %after_zero = icmp eq i3 %state, 2
  %may_prefix = and i1 %has_prefix, %after_zero
  %is_prefix = and i1 %may_prefix, %x
  %starts = icmp ule i3 %state, 1
  %zero = icmp eq i8 %byte, 48
  %first_zero = and i1 %starts, %zero
  %unless_prefix = select i1 %first_zero, i8 8, i8 %guess
  %new_guess = select i1 %is_prefix, i8 16, i8 %unless_prefix
  %base = select i1 %guesses, i8 %new_guess, i8 %given
  %digit = call i8 @byte.digit(i8 %byte)
  %is_digit = icmp ult i8 %digit, %base
  %opens = or i1 %is_space, %is_sign
  %belongs = or i1 %is_prefix, %is_digit
  %goes_on = or i1 %opens, %belongs
  br i1 %goes_on, label %take, label %done
take:
  %next = add $size %index, 1
  %digit_state = select i1 %first_zero, i3 2, i3 4
  %inner_state = select i1 %is_prefix, i3 3, i3 %digit_state
  %open_state = zext i1 %is_sign to i3
  %new_state = select i1 %opens, i3 %open_state, i3 %inner_state
  %new_negative = select i1 %is_sign, i1 %minus, i1 %negative
  %new_length = select i1 %is_digit, $size %next, $size %length
  %added = select i1 %is_digit, i8 %digit, i8 0
  %wide_sum = zext i64 %sum to i70
  %wide_base = zext i8 %base to i70
  %wide_digit = zext i8 %added to i70
  %product = mul i70 %wide_sum, %wide_base
  %total = add i70 %product, %wide_digit
  %new_sum = trunc i70 %total to i64
  %wraps = icmp ugt i70 %total, 18446744073709551615
  %new_wrapped = or i1 %wrapped, %wraps
  br label %test
done:
  %dangles = icmp eq i3 %state, 3
  %with_sum = insertvalue { i64, i1, i1, $size, i1 } zeroinitializer, i64 %sum, 0
  %with_sign = insertvalue { i64, i1, i1, $size, i1 } %with_sum, i1 %negative, 1
  %with_wrap = insertvalue { i64, i1, i1, $size, i1 } %with_sign, i1 %wrapped, 2
  %with_length = insertvalue { i64, i1, i1, $size, i1 } %with_wrap, $size %length, 3
  %number = insertvalue { i64, i1, i1, $size, i1 } %with_length, i1 %dangles, 4
  ret { i64, i1, i1, $size, i1 } %number
}

define i1 @byte.is_space(i8 %byte) {
  %past_tab = sub i8 %byte, 9
  %control = icmp ult i8 %past_tab, 5
  %blank = icmp eq i8 %byte, 32
  %is_space = or i1 %control, %blank
  ret i1 %is_space
}

; 99 if it is none in any base.
define i8 @byte.digit(i8 %byte) {
  %decimal = sub i8 %byte, 48
  %is_decimal = icmp ult i8 %decimal, 10
  %lower = or i8 %byte, 32
  %letter = sub i8 %lower, 97
  %is_letter = icmp ult i8 %letter, 26
  %above_nine = add i8 %letter, 10
  %other = select i1 %is_letter, i8 %above_nine, i8 99
  %digit = select i1 %is_decimal, i8 %decimal, i8 %other
  ret i8 %digit
}

; One that is out of range becomes the nearest that fits, with ERANGE.
define i64 @number.value({ i64, i1, i1, $size, i1 } %number, i64 %most, i1 %signed) {
  %magnitude = extractvalue { i64, i1, i1, $size, i1 } %number, 0
  %negative = extractvalue { i64, i1, i1, $size, i1 } %number, 1
  %wrapped = extractvalue { i64, i1, i1, $size, i1 } %number, 2
  %goes_further = and i1 %negative, %signed
  %one = zext i1 %goes_further to i64
  %limit = add i64 %most, %one
  %large = icmp ugt i64 %magnitude, %limit
  %outside = or i1 %large, %wrapped
$errno  call void @errno.set(i1 %outside, $int 34)
  %negated = sub i64 0, %magnitude
  %exact = select i1 %negative, i64 %negated, i64 %magnitude
  %least = sub i64 0, %limit
  %nearest = select i1 %goes_further, i64 %least, i64 %most
  %value = select i1 %outside, i64 %nearest, i64 %exact
  ret i64 %value
}

; Where there is no number, musl sets EINVAL.
define i64 @number.convert(ptr %text, ptr %end, $int %base, i64 %most, i1 %signed) {
  %large = icmp ugt $int %base, 36
  %unary = icmp eq $int %base, 1
  %invalid = or i1 %large, %unary
  br i1 %invalid, label %refuse, label %read
refuse:
  call void @unsupported.base()
  ret i64 0
read:
  %given = trunc $int %base to i8
  %number = call { i64, i1, i1, $size, i1 } @number.read(ptr %text, i8 %given, $size -1)
  %length = extractvalue { i64, i1, i1, $size, i1 } %number, 3
$errno  %none = icmp eq $size %length, 0
$errno  %old = load $int, ptr @errno
$errno  %in_musl = select i1 %none, $int 22, $int %old
$errno  %new = call $int @libc.either($int %old, $int %in_musl)
$errno  store $int %new, ptr @errno
  %value = call i64 @number.value({ i64, i1, i1, $size, i1 } %number, i64 %most, i1 %signed)
  %unwanted = icmp eq ptr %end, null
  br i1 %unwanted, label %done, label %tell
tell:
  %rest = getelementptr i8, ptr %text, $size %length
  store ptr %rest, ptr %end
  br label %done
done:
  ret i64 %value
}

define $long @strtol(ptr %text, ptr %end, $int %base) {
  %most = lshr $long -1, 1
  %wide = zext $long %most to i128
  %limit = trunc i128 %wide to i64
  %value = call i64 @number.convert(ptr %text, ptr %end, $int %base, i64 %limit, i1 true)
  %all = zext i64 %value to i128
  %result = trunc i128 %all to $long
  ret $long %result
}

define $long @strtoul(ptr %text, ptr %end, $int %base) {
  %most = lshr $long -1, 0
  %wide = zext $long %most to i128
  %limit = trunc i128 %wide to i64
  %value = call i64 @number.convert(ptr %text, ptr %end, $int %base, i64 %limit, i1 false)
  %all = zext i64 %value to i128
  %result = trunc i128 %all to $long
  ret $long %result
}

define i64 @strtoll(ptr %text, ptr %end, $int %base) {
  %value = call i64 @number.convert(ptr %text, ptr %end, $int %base, i64 9223372036854775807, i1 true)
  ret i64 %value
}

define i64 @strtoull(ptr %text, ptr %end, $int %base) {
  %value = call i64 @number.convert(ptr %text, ptr %end, $int %base, i64 -1, i1 false)
  ret i64 %value
}

define $int @atoi(ptr %text) {
  %value = call $long @atol(ptr %text)
  %wide = zext $long %value to i128
  %result = trunc i128 %wide to $int
  ret $int %result
}

define $long @atol(ptr %text) {
  %value = call $long @strtol(ptr %text, ptr null, $int 10)
  ret $long %value
}

define i64 @atoll(ptr %text) {
  %value = call i64 @strtoll(ptr %text, ptr null, $int 10)
  ret i64 %value
}

; For `sscanf`.
define void @number.refuse_prefix(i1 %dangles) {
  br i1 %dangles, label %refuse, label %done
refuse:
  call void @unsupported.prefix()
  br label %done
done:
  ret void
}
