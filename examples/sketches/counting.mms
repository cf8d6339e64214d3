theorem hashpigeon
  "Two subsets that together have more elements than the whole must meet."
given X e. Fin, A C_ X, B C_ X
given #(X) < #(A) + #(B)
show A i^i B != (/)

have A e. Fin, B e. Fin
have #(A) e. RR, #(B) e. RR, #(X) e. RR
assume A i^i B = (/)
  have #(A) + #(B) = #(A u. B) <= #(X)
  have -. #(X) < #(A) + #(B)
