; What C++ needs without its standard library.

; A `bad_alloc` that nothing can catch ends the program.
define ptr @operator.new($size %size) {
  %block = call ptr @heap.allocate($size %size, $size 16)
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %throw, label %done
throw:
$catches  call void @unsupported.throw()
  call void @program.stop()
  ret ptr null
done:
  ret ptr %block
}

define $int @__cxa_guard_acquire(ptr %guard) {
$threads  call void @unsupported.statics()
  %byte = load i8, ptr %guard
  %is_first = icmp eq i8 %byte, 0
  %result = zext i1 %is_first to $int
  ret $int %result
}

define void @__cxa_guard_release(ptr %guard) {
  store i8 1, ptr %guard
  ret void
}

define $int @__cxa_atexit(ptr %destructor, ptr %object) {
  %count = load i8, ptr @exit.count
  %result = call $int @atexit(ptr %destructor)
  %entry = getelementptr ptr, ptr @exit.objects, i8 %count
  store ptr %object, ptr %entry
  %mark = getelementptr i1, ptr @exit.has_object, i8 %count
  store i1 true, ptr %mark
  ret $int %result
}

@exit.objects = global [32 x ptr] zeroinitializer
@exit.has_object = global [32 x i1] zeroinitializer
