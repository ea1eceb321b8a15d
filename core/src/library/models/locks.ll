; Mutexes, condition variables, read-write locks, semaphores and barriers. The word that a thread waits on comes first in
; each, and all bytes zero is the state that the usual initialiser gives.

@lock.unusable = "is given something that has been destroyed, or was never initialised"
@lock.unheld = "is given a lock that this thread does not hold"
@lock.in_use = "is given something that a thread holds or waits for"
@lock.own = "is given a lock that this thread holds already"

; A mutex has its owner, how often that has locked it, and where glibc has it, its kind: 1 is recursive, 2 checks for
; errors, and -1 is destroyed.
define ptr @mutex.at_kind(ptr %mutex) {
  %after = getelementptr i8, ptr %mutex, i32 8
  %place = getelementptr ptr, ptr %after, i32 1
  ret ptr %place
}

define i32 @mutex.kind(ptr %mutex) {
  %place = call ptr @mutex.at_kind(ptr %mutex)
  %kind = load i32, ptr %place
  %is_usable = icmp ule i32 %kind, 3
  call void @thread.require(i1 %is_usable, ptr @lock.unusable)
  ret i32 %kind
}

define i32 @mutex.make(ptr %mutex, i32 %kind) {
  %count = getelementptr i32, ptr %mutex, i32 1
  %place = call ptr @mutex.at_kind(ptr %mutex)
  call void @thread.begin(ptr %mutex)
  store i32 0, ptr %mutex
  store i32 0, ptr %count
  store i32 %kind, ptr %place
  call void @thread.end()
  ret i32 0
}

define i32 @pthread_mutex_init(ptr %mutex, ptr %attributes) {
  %kind = call i32 @thread.attribute(ptr %attributes)
  %error = call i32 @mutex.make(ptr %mutex, i32 %kind)
  ret i32 %error
}

define i32 @pthread_mutexattr_settype(ptr %attributes, i32 %kind) {
  %error = call i32 @thread.set_attribute(ptr %attributes, i32 %kind, i32 4)
  ret i32 %error
}

; Within a step, marks an object whose first word says whether it is in use.
define i32 @lock.destroy(ptr %object, ptr %mark) {
  %users = load i32, ptr %object
  %is_free = icmp eq i32 %users, 0
  call void @thread.require(i1 %is_free, ptr @lock.in_use)
  br i1 %is_free, label %destroy, label %done
destroy:
  store i32 -1, ptr %mark
  br label %done
done:
  call void @thread.end()
  %error = select i1 %is_free, i32 0, i32 16
  ret i32 %error
}

define i32 @pthread_mutex_destroy(ptr %mutex) {
  call void @thread.begin(ptr %mutex)
  %kind = call i32 @mutex.kind(ptr %mutex)
  %place = call ptr @mutex.at_kind(ptr %mutex)
  %error = call i32 @lock.destroy(ptr %mutex, ptr %place)
  ret i32 %error
}

; Within a step, takes it if that can be done, and says so.
define i1 @mutex.take(ptr %mutex, i32 %kind) {
  %self = call i32 @thread.self()
  %owner = load i32, ptr %mutex
  %at_count = getelementptr i32, ptr %mutex, i32 1
  %is_free = icmp eq i32 %owner, 0
  br i1 %is_free, label %first, label %held
first:
  store i32 %self, ptr %mutex
  store i32 1, ptr %at_count
  br label %taken
held:
  %is_own = icmp eq i32 %owner, %self
  %is_recursive = icmp eq i32 %kind, 1
  %nests = and i1 %is_own, %is_recursive
  br i1 %nests, label %again, label %refused
again:
  %count = load i32, ptr %at_count
  %more = add i32 %count, 1
  store i32 %more, ptr %at_count
  br label %taken
taken:
  call void @thread.hold(ptr %mutex, i1 false)
  ret i1 true
refused:
  ret i1 false
}

