; Making, ending and waiting for threads; `once` and keys.
;
; What lies between `thread.begin`, or one of its kin, and `thread.end` is one step: see `Section` in builtin.rs.
; A thread's handle is its number and one.

declare i32 @thread.self()
declare i32 @thread.count()
declare i32 @thread.fork()
declare void @thread.finish()
declare void @thread.begin(ptr)
declare void @thread.release(ptr)
declare void @thread.doze(ptr)
declare void @thread.wait(ptr, i32, i32)
declare void @thread.lock(ptr, i32, i32)
declare void @thread.join(ptr, i32, i32)
declare i1 @thread.sleep(ptr, i32, i32)
declare void @thread.end()
declare void @thread.hold(ptr, i1)
declare void @thread.drop(ptr)
declare void @fault.thread-misuse(ptr)
declare void @unsupported.threads()
declare void @unsupported.waiters()
declare void @unsupported.keys()
declare void @unsupported.relock()
declare void @unsupported.leaving()
declare void @unsupported.statics()

; For each of 256 threads: 65536 while it runs; 1 if it can be joined, 2 if detached and 3 if joined; and its result.
@thread.table = global { i32, i32, [4088 x i8] } { i32 65536, i32 1, [4088 x i8] zeroinitializer }, align 16

@thread.unknown = "is given something that is not a thread"
@thread.itself = "is given the thread that calls it"
@thread.detached = "is given a thread that has been detached"
@thread.joined = "is given a thread that has been joined already"

define void @thread.require(i1 %holds, ptr %complaint) {
  br i1 %holds, label %done, label %refuse
refuse:
  call void @fault.thread-misuse(ptr %complaint)
  br label %done
done:
  ret void
}

; The caller's place in a set of threads, which is one word.
define i32 @thread.place() {
  %self = call i32 @thread.self()
  %place = sub i32 %self, 1
  %fits = icmp ult i32 %place, 32
  br i1 %fits, label %done, label %refuse
refuse:
  call void @unsupported.waiters()
  br label %done
done:
  ret i32 %place
}

define ptr @thread.entry(i32 %handle) {
  %number = sub i32 %handle, 1
  %entry = getelementptr [16 x i8], ptr @thread.table, i32 %number
  ret ptr %entry
}

; Null unless the handle can be a thread's.
define ptr @thread.find($long %handle) {
  %number = sub $long %handle, 1
  %exists = icmp ult $long %number, 256
  call void @thread.require(i1 %exists, ptr @thread.unknown)
  %index = select i1 %exists, $long %number, $long 0
  %entry = getelementptr [16 x i8], ptr @thread.table, $long %index
  %found = select i1 %exists, ptr %entry, ptr null
  ret ptr %found
}

define i32 @thread.narrow($long %handle) {
  %short = trunc $long %handle to i16
  %narrow = zext i16 %short to i32
  ret i32 %narrow
}

define $long @thread.widen(i32 %handle) {
  %short = trunc i32 %handle to i16
  %wide = zext i16 %short to $long
  ret $long %wide
}

; Opens a step in which the caller is to fork.
define void @thread.register(ptr %handle, i32 %state) {
  call void @thread.begin(ptr @thread.table)
  %count = call i32 @thread.count()
  %fits = icmp ult i32 %count, 256
  br i1 %fits, label %enter, label %refuse
refuse:
  call void @unsupported.threads()
  ret void
enter:
  %new = add i32 %count, 1
  %entry = call ptr @thread.entry(i32 %new)
  store i32 65536, ptr %entry
  %at_state = getelementptr i32, ptr %entry, i32 1
  store i32 %state, ptr %at_state
  %wide = call $long @thread.widen(i32 %new)
  store $long %wide, ptr %handle
  ret void
}

define i32 @pthread_create(ptr %handle, ptr %attributes, ptr %routine, ptr %argument) {
  %detached = call i32 @thread.attribute(ptr %attributes)
  %state = add i32 %detached, 1
  call void @thread.register(ptr %handle, i32 %state)
  %side = call i32 @thread.fork()
  %is_new = icmp ne i32 %side, 0
  br i1 %is_new, label %run, label %done
run:
  %result = call ptr %routine(ptr %argument)
  call void @pthread_exit(ptr %result)
  unreachable
done:
  call void @thread.end()
  ret i32 0
}

define i32 @thrd_create(ptr %handle, ptr %routine, ptr %argument) {
  call void @thread.register(ptr %handle, i32 1)
  %side = call i32 @thread.fork()
  %is_new = icmp ne i32 %side, 0
  br i1 %is_new, label %run, label %done
run:
  %result = call i32 %routine(ptr %argument)
  call void @thrd_exit(i32 %result)
  unreachable
done:
  call void @thread.end()
  ret i32 0
}

