; SIMD goto and join, as CM's front end writes them.
// answer: skl

; if (v > 0) { if (v & 1) { store v; v *= 3; } v += 100; } else v = -v. Some threads skip a branch.
// launch: nested global=6 local=6 int[192] int[96]:random(-9,9) @64=int[16]:-1 @128=int[16]:2 @192=int[16]:3
kernel @nested(buffer_t %out, buffer_t %in) {
entry:
  %ids = call v3i32 @genx.local.id()
  %id = extractelement v3i32 %ids, i32 0
  %at = shl i32 %id, 2
  %v = call v16i32 @genx.oword.ld(i32 0, i32 %in, i32 %at)
  %positive = icmp sgt v16i32 %v, zeroinitializer
  %outer = call { v32i1, v16i1, i1 } @genx.simdcf.goto(v32i1 splat(1), v16i1 zeroinitializer, v16i1 %positive)
  %em.1 = extractvalue { v32i1, v16i1, i1 } %outer, 0
  %rm.else = extractvalue { v32i1, v16i1, i1 } %outer, 1
  %none.1 = extractvalue { v32i1, v16i1, i1 } %outer, 2
  br i1 %none.1, label %else, label %then

then:
  %bit = and v16i32 %v, splat(v16i32 1)
  %odd = icmp ne v16i32 %bit, zeroinitializer
  %inner = call { v32i1, v16i1, i1 } @genx.simdcf.goto(v32i1 %em.1, v16i1 zeroinitializer, v16i1 %odd)
  %em.2 = extractvalue { v32i1, v16i1, i1 } %inner, 0
  %rm.even = extractvalue { v32i1, v16i1, i1 } %inner, 1
  %none.2 = extractvalue { v32i1, v16i1, i1 } %inner, 2
  br i1 %none.2, label %inner.end, label %if.odd

if.odd:
  %on.2 = shufflevector v32i1 %em.2, v32i1 undef, v16i32 ramp(0,1)
  %tripled = mul v16i32 %v, splat(v16i32 3)
  %v.2 = select v16i1 %on.2, v16i32 %tripled, v16i32 %v
  %bytes = shl i32 %id, 6
  call void @genx.scatter.scaled(v16i1 %on.2, i32 2, i16 0, i32 %out, i32 %bytes, v16i32 ramp(384,4), v16i32 %v)
  br label %inner.end

inner.end:
  %v.3 = phi v16i32 [ %v, %then ], [ %v.2, %if.odd ]
  %inner.join = call { v32i1, i1 } @genx.simdcf.join(v32i1 %em.2, v16i1 %rm.even)
  %em.3 = extractvalue { v32i1, i1 } %inner.join, 0
  %on.3 = shufflevector v32i1 %em.3, v32i1 undef, v16i32 ramp(0,1)
  %raised = add v16i32 %v.3, splat(v16i32 100)
  %v.4 = select v16i1 %on.3, v16i32 %raised, v16i32 %v.3
  %skip = call { v32i1, v16i1, i1 } @genx.simdcf.goto(v32i1 %em.3, v16i1 zeroinitializer, v16i1 zeroinitializer)
  %em.4 = extractvalue { v32i1, v16i1, i1 } %skip, 0
  %rm.4 = extractvalue { v32i1, v16i1, i1 } %skip, 1
  br label %else

else:
  %em.5 = phi v32i1 [ %em.1, %entry ], [ %em.4, %inner.end ]
  %rm.end = phi v16i1 [ zeroinitializer, %entry ], [ %rm.4, %inner.end ]
  %v.5 = phi v16i32 [ %v, %entry ], [ %v.4, %inner.end ]
  %else.join = call { v32i1, i1 } @genx.simdcf.join(v32i1 %em.5, v16i1 %rm.else)
  %em.6 = extractvalue { v32i1, i1 } %else.join, 0
  %none.6 = extractvalue { v32i1, i1 } %else.join, 1
  br i1 %none.6, label %end, label %negate

negate:
  %on.6 = shufflevector v32i1 %em.6, v32i1 undef, v16i32 ramp(0,1)
  %negated = sub v16i32 zeroinitializer, %v.5
  %v.6 = select v16i1 %on.6, v16i32 %negated, v16i32 %v.5
  br label %end

end:
  %r = phi v16i32 [ %v.5, %else ], [ %v.6, %negate ]
  %end.join = call { v32i1, i1 } @genx.simdcf.join(v32i1 %em.6, v16i1 %rm.end)
  call void @genx.oword.st(i32 %out, i32 %at, v16i32 %r)
  ret void
}

