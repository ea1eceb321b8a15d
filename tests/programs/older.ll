; IR as LLVM 3 wrote it, and as small compilers still do.
target datalayout = "e-p:64:64:64-i1:8:8-i64:64:64-a0:0:64-s0:64:64-f80:128:128-n8:16:32:64-S128"

%struct.pair = type { i32, i32, %struct.pair* }

@table = global [2 x i32] [i32 5, i32 0], align 4
@other = alias [2 x i32]* @table
@format = private unnamed_addr constant [4 x i8] c"%d\0A\00"
@variable = global [3 x i8] [i8 37, i8 100, i8 0]
@changed = global [3 x i8] c"%d\00"

declare i32 @printf(i8*, ...) nounwind
declare void @llvm.dbg.declare(metadata, metadata) nounwind readnone
declare void @llvm.memcpy.p0i8.p0i8.i64(i8* nocapture, i8* nocapture, i64, i32, i1) nounwind
declare void @llvm.lifetime.start(i64, i8* nocapture)
declare void @llvm.lifetime.end(i64, i8* nocapture)
declare void @assert(i1)

; expect: unsafe division-by-zero
define i32 @types_from_pointers(i32 %k) nounwind uwtable {
  %slot = alloca i32*
  call void @llvm.dbg.declare(metadata !{i32** %slot}, metadata !1), !dbg !0
  %i = and i32 %k, 1
  %p = getelementptr inbounds [2 x i32]* @other, i32 0, i32 %i
  store i32* %p, i32** %slot
  %q = load i32** %slot
  %d = load i32* %q, align 4, !dbg !0
  %n = call i32 (i8*, ...)* @printf(i8* getelementptr inbounds ([4 x i8]* @format, i32 0, i32 0), i32 %d) nounwind
  %r = sdiv i32 100, %d ; here
  ret i32 %r
}

define internal void @clear(%struct.pair* byval align 8 %copy) {
  %second = getelementptr %struct.pair* %copy, i32 0, i32 1
  store i32 0, i32* %second
  ret void
}

; expect: safe
define void @passed_by_value() {
  %pair = alloca %struct.pair
  %bytes = bitcast %struct.pair* %pair to i8*
  call void @llvm.lifetime.start(i64 16, i8* %bytes)
  %second = getelementptr %struct.pair* %pair, i32 0, i32 1
  %target = bitcast i32* %second to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %target, i8* bitcast ([2 x i32]* @table to i8*), i64 4, i32 4, i1 false)
  call void @clear(%struct.pair* byval align 8 %pair)
  %kept = load i32* %second
  %same = icmp eq i32 %kept, 5
  call void @assert(i1 %same)
  call void @llvm.lifetime.end(i64 16, i8* %bytes)
  ret void
}

; expect: safe
define void @formats(i32 %x) {
  %cast = bitcast [4 x i8]* @format to i8*
  call i32 (i8*, ...) @printf(i8* %cast, i32 %x)
  %first = getelementptr [3 x i8], [3 x i8]* @variable, i64 0, i64 0
  call i32 (i8*, ...) @printf(i8* %first, i32 %x)
  %local = alloca [3 x i8]
  store [3 x i8] c"%u\00", [3 x i8]* %local
  %start = bitcast [3 x i8]* %local to i8*
  call i32 (i8*, ...) @printf(i8* %start, i32 %x)
  ret void
}

; expect: unknown
; says: a format that is not a string literal
define void @changed_format(i32 %x) {
  store i8 115, i8* getelementptr ([3 x i8]* @changed, i64 0, i64 1)
  %first = bitcast [3 x i8]* @changed to i8*
  call i32 (i8*, ...) @printf(i8* %first, i32 %x) ; here
  ret void
}

!0 = metadata !{i32 3, i32 0, metadata !1, null}
!1 = metadata !{i32 786688, null, metadata !"slot"}
