; Names that mean something, as other front ends spell them.
; with: --stub all
declare void @_Z16__CPROVER_assertbPKc(i1, ptr)
declare void @"__CPROVER_assume(bool)"(i1)
declare void @"?__ESBMC_assert@@YAX_NPEBD@Z"(i1, ptr)
declare i1 @_Z14__CPROVER_r_okPKvm(ptr, i64)
declare void @_ZN5tools16__CPROVER_assertEb(i1)
declare void @seahorn.fail()
declare void @verifier.assume.not(i1)
declare void @"core::panicking::panic_bounds_check"(i64, i64, ptr)
declare void @"core::option::unwrap_failed::h0123456789abcdef"(ptr) noreturn
declare void @"std::io::stdio::_print"(ptr)
declare void @"std::__throw_length_error(char const*)"(ptr) noreturn
declare void @swift_fatal_error(ptr) noreturn

define void @_Z11reach_errorv() {
  ret void
}

; expect: unsafe assertion
define void @mangled(i1 %holds) {
  call void @_Z16__CPROVER_assertbPKc(i1 %holds, ptr null) ; here
  ret void
}

; expect: safe
define void @demangled(i1 %holds) {
  call void @"__CPROVER_assume(bool)"(i1 %holds)
  call void @_Z16__CPROVER_assertbPKc(i1 %holds, ptr null)
  ret void
}

; expect: unsafe assertion
define void @mangled_for_windows(i1 %holds) {
  call void @"?__ESBMC_assert@@YAX_NPEBD@Z"(i1 %holds, ptr null) ; here
  ret void
}

; expect: unsafe assertion
define void @mangled_error_function() {
  call void @_Z11reach_errorv() ; here
  ret void
}

; expect: unknown
define void @mangled_with_no_model() {
  call i1 @_Z14__CPROVER_r_okPKvm(ptr null, i64 1) ; here
  ret void
}

; expect: unknown
define void @in_a_namespace() {
  call void @_ZN5tools16__CPROVER_assertEb(i1 false) ; here
  ret void
}

; expect: unsafe assertion
define void @seahorn() {
  br label %verifier.error
verifier.error:
  call void @seahorn.fail() ; here
  ret void
}

; expect: unknown
define void @seahorn_with_no_model() {
  call void @verifier.assume.not(i1 true) ; here
  ret void
}

; expect: unsafe assertion
define void @rust_panic() {
  call void @"core::panicking::panic_bounds_check"(i64 4, i64 4, ptr null) ; here
  unreachable
}

; expect: unsafe assertion
define void @rust_panic_with_a_hash() {
  call void @"core::option::unwrap_failed::h0123456789abcdef"(ptr null) ; here
  unreachable
}

; expect: unknown
define void @rust_library() {
  call void @"std::io::stdio::_print"(ptr null) ; here
  ret void
}

; expect: unknown
define void @cpp_library() {
  call void @"std::__throw_length_error(char const*)"(ptr null) ; here
  unreachable
}

; expect: unknown
define void @any_other_panic() {
  call void @swift_fatal_error(ptr null) ; here
  unreachable
}