define i32 @pthread_mutex_lock(ptr %mutex) {
  %self = call i32 @thread.self()
  call void @thread.lock(ptr %mutex, i32 -1, i32 %self)
  %kind = call i32 @mutex.kind(ptr %mutex)
  %is_taken = call i1 @mutex.take(ptr %mutex, i32 %kind)
  call void @thread.end()
  br i1 %is_taken, label %done, label %own
own:
  %tells = icmp eq i32 %kind, 2
  br i1 %tells, label %refuse, label %hang
refuse:
  ret i32 35
hang:
$hangs_unseen  call void @unsupported.relock()
  call void @thread.lock(ptr %mutex, i32 -1, i32 0)
  %is_retaken = call i1 @mutex.take(ptr %mutex, i32 %kind)
  call void @thread.end()
  br label %done
done:
  ret i32 0
}

define i32 @pthread_mutex_trylock(ptr %mutex) {
  call void @thread.begin(ptr %mutex)
  %kind = call i32 @mutex.kind(ptr %mutex)
  %is_taken = call i1 @mutex.take(ptr %mutex, i32 %kind)
  call void @thread.end()
  %error = select i1 %is_taken, i32 0, i32 16
  ret i32 %error
}

; The time may be over at any moment, so this fails whenever another holds the mutex.
define i32 @pthread_mutex_timedlock(ptr %mutex, ptr %time) {
  %busy = call i32 @pthread_mutex_trylock(ptr %mutex)
  %is_taken = icmp eq i32 %busy, 0
  %error = select i1 %is_taken, i32 0, i32 110
  ret i32 %error
}

define i32 @pthread_mutex_unlock(ptr %mutex) {
  %self = call i32 @thread.self()
  %at_count = getelementptr i32, ptr %mutex, i32 1
  call void @thread.release(ptr %mutex)
  %kind = call i32 @mutex.kind(ptr %mutex)
  %owner = load i32, ptr %mutex
  %is_own = icmp eq i32 %owner, %self
  br i1 %is_own, label %own, label %other
own:
  %count = load i32, ptr %at_count
  %fewer = sub i32 %count, 1
  store i32 %fewer, ptr %at_count
  %is_last = icmp eq i32 %fewer, 0
  %next = select i1 %is_last, i32 0, i32 %self
  store i32 %next, ptr %mutex
  call void @thread.drop(ptr %mutex)
  br label %done
other:
  switch i32 %kind, label %misuse [ i32 1, label %done  i32 2, label %done ]
misuse:
  call void @fault.thread-misuse(ptr @lock.unheld)
  call void @unsupported.unlock()
  br label %done
done:
  %error = select i1 %is_own, i32 0, i32 1
  call void @thread.end()
  ret i32 %error
}

declare void @unsupported.unlock()

; A condition variable, like a read-write lock, has -1 in its second word once it is destroyed.
define void @lock.require_usable(ptr %object) {
  %at_mark = getelementptr i32, ptr %object, i32 1
  %mark = load i32, ptr %at_mark
  %is_usable = icmp eq i32 %mark, 0
  call void @thread.require(i1 %is_usable, ptr @lock.unusable)
  ret void
}

define i32 @pthread_cond_init(ptr %condition) {
  %mark = getelementptr i32, ptr %condition, i32 1
  call void @thread.begin(ptr %condition)
  store i32 0, ptr %condition
  store i32 0, ptr %mark
  call void @thread.end()
  ret i32 0
}

define i32 @pthread_cond_destroy(ptr %condition) {
  %mark = getelementptr i32, ptr %condition, i32 1
  call void @thread.begin(ptr %condition)
  call void @lock.require_usable(ptr %condition)
  %error = call i32 @lock.destroy(ptr %condition, ptr %mark)
  ret i32 %error
}

; Its first word is the set of threads that wait. Gives the caller's bit, or 0 if it does not hold the mutex.
define i32 @condition.enter(ptr %condition, ptr %mutex) {
  %place = call i32 @thread.place()
  %bit = shl i32 1, %place
  call void @thread.doze(ptr %condition)
  call void @lock.require_usable(ptr %condition)
  %waiters = load i32, ptr %condition
  %more = or i32 %waiters, %bit
  store i32 %more, ptr %condition
  call void @thread.end()
  %error = call i32 @pthread_mutex_unlock(ptr %mutex)
  %is_unheld = icmp ne i32 %error, 0
  br i1 %is_unheld, label %refuse, label %done
refuse:
  call void @thread.begin(ptr %condition)
  call void @condition.leave(ptr %condition, i32 %bit, i1 true)
  ret i32 0
done:
  ret i32 %bit
}

