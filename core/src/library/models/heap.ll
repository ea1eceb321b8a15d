; Allocation, in C and in Rust.

define ptr @malloc($size %size) {
  %block = call ptr @heap.allocate($size %size, $size 16)
$errno  call void @errno.unless(ptr %block)
  ret ptr %block
}

define void @free(ptr %block) {
  call void @heap.free(ptr %block)
  ret void
}

define ptr @calloc($size %count, $size %each) {
  %product = call { $size, i1 } @llvm.umul.with.overflow($size %count, $size %each)
  %overflows = extractvalue { $size, i1 } %product, 1
  br i1 %overflows, label %refuse, label %allocate
refuse:
  %none = call ptr @malloc($size -1)
  ret ptr %none
allocate:
  %size = mul $size %count, %each
  %block = call ptr @heap.allocate($size %size, $size 16)
$errno  call void @errno.unless(ptr %block)
  call void @heap.clear(ptr %block, $size %size)
  ret ptr %block
}

; For a size of 0, glibc frees the block and gives null, and musl gives a block.
define ptr @realloc(ptr %old, $size %size) {
  %exists = icmp ne ptr %old, null
  %empty = icmp eq $size %size, 0
  %frees = and i1 %exists, %empty
  br i1 %frees, label %choose, label %allocate
choose:
  %choice = call $int @libc.either($int 1, $int 0)
  %is_glibc = trunc $int %choice to i1
  br i1 %is_glibc, label %release, label %allocate
release:
  call void @heap.free(ptr %old)
  ret ptr null
allocate:
  %new = call ptr @heap.allocate($size %size, $size 16, ptr %old)
$errno  call void @errno.unless(ptr %new)
  br i1 %exists, label %move, label %done
move:
  call void @heap.move(ptr %new, ptr %old, $size %size)
  br label %done
done:
  ret ptr %new
}

define ptr @aligned_alloc($size %alignment, $size %size) {
  switch $size %alignment, label %other [
    $size 1, label %usual  $size 2, label %usual  $size 4, label %usual  $size 8, label %usual  $size 16, label %usual
    $size 32, label %to32  $size 64, label %to64  $size 128, label %to128  $size 256, label %to256
    $size 512, label %to512  $size 1024, label %to1024  $size 2048, label %to2048  $size 4096, label %to4096
  ]
other:
  call void @unsupported.alignment()
  ret ptr null
usual:
  %block16 = call ptr @heap.allocate($size %size, $size 16)
  br label %done
to32:
  %block32 = call ptr @heap.allocate($size %size, $size 32)
  br label %done
to64:
  %block64 = call ptr @heap.allocate($size %size, $size 64)
  br label %done
to128:
  %block128 = call ptr @heap.allocate($size %size, $size 128)
  br label %done
to256:
  %block256 = call ptr @heap.allocate($size %size, $size 256)
  br label %done
to512:
  %block512 = call ptr @heap.allocate($size %size, $size 512)
  br label %done
to1024:
  %block1024 = call ptr @heap.allocate($size %size, $size 1024)
  br label %done
to2048:
  %block2048 = call ptr @heap.allocate($size %size, $size 2048)
  br label %done
to4096:
  %block4096 = call ptr @heap.allocate($size %size, $size 4096)
  br label %done
done:
  %block = phi ptr [ %block16, %usual ], [ %block32, %to32 ], [ %block64, %to64 ], [ %block128, %to128 ],
    [ %block256, %to256 ], [ %block512, %to512 ], [ %block1024, %to1024 ], [ %block2048, %to2048 ], [ %block4096, %to4096 ]
$errno  call void @errno.unless(ptr %block)
  ret ptr %block
}

define $int @posix_memalign(ptr %result, $size %alignment, $size %size) {
  %second = getelementptr ptr, ptr null, i32 1
  %word = ptrtoint ptr %second to $size
  %small = icmp ult $size %alignment, %word
  br i1 %small, label %invalid, label %allocate
invalid:
  ret $int 22
allocate:
  %block = call ptr @aligned_alloc($size %alignment, $size %size)
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %full, label %done
full:
  ret $int 12
done:
  store ptr %block, ptr %result
  ret $int 0
}

define ptr @__rust_alloc($size %size, $size %alignment) {
  %block = call ptr @aligned_alloc($size %alignment, $size %size)
  ret ptr %block
}

define ptr @__rust_alloc_zeroed($size %size, $size %alignment) {
  %block = call ptr @aligned_alloc($size %alignment, $size %size)
  call void @heap.clear(ptr %block, $size %size)
  ret ptr %block
}

define ptr @__rust_realloc(ptr %old, $size %old_size, $size %alignment, $size %size) {
  %new = call ptr @aligned_alloc($size %alignment, $size %size)
  call void @heap.move(ptr %new, ptr %old, $size %size)
  ret ptr %new
}

define void @heap.clear(ptr %block, $size %size) {
  %failed = icmp eq ptr %block, null
  br i1 %failed, label %done, label %clear
clear:
  call void @llvm.memset(ptr %block, i8 0, $size %size)
  br label %done
done:
  ret void
}

; If there is no new block, the old one stays as it is.
define void @heap.move(ptr %new, ptr %old, $size %size) {
  %old_size = call $size @heap.size(ptr %old)
  %failed = icmp eq ptr %new, null
  br i1 %failed, label %done, label %move
move:
  %shrinks = icmp ult $size %size, %old_size
  %kept = select i1 %shrinks, $size %size, $size %old_size
  call void @llvm.memmove(ptr %new, ptr %old, $size %kept)
  call void @heap.free(ptr %old)
  br label %done
done:
  ret void
}

; ENOMEM, unless there is a block.
define void @errno.unless(ptr %block) {
  %failed = icmp eq ptr %block, null
  call void @errno.set(i1 %failed, $int 12)
  ret void
}
