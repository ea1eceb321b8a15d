; What other systems' headers and clang's own flags put into IR.
@word = constant [5 x i8] c"word\00"
@format = constant [3 x i8] c"%s\00"

declare void @__assert_rtn(ptr, ptr, i32, ptr)
declare void @_wassert(ptr, ptr, i32)
declare i64 @"\01_strlen$UNIX2003"(ptr)
declare ptr @__strcpy_chk(ptr, ptr, i64)
declare i32 @__printf_chk(i32, ptr, ...)
declare void @llvm.ubsantrap(i8)

; expect: unsafe assertion
; says: word
define void @darwin() {
  %length = call i64 @"\01_strlen$UNIX2003"(ptr @word)
  %right = icmp eq i64 %length, 4
  br i1 %right, label %fail, label %done
fail:
  call void @__assert_rtn(ptr null, ptr null, i32 1, ptr @word) ; here
  unreachable
done:
  ret void
}

; expect: unsafe assertion
define void @windows() {
  call void @_wassert(ptr null, ptr null, i32 1) ; here
  ret void
}

; expect: unsafe invalid-access
define void @fortified() {
  %fits = alloca [5 x i8]
  %short = alloca [4 x i8]
  call ptr @__strcpy_chk(ptr %fits, ptr @word, i64 5)
  call i32 (i32, ptr, ...) @__printf_chk(i32 1, ptr @format, ptr %fits)
  call ptr @__strcpy_chk(ptr %short, ptr @word, i64 4) ; here
  ret void
}

define void @callee() {
  ret void
}

; expect: safe
define void @function_sanitizer() {
  %before = getelementptr <{ i32, i32 }>, ptr @callee, i32 -1, i32 0, !nosanitize !0
  %signature = load i32, ptr %before, !nosanitize !0
  %signed = icmp eq i32 %signature, -1056584962, !nosanitize !0
  br i1 %signed, label %trap, label %call
trap:
  call void @llvm.ubsantrap(i8 6)
  unreachable
call:
  call void @callee()
  ret void
}

; expect: unsafe float-conversion
define void @sanitizer_trap() {
  call void @llvm.ubsantrap(i8 5) ; here
  unreachable
}

!0 = !{}