; Opens the thread's last step, and gives the place of its result.
define ptr @thread.retire() {
$keys  call void @key.destroy_values()
  %self = call i32 @thread.self()
$handlers  %is_main = icmp eq i32 %self, 1
$handlers  br i1 %is_main, label %refuse, label %retire
$handlersrefuse:
$handlers  call void @unsupported.leaving()
$handlers  unreachable
$handlersretire:
  %entry = call ptr @thread.entry(i32 %self)
  call void @thread.release(ptr %entry)
  store i32 0, ptr %entry
  %result = getelementptr i8, ptr %entry, i32 8
  ret ptr %result
}

define void @pthread_exit(ptr %result) {
  %place = call ptr @thread.retire()
  store ptr %result, ptr %place
  call void @thread.finish()
  unreachable
}

define void @thrd_exit(i32 %result) {
  %place = call ptr @thread.retire()
  store i32 %result, ptr %place
  call void @thread.finish()
  unreachable
}

; Within a step, makes a thread that can be joined one that cannot. Gives 0 or an error.
define i32 @thread.claim(ptr %entry, i32 %as) {
  %at_state = getelementptr i32, ptr %entry, i32 1
  %state = load i32, ptr %at_state
  switch i32 %state, label %unknown [ i32 1, label %claim  i32 2, label %detached  i32 3, label %joined ]
claim:
  store i32 %as, ptr %at_state
  ret i32 0
detached:
  call void @fault.thread-misuse(ptr @thread.detached)
  ret i32 22
joined:
  call void @fault.thread-misuse(ptr @thread.joined)
  ret i32 3
unknown:
  call void @fault.thread-misuse(ptr @thread.unknown)
  ret i32 3
}

define i32 @thread.collect($long %handle, ptr %result, $size %size) {
  %entry = call ptr @thread.find($long %handle)
  %is_missing = icmp eq ptr %entry, null
  br i1 %is_missing, label %missing, label %found
missing:
  ret i32 3
found:
  %target = call i32 @thread.narrow($long %handle)
  %self = call i32 @thread.self()
  %is_other = icmp ne i32 %target, %self
  call void @thread.require(i1 %is_other, ptr @thread.itself)
  br i1 %is_other, label %wait, label %itself
itself:
  ret i32 35
wait:
  call void @thread.join(ptr %entry, i32 65536, i32 %target)
  %error = call i32 @thread.claim(ptr %entry, i32 3)
  call void @thread.end()
  %is_wanted = icmp ne ptr %result, null
  %succeeded = icmp eq i32 %error, 0
  %hands_over = and i1 %is_wanted, %succeeded
  br i1 %hands_over, label %copy, label %done
copy:
  %place = getelementptr i8, ptr %entry, i32 8
  call void @llvm.memmove(ptr %result, ptr %place, $size %size)
  br label %done
done:
  ret i32 %error
}

define i32 @pthread_join($long %handle, ptr %result) {
  %second = getelementptr ptr, ptr null, i32 1
  %size = ptrtoint ptr %second to $size
  %error = call i32 @thread.collect($long %handle, ptr %result, $size %size)
  ret i32 %error
}

define i32 @pthread_detach($long %handle) {
  %entry = call ptr @thread.find($long %handle)
  %is_missing = icmp eq ptr %entry, null
  br i1 %is_missing, label %missing, label %found
missing:
  ret i32 3
found:
  call void @thread.begin(ptr %entry)
  %error = call i32 @thread.claim(ptr %entry, i32 2)
  call void @thread.end()
  ret i32 %error
}

define $long @pthread_self() {
  %self = call i32 @thread.self()
  %handle = call $long @thread.widen(i32 %self)
  ret $long %handle
}

define i32 @pthread_equal($long %one, $long %other) {
  %same = icmp eq $long %one, %other
  %result = zext i1 %same to i32
  ret i32 %result
}

; The attributes of a thread or a mutex are one number: whether it is detached, or its kind.
define i32 @thread.attribute(ptr %attributes) {
  %is_given = icmp ne ptr %attributes, null
  br i1 %is_given, label %read, label %none
read:
  %value = load i32, ptr %attributes
  ret i32 %value
none:
  ret i32 0
}

define i32 @thread.set_attribute(ptr %attributes, i32 %value, i32 %count) {
  %is_known = icmp ult i32 %value, %count
  br i1 %is_known, label %set, label %refuse
set:
  store i32 %value, ptr %attributes
  ret i32 0
refuse:
  ret i32 22
}

define i32 @pthread_attr_init(ptr %attributes) {
  store i32 0, ptr %attributes
  ret i32 0
}

define i32 @pthread_attr_destroy(ptr %attributes) {
  %value = load i32, ptr %attributes
  ret i32 0
}

define i32 @pthread_attr_setdetachstate(ptr %attributes, i32 %state) {
  %error = call i32 @thread.set_attribute(ptr %attributes, i32 %state, i32 2)
  ret i32 %error
}

define i32 @pthread_attr_getdetachstate(ptr %attributes, ptr %result) {
  %value = load i32, ptr %attributes
  store i32 %value, ptr %result
  ret i32 0
}

