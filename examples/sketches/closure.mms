theorem clsinssin
  "The closure of an intersection lies in the intersection of the closures."
let X = U. J
given J e. Top, A C_ X, B C_ X
show cls(J)(A i^i B) C_ cls(J)(A) i^i cls(J)(B)

let closure(S) = cls(J)(S)
have closure(A i^i B) C_ closure(A)
have closure(A i^i B) C_ closure(B)
