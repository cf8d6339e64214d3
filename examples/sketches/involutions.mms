theorem grpinvolabl
  "A group in which every element is its own inverse is abelian."
let B = Base(G)
let .+ = +g(G)
let I = invg(G)
given G e. Grp
given A. x e. B I(x) = x
show G e. Abel

assume a, b e. B
  have a .+ b = I(a .+ b)
              = I(b) .+ I(a) using grpinvadd
              = b .+ a