; The word is 1 while the routine runs, and 2 after.
define i32 @pthread_once(ptr %once, ptr %routine) {
  call void @thread.wait(ptr %once, i32 1, i32 -1)
  %state = load i32, ptr %once
  %is_first = icmp eq i32 %state, 0
  br i1 %is_first, label %run, label %done
run:
  store i32 1, ptr %once
  call void @thread.end()
  call void %routine()
  call void @thread.begin(ptr %once)
  store i32 2, ptr %once
  br label %done
done:
  call void @thread.end()
  ret i32 0
}

; A key is its place in these tables and one.
@key.count = global i32 0
@key.exists = global [16 x i8] zeroinitializer
@key.destructors = global [16 x ptr] zeroinitializer
@key.values = thread_local global [16 x ptr] zeroinitializer
@key.unknown = "is given a key that has not been created, or has been deleted"

define i32 @pthread_key_create(ptr %key, ptr %destructor) {
  call void @thread.begin(ptr @key.count)
  %count = load i32, ptr @key.count
  %fits = icmp ult i32 %count, 16
  br i1 %fits, label %create, label %refuse
refuse:
  call void @unsupported.keys()
  unreachable
create:
  %new = add i32 %count, 1
  store i32 %new, ptr @key.count
  %exists = getelementptr i8, ptr @key.exists, i32 %count
  store i8 1, ptr %exists
  %place = getelementptr ptr, ptr @key.destructors, i32 %count
  store ptr %destructor, ptr %place
  call void @thread.end()
  store i32 %new, ptr %key
  ret i32 0
}

; -1 unless it exists.
define i32 @key.index(i32 %key) {
  %index = sub i32 %key, 1
  %fits = icmp ult i32 %index, 16
  %safe = select i1 %fits, i32 %index, i32 0
  %place = getelementptr i8, ptr @key.exists, i32 %safe
  %flag = load i8, ptr %place
  %is_set = icmp ne i8 %flag, 0
  %exists = and i1 %fits, %is_set
  call void @thread.require(i1 %exists, ptr @key.unknown)
  %result = select i1 %exists, i32 %index, i32 -1
  ret i32 %result
}

define i32 @pthread_key_delete(i32 %key) {
  %index = call i32 @key.index(i32 %key)
  %exists = icmp sge i32 %index, 0
  br i1 %exists, label %delete, label %refuse
delete:
  %flag = getelementptr i8, ptr @key.exists, i32 %index
  %destructor = getelementptr ptr, ptr @key.destructors, i32 %index
  call void @thread.begin(ptr @key.count)
  store i8 0, ptr %flag
  store ptr null, ptr %destructor
  call void @thread.end()
  ret i32 0
refuse:
  ret i32 22
}

define ptr @pthread_getspecific(i32 %key) {
  %index = call i32 @key.index(i32 %key)
  %exists = icmp sge i32 %index, 0
  br i1 %exists, label %get, label %refuse
get:
  %place = getelementptr ptr, ptr @key.values, i32 %index
  %value = load ptr, ptr %place
  ret ptr %value
refuse:
  ret ptr null
}

define i32 @pthread_setspecific(i32 %key, ptr %value) {
  %index = call i32 @key.index(i32 %key)
  %exists = icmp sge i32 %index, 0
  br i1 %exists, label %set, label %refuse
set:
  %place = getelementptr ptr, ptr @key.values, i32 %index
  store ptr %value, ptr %place
  ret i32 0
refuse:
  ret i32 22
}

; Four times over the keys, since a destructor may set a value again.
define void @key.destroy_values() {
start:
  br label %look
look:
  %turn = phi i32 [ 0, %start ], [ %next, %onward ]
  %index = and i32 %turn, 15
  %place = getelementptr ptr, ptr @key.values, i32 %index
  %value = load ptr, ptr %place
  %is_set = icmp ne ptr %value, null
  br i1 %is_set, label %clear, label %onward
clear:
  store ptr null, ptr %place
  %at_destructor = getelementptr ptr, ptr @key.destructors, i32 %index
  %destructor = load ptr, ptr %at_destructor
  %has_one = icmp ne ptr %destructor, null
  br i1 %has_one, label %destroy, label %onward
destroy:
  call void %destructor(ptr %value)
  br label %onward
onward:
  %next = add i32 %turn, 1
  %goes_on = icmp ult i32 %next, 64
  br i1 %goes_on, label %look, label %done
done:
  ret void
}

; What C11's functions add to those of POSIX.
define i32 @thread.status(i32 %error) {
  switch i32 %error, label %other [ i32 0, label %success  i32 16, label %busy  i32 110, label %late ]
success:
  ret i32 0
busy:
  ret i32 1
late:
  ret i32 4
other:
  ret i32 2
}

define i32 @thread.join_for_int($long %handle, ptr %result) {
  %error = call i32 @thread.collect($long %handle, ptr %result, $size 4)
  ret i32 %error
}

define i32 @mutex.make_as_c11(ptr %mutex, i32 %type) {
  %kind = and i32 %type, 1
  %error = call i32 @mutex.make(ptr %mutex, i32 %kind)
  ret i32 %error
}
