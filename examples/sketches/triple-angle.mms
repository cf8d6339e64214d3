theorem cos3tval
  "The cosine of a triple angle."
given A e. CC
show cos(3 * A) = 4 * cos(A)^3 - 3 * cos(A)

have cos(2 * A) = 2 * cos(A)^2 - 1
have sin(2 * A) = 2 * (sin(A) * cos(A))
have cos(3 * A) = cos(2 * A + A)
                = cos(2 * A) * cos(A) - sin(2 * A) * sin(A)
