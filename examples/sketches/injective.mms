theorem f1fromleftinv
  "A function that has a left inverse is one-to-one."
given F : A --> B
given A. x e. A G(F(x)) = x
show F : A -1-1-> B using dff13

assume a, b e. A, F(a) = F(b)
  have a = G(F(a)) = G(F(b)) = b
