; What rustc, Swift and Zig write.
@table = private constant [2 x i8] c"\01\02"
@other_name = alias i32 (i32), ptr @demo.share

; expect: unsafe division-by-zero
define private i32 @demo.share(i32 %0) {
  %2 = udiv i32 60, %0 ; here
  ret i32 %2
}

; expect: safe
define i8 @pick(ptr noalias noundef readonly align 1 dereferenceable(1) %flag) {
  %byte = load i8, ptr %flag, align 1, !range !1, !noundef !2
  %index = zext nneg i8 %byte to i64
  %cell = getelementptr inbounds i8, ptr @table, i64 %index
  %value = load i8, ptr %cell, align 1
  ret i8 %value
}

; expect: safe
define noundef i64 @length(ptr noalias align 8 dereferenceable(8) %vector, i8 %kind) {
  %is_kind = icmp ule i8 %kind, 2
  call void @llvm.assume(i1 %is_kind)
  %length = load i64, ptr %vector, align 8
  %is_possible = icmp ult i64 %length, 1152921504606846976
  call void @llvm.assume(i1 %is_possible)
  %bytes = shl nuw nsw i64 %length, 3
  ret i64 %bytes
}

; expect: unsafe unreachable
define void @assumed_of_its_own_value(ptr noalias dereferenceable(1) %place, i8 %x) {
  %next = add i8 %x, 1
  %is_small = icmp ult i8 %next, 3
  call void @llvm.assume(i1 %is_small) ; here
  ret void
}

; expect: safe
define i32 @black_box(i32 %x) {
  %local = alloca i32
  %odd = or i32 %x, 1
  store i32 %odd, ptr %local
  call void asm sideeffect "", "r,~{memory}"(ptr %local)
  %loaded = load i32, ptr %local
  %hidden = call i32 asm "", "=r,0"(i32 %loaded)
  %quotient = udiv i32 10, %hidden
  ret i32 %quotient
}

; expect: unsafe assertion
define swiftcc void @trap_of_swift() {
  call void asm sideeffect "", "n"(i32 0)
  call void @llvm.trap() ; here
  unreachable
}

; expect: unsafe assertion
define swiftcc void @precondition_of_swift() {
  call swiftcc void @"$ss17_assertionFailure__4file4line5flagss5NeverOs12StaticStringV_SSAHSus6UInt32VtF"(i64 0) ; here
  unreachable
}

; expect: unsafe assertion
define void @panic_of_zig() {
  call fastcc void @"debug.FullPanic((function 'defaultPanic')).integerOverflow"() ; here
  unreachable
}

; expect: unsafe assertion
define void @attributes_were_cut() {
  call void @"core::option::unwrap_failed"(ptr @table) #7 ; here
  unreachable
}

; expect: unknown
define void @might_return() {
  call void @"core::fmt::write"(ptr @table) #7 ; here
  ret void
}

!llvm.ident = !{!0}
!0 = !{!"rustc version 1.95.0"}
!1 = !{i8 0, i8 2}
!2 = !{}