; do { if (v == 1) break; v = v & 1 ? 3 v + 1 : v / 2; } while (++n < 20), on 32 lanes. The rounds
; are counted by a scalar, which no mask guards.
// launch: collatz global=4 local=4 short[160] short[128]:ramp(1,1) @64=short[32]:1 @128=short[32]:2,4,8
kernel @collatz(buffer_t %out, buffer_t %in) {
entry:
  %ids = call v3i32 @genx.local.id()
  %id = extractelement v3i32 %ids, i32 0
  %at = shl i32 %id, 2
  %start = call v32i16 @genx.oword.ld(i32 0, i32 %in, i32 %at)
  br label %head

head:
  %em = phi v32i1 [ %em.next, %body ], [ splat(v32i1 1), %entry ]
  %rm = phi v32i1 [ %rm.next, %body ], [ zeroinitializer, %entry ]
  %v = phi v32i16 [ %v.next, %body ], [ %start, %entry ]
  %n = phi v32i16 [ %n.next, %body ], [ zeroinitializer, %entry ]
  %round = phi i16 [ %round.next, %body ], [ 0, %entry ]
  %goes.on = icmp ne v32i16 %v, splat(v32i16 1)
  %break = call { v32i1, v32i1, i1 } @genx.simdcf.goto(v32i1 %em, v32i1 %rm, v32i1 %goes.on)
  %em.body = extractvalue { v32i1, v32i1, i1 } %break, 0
  %rm.body = extractvalue { v32i1, v32i1, i1 } %break, 1
  %all.out = extractvalue { v32i1, v32i1, i1 } %break, 2
  br i1 %all.out, label %done, label %body

body:
  %odd = trunc v32i16 %v to v32i1
  %tripled = mul v32i16 %v, splat(v32i16 3)
  %up = add v32i16 %tripled, splat(v32i16 1)
  %down = lshr v32i16 %v, splat(v32i16 1)
  %v.new = select v32i1 %odd, v32i16 %up, v32i16 %down
  %n.new = add v32i16 %n, splat(v32i16 1)
  %v.next = select v32i1 %em.body, v32i16 %v.new, v32i16 %v
  %n.next = call v32i16 @genx.wrregioni(v32i16 %n, v32i16 %n.new, i32 0, i32 32, i32 1, i16 0, i32 undef, v32i1 %em.body)
  %round.next = add i16 %round, 1
  %below = icmp slt v32i16 %n.next, splat(v32i16 20)
  %while = call { v32i1, v32i1, i1 } @genx.simdcf.goto(v32i1 %em.body, v32i1 %rm.body, v32i1 %below)
  %em.next = extractvalue { v32i1, v32i1, i1 } %while, 0
  %rm.next = extractvalue { v32i1, v32i1, i1 } %while, 1
  %all.done = extractvalue { v32i1, v32i1, i1 } %while, 2
  br i1 %all.done, label %done, label %head

done:
  %em.done = phi v32i1 [ %em.body, %head ], [ %em.next, %body ]
  %rm.done = phi v32i1 [ %rm.body, %head ], [ %rm.next, %body ]
  %steps = phi v32i16 [ %n, %head ], [ %n.next, %body ]
  %rounds = phi i16 [ %round, %head ], [ %round.next, %body ]
  %joined = call { v32i1, i1 } @genx.simdcf.join(v32i1 %em.done, v32i1 %rm.done)
  call void @genx.oword.st(i32 %out, i32 %at, v32i16 %steps)
  %shown = insertelement v8i16 zeroinitializer, i16 %rounds, i32 0
  %place = add i32 %id, 16
  call void @genx.oword.st(i32 %out, i32 %place, v8i16 %shown)
  ret void
}
