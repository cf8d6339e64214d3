theorem diagnotrn
  "Cantor's diagonal set is not a value of the function."
let D = {x e. A | -. x e. F(x)}
show -. E. y e. A F(y) = D

assume y e. A
  have y e. D <-> -. y e. F(y)
  have F(y) != D
