; Two bits are enough to see every gate.
declare void @assert(i1)

define void @add(i2 %a, i2 %b) {
  %sum = add i2 %a, %b
  %ok = icmp uge i2 %sum, %a
  call void @assert(i1 %ok)
  ret void
}
