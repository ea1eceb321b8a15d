; IR as Compiler Explorer shows it: demangled, and with no declarations, attribute groups or metadata.
%struct.Box = type { i32 }

$int larger<int>(int, int) = comdat any

@vtable for Box = constant { [2 x ptr] } { [2 x ptr] [ptr @Box::~Box(), ptr @Box::get() const] }, align 8
@counted()::calls = internal global i32 0, align 4, !dbg !3
@Box::Box(int) = alias void (ptr, i32), ptr @Box::Box(int)

define void @Box::Box(int)(ptr noundef %this, i32 noundef %value) #1 {
  store i32 %value, ptr %this, align 4, !tbaa !7
  ret void
}

define noundef i32 @Box::get() const(ptr noundef %this) #1 !dbg !20 {
    #dbg_value(ptr %this, !21, !DIExpression(), !22)
  %value = load i32, ptr %this, align 4, !dbg !23, !noundef !8
  ret i32 %value
}

define void @Box::~Box()(ptr noundef %this) {
  ret void
}

define void @Box::~Box()(ptr noundef %this) {
  call void @operator delete(void*)(ptr %this)
  ret void
}

define linkonce_odr noundef i32 @int larger<int>(int, int)(i32 noundef %a, i32 noundef %b) #1 comdat {
  %larger = call i32 @llvm.smax.i32(i32 %a, i32 %b), !range !9
  ret i32 %larger
}

; expect: unsafe division-by-zero
define dso_local noundef i32 @share(unsigned int)(i32 noundef %0) #0 !dbg !10 {
  %box = alloca %struct.Box, align 4
  call void @llvm.dbg.declare(metadata ptr %box, metadata !11, metadata !DIExpression()), !dbg !12
  %2 = call noundef i32 @int larger<int>(int, int)(i32 noundef %0, i32 noundef 0) #3
  call void @Box::Box(int)(ptr noundef %box, i32 noundef %2)
  %get = load ptr, ptr getelementptr ({ [2 x ptr] }, ptr @vtable for Box, i32 0, i32 0, i32 1)
  %3 = call noundef i32 %get(ptr noundef %box)
  store i32 1, ptr @counted()::calls, align 4
  br label %Box::get() const.exit, !llvm.loop !14

Box::get() const.exit:                            ; preds = %1
  %4 = udiv i32 60, %3, !dbg !12 ; here
  ret i32 %4, !dbg !13
}

; expect: unknown
; says: a name that demangling has given to several symbols
define void @destroy()() {
  call void @Box::~Box()(ptr null) ; here
  ret void
}

; expect: unknown
; says: a name that demangling has given to several symbols
define void @destroy_virtually()() {
  %destructor = load ptr, ptr @vtable for Box ; here
  call void %destructor(ptr null)
  ret void
}

; expect: unsafe assertion
define void @asserts(int)(i32 %x) {
  call void @__assert_fail(ptr @.str, ptr @.str.1, i32 3, ptr @__PRETTY_FUNCTION__.asserts(int)) #4 ; here
  unreachable
}

; expect: unknown
; says: `@limit`, which is not declared
define i32 @missing_global() {
  %limit = load i32, ptr @limit ; here
  %share = udiv i32 60, %limit
  ret i32 %share
}

; expect: unknown
; says: `%struct.Cut`, which is not defined
define void @missing_type(%struct.Cut* %cut) {
  %field = getelementptr inbounds %struct.Cut, %struct.Cut* %cut, i64 0, i32 1, i32 2 ; here
  ret void
}

; expect: unknown
; says: `!range` metadata that has been cut
define i8 @missing_range(ptr noundef dereferenceable(1) %positive) {
  %divisor = load i8, ptr %positive, !range !30 ; here
  %share = udiv i8 60, %divisor
  ret i8 %share
}
