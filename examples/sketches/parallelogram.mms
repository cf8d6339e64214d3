theorem absparallel
  "The parallelogram law, for complex numbers."
given A, B e. CC
show abs(A + B)^2 + abs(A - B)^2 = 2 * (abs(A)^2 + abs(B)^2)

let cross = Re(A * *(B))
have abs(A + B)^2 = abs(A)^2 + abs(B)^2 + 2 * cross
have abs(A - B)^2 = abs(A)^2 + abs(B)^2 - 2 * cross