; Ends a step. A thread that has been signalled must not touch the variable, which may be gone.
define void @condition.leave(ptr %condition, i32 %bit, i1 %is_listed) {
  br i1 %is_listed, label %leave, label %done
leave:
  %waiters = load i32, ptr %condition
  %fewer = xor i32 %waiters, %bit
  store i32 %fewer, ptr %condition
  br label %done
done:
  call void @thread.end()
  ret void
}

define i32 @pthread_cond_wait(ptr %condition, ptr %mutex) {
  %bit = call i32 @condition.enter(ptr %condition, ptr %mutex)
  %waits = icmp ne i32 %bit, 0
  br i1 %waits, label %sleep, label %refuse
refuse:
  ret i32 1
sleep:
  %is_listed = call i1 @thread.sleep(ptr %condition, i32 %bit, i32 0)
  call void @condition.leave(ptr %condition, i32 %bit, i1 %is_listed)
  %error = call i32 @pthread_mutex_lock(ptr %mutex)
  ret i32 %error
}

declare i1 @thread.nap(ptr, i32, i32)
declare i1 @timeout-input()

define i32 @pthread_cond_timedwait(ptr %condition, ptr %mutex, ptr %time) {
  %bit = call i32 @condition.enter(ptr %condition, ptr %mutex)
  %waits = icmp ne i32 %bit, 0
  br i1 %waits, label %sleep, label %refuse
refuse:
  ret i32 1
sleep:
  %is_listed = call i1 @thread.nap(ptr %condition, i32 %bit, i32 0)
  call void @condition.leave(ptr %condition, i32 %bit, i1 %is_listed)
  %error = call i32 @pthread_mutex_lock(ptr %mutex)
  br i1 %is_listed, label %unsignalled, label %done
unsignalled:
  %is_early = call i1 @timeout-input()
  call void (...) @input.typed(i8 108, i1 %is_early, ptr @condition.early)
  %result = select i1 %is_early, i32 0, i32 110
  ret i32 %result
done:
  ret i32 0
}

@condition.early = "a timed wait ends early with no signal"

declare i5 @waiter-input()
@condition.chosen = "the thread that is signalled"

; The thread with the number that is input, if it waits, and else the first.
define i32 @pthread_cond_signal(ptr %condition) {
start:
  call void @thread.begin(ptr %condition)
  call void @lock.require_usable(ptr %condition)
  %waiters = load i32, ptr %condition
  %below = sub i32 %waiters, 1
  %others = and i32 %waiters, %below
  %has_choice = icmp ne i32 %others, 0
  br i1 %has_choice, label %choose, label %done
choose:
  %number = call i5 @waiter-input()
  call void (...) @input.typed(i8 108, i5 %number, ptr @condition.chosen)
  %place = zext i5 %number to i32
  %bit = shl i32 1, %place
  %chosen = and i32 %waiters, %bit
  %waits = icmp ne i32 %chosen, 0
  %rest = xor i32 %waiters, %chosen
  %left = select i1 %waits, i32 %rest, i32 %others
  br label %done
done:
  %remaining = phi i32 [ 0, %start ], [ %left, %choose ]
  store i32 %remaining, ptr %condition
  call void @thread.end()
  ret i32 0
}

define i32 @pthread_cond_broadcast(ptr %condition) {
  call void @thread.begin(ptr %condition)
  call void @lock.require_usable(ptr %condition)
  store i32 0, ptr %condition
  call void @thread.end()
  ret i32 0
}

