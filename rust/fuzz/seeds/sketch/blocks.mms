theorem one
  "A description."
let B = F(A)
let C depend on k
given N e. RR, A. x e. A F(x) <= 12
given |- k e. A -> C e. RR
show E. y e. RR y > sum_ k e. A C using ltle

let half(x) = x / 2
obtain m, n e. RR with m != n, A. x e. A x < m
assume x e. A, -. x = 0   // a comment
  obtain z with z^2 = x
  have half(z) = -z * 3
               <= N mod 2 using modfz
  assume y e. {x e. A u. B | x > 0}
    have y .+ y e. (1 ... N)
  have ph <-> ps
          <-> ch

theorem two
after ltle
show `'F(x, y) = if(ph \/ ps, dom F, k e. A |-> {0, 1})

theorem three
given N e. NN0
show N < 2^N
assume k e. NN0, k < 2^k
  have k + 1 <= 2 * k