; A read-write lock has the writer in the low half of its first word, and the number of readers in the high half. From its
; ninth byte on, four bits for each thread say how often that holds it for reading.
define i32 @pthread_rwlock_init(ptr %lock) {
  %readers = getelementptr i8, ptr %lock, i32 8
  %mark = getelementptr i32, ptr %lock, i32 1
  call void @thread.begin(ptr %lock)
  store i32 0, ptr %lock
  store i32 0, ptr %mark
  store i128 0, ptr %readers, align 4
  call void @thread.end()
  ret i32 0
}

; How often the caller held it for reading before the change.
define i4 @rwlock.count(ptr %lock, i128 %change) {
  %place = call i32 @thread.place()
  %distance = mul i32 %place, 4
  %shift = zext i32 %distance to i128
  %at_readers = getelementptr i8, ptr %lock, i32 8
  %readers = load i128, ptr %at_readers, align 4
  %step = shl i128 %change, %shift
  %changed = add i128 %readers, %step
  store i128 %changed, ptr %at_readers, align 4
  %own = lshr i128 %readers, %shift
  %count = trunc i128 %own to i4
  ret i4 %count
}

; Ends a step. It is free if the bits of the mask are clear.
define i32 @rwlock.take(ptr %lock, i32 %mask, i32 %refusal) {
  call void @lock.require_usable(ptr %lock)
  %word = load i32, ptr %lock
  %obstacles = and i32 %word, %mask
  %is_free = icmp eq i32 %obstacles, 0
  %reads = icmp ne i32 %mask, -1
  br i1 %is_free, label %take, label %done
take:
  call void @thread.hold(ptr %lock, i1 %reads)
  br i1 %reads, label %read, label %write
read:
  %more = add i32 %word, 65536
  store i32 %more, ptr %lock
  %count = call i4 @rwlock.count(ptr %lock, i128 1)
  %is_full = icmp eq i4 %count, -1
  br i1 %is_full, label %refuse, label %done
refuse:
  call void @unsupported.readers()
  unreachable
write:
  %self = call i32 @thread.self()
  store i32 %self, ptr %lock
  br label %done
done:
  call void @thread.end()
  %error = select i1 %is_free, i32 0, i32 %refusal
  ret i32 %error
}

declare void @unsupported.readers()

define i32 @rwlock.lock(ptr %lock, i32 %mask) {
  %self = call i32 @thread.self()
  call void @thread.lock(ptr %lock, i32 %mask, i32 %self)
  %error = call i32 @rwlock.take(ptr %lock, i32 %mask, i32 35)
  %is_taken = icmp eq i32 %error, 0
  call void @thread.require(i1 %is_taken, ptr @lock.own)
  ret i32 %error
}

define i32 @pthread_rwlock_rdlock(ptr %lock) {
  %error = call i32 @rwlock.lock(ptr %lock, i32 65535)
  ret i32 %error
}

define i32 @pthread_rwlock_wrlock(ptr %lock) {
  %error = call i32 @rwlock.lock(ptr %lock, i32 -1)
  ret i32 %error
}

define i32 @pthread_rwlock_tryrdlock(ptr %lock) {
  call void @thread.begin(ptr %lock)
  %error = call i32 @rwlock.take(ptr %lock, i32 65535, i32 16)
  ret i32 %error
}

define i32 @pthread_rwlock_trywrlock(ptr %lock) {
  call void @thread.begin(ptr %lock)
  %error = call i32 @rwlock.take(ptr %lock, i32 -1, i32 16)
  ret i32 %error
}

define i32 @pthread_rwlock_unlock(ptr %lock) {
  %self = call i32 @thread.self()
  call void @thread.release(ptr %lock)
  call void @lock.require_usable(ptr %lock)
  %word = load i32, ptr %lock
  %writes = icmp eq i32 %word, %self
  br i1 %writes, label %writer, label %reader
writer:
  store i32 0, ptr %lock
  br label %done
reader:
  %count = call i4 @rwlock.count(ptr %lock, i128 -1)
  %fewer = sub i32 %word, 65536
  store i32 %fewer, ptr %lock
  %reads = icmp ne i4 %count, 0
  br i1 %reads, label %done, label %misuse
misuse:
  call void @fault.thread-misuse(ptr @lock.unheld)
  call void @unsupported.unlock()
  unreachable
done:
  call void @thread.drop(ptr %lock)
  call void @thread.end()
  ret i32 0
}

; A semaphore has whether it is at zero, its value, and 1 while it can be used.
define void @semaphore.set(ptr %semaphore, i32 %value) {
  %is_zero = icmp eq i32 %value, 0
  %word = zext i1 %is_zero to i32
  store i32 %word, ptr %semaphore
  %at_value = getelementptr i32, ptr %semaphore, i32 1
  store i32 %value, ptr %at_value
  ret void
}

define i32 @semaphore.value(ptr %semaphore) {
  %at_mark = getelementptr i32, ptr %semaphore, i32 2
  %mark = load i32, ptr %at_mark
  %is_usable = icmp eq i32 %mark, 1
  call void @thread.require(i1 %is_usable, ptr @lock.unusable)
  %at_value = getelementptr i32, ptr %semaphore, i32 1
  %value = load i32, ptr %at_value
  ret i32 %value
}

define i32 @semaphore.fail(i32 %code) {
$errno  store i32 %code, ptr @errno
  ret i32 -1
}

define i32 @sem_init(ptr %semaphore, i32 %is_shared, i32 %value) {
  %fits = icmp sge i32 %value, 0
  br i1 %fits, label %make, label %refuse
refuse:
  %failure = call i32 @semaphore.fail(i32 22)
  ret i32 %failure
make:
  %mark = getelementptr i32, ptr %semaphore, i32 2
  call void @thread.begin(ptr %semaphore)
  call void @semaphore.set(ptr %semaphore, i32 %value)
  store i32 1, ptr %mark
  call void @thread.end()
  ret i32 0
}

; Whoever waits is let go, and finds it destroyed.
define i32 @sem_destroy(ptr %semaphore) {
  %mark = getelementptr i32, ptr %semaphore, i32 2
  call void @thread.begin(ptr %semaphore)
  %value = call i32 @semaphore.value(ptr %semaphore)
  store i32 0, ptr %semaphore
  store i32 0, ptr %mark
  call void @thread.end()
  ret i32 0
}

; Ends a step, which changes the value unless that is at the limit.
define i32 @semaphore.change(ptr %semaphore, i32 %change, i32 %limit, i32 %code) {
  %value = call i32 @semaphore.value(ptr %semaphore)
  %is_stuck = icmp eq i32 %value, %limit
  br i1 %is_stuck, label %refuse, label %step
refuse:
  call void @thread.end()
  %failure = call i32 @semaphore.fail(i32 %code)
  ret i32 %failure
step:
  %new = add i32 %value, %change
  call void @semaphore.set(ptr %semaphore, i32 %new)
  call void @thread.end()
  ret i32 0
}

define i32 @sem_wait(ptr %semaphore) {
  call void @thread.wait(ptr %semaphore, i32 1, i32 0)
  %result = call i32 @semaphore.change(ptr %semaphore, i32 -1, i32 0, i32 22)
  ret i32 %result
}

define i32 @sem_trywait(ptr %semaphore) {
  call void @thread.begin(ptr %semaphore)
  %result = call i32 @semaphore.change(ptr %semaphore, i32 -1, i32 0, i32 11)
  ret i32 %result
}

define i32 @sem_timedwait(ptr %semaphore, ptr %time) {
  call void @thread.begin(ptr %semaphore)
  %result = call i32 @semaphore.change(ptr %semaphore, i32 -1, i32 0, i32 110)
  ret i32 %result
}

define i32 @sem_post(ptr %semaphore) {
  call void @thread.begin(ptr %semaphore)
  %result = call i32 @semaphore.change(ptr %semaphore, i32 1, i32 2147483647, i32 75)
  ret i32 %result
}

define i32 @sem_getvalue(ptr %semaphore, ptr %result) {
  call void @thread.begin(ptr %semaphore)
  %value = call i32 @semaphore.value(ptr %semaphore)
  call void @thread.end()
  store i32 %value, ptr %result
  ret i32 0
}

; A barrier has the set of threads that wait, and how many must come, which is not positive unless it can be used.
define i32 @pthread_barrier_init(ptr %barrier, ptr %attributes, i32 %count) {
  %is_positive = icmp sgt i32 %count, 0
  br i1 %is_positive, label %make, label %refuse
refuse:
  ret i32 22
make:
  %at_count = getelementptr i32, ptr %barrier, i32 1
  call void @thread.begin(ptr %barrier)
  store i32 0, ptr %barrier
  store i32 %count, ptr %at_count
  call void @thread.end()
  ret i32 0
}

define i32 @barrier.count(ptr %barrier) {
  %at_count = getelementptr i32, ptr %barrier, i32 1
  %count = load i32, ptr %at_count
  %is_usable = icmp sgt i32 %count, 0
  call void @thread.require(i1 %is_usable, ptr @lock.unusable)
  ret i32 %count
}

define i32 @pthread_barrier_destroy(ptr %barrier) {
  %mark = getelementptr i32, ptr %barrier, i32 1
  call void @thread.begin(ptr %barrier)
  %count = call i32 @barrier.count(ptr %barrier)
  %error = call i32 @lock.destroy(ptr %barrier, ptr %mark)
  ret i32 %error
}

declare i32 @llvm.ctpop.i32(i32)

define i32 @pthread_barrier_wait(ptr %barrier) {
  %place = call i32 @thread.place()
  %bit = shl i32 1, %place
  call void @thread.begin(ptr %barrier)
  %count = call i32 @barrier.count(ptr %barrier)
  %waiters = load i32, ptr %barrier
  %all = or i32 %waiters, %bit
  %arrived = call i32 @llvm.ctpop.i32(i32 %all)
  %is_last = icmp sge i32 %arrived, %count
  %left = select i1 %is_last, i32 0, i32 %all
  store i32 %left, ptr %barrier
  call void @thread.end()
  br i1 %is_last, label %last, label %wait
last:
  ret i32 -1
wait:
  call void @thread.wait(ptr %barrier, i32 %bit, i32 0)
  call void @thread.end()
  ret i32 0
}

; A spin lock is one word with its owner.
define i32 @pthread_spin_init(ptr %lock) {
  call void @thread.begin(ptr %lock)
  store i32 0, ptr %lock
  call void @thread.end()
  ret i32 0
}

define i32 @pthread_spin_destroy(ptr %lock) {
  call void @thread.begin(ptr %lock)
  %owner = load i32, ptr %lock
  %is_free = icmp eq i32 %owner, 0
  call void @thread.require(i1 %is_free, ptr @lock.in_use)
  call void @thread.end()
  ret i32 0
}

; Ends a step.
define i32 @spin.take(ptr %lock) {
  %owner = load i32, ptr %lock
  %is_free = icmp eq i32 %owner, 0
  br i1 %is_free, label %take, label %done
take:
  %self = call i32 @thread.self()
  store i32 %self, ptr %lock
  call void @thread.hold(ptr %lock, i1 false)
  br label %done
done:
  call void @thread.end()
  %error = select i1 %is_free, i32 0, i32 16
  ret i32 %error
}

define i32 @pthread_spin_lock(ptr %lock) {
  call void @thread.lock(ptr %lock, i32 -1, i32 0)
  %error = call i32 @spin.take(ptr %lock)
  ret i32 %error
}

define i32 @pthread_spin_trylock(ptr %lock) {
  call void @thread.begin(ptr %lock)
  %error = call i32 @spin.take(ptr %lock)
  ret i32 %error
}

define i32 @pthread_spin_unlock(ptr %lock) {
  %self = call i32 @thread.self()
  call void @thread.release(ptr %lock)
  %owner = load i32, ptr %lock
  %is_own = icmp eq i32 %owner, %self
  br i1 %is_own, label %done, label %misuse
misuse:
  call void @fault.thread-misuse(ptr @lock.unheld)
  call void @unsupported.unlock()
  unreachable
done:
  store i32 0, ptr %lock
  call void @thread.drop(ptr %lock)
  call void @thread.end()
  ret i32 0
}
