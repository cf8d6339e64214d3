theorem amgmsqrt
  "The geometric mean of two numbers is at most their arithmetic mean."
given A, B e. RR, A >= 0, B >= 0
show sqrt(A * B) <= (A + B) / 2

have 0 <= (sqrt(A) - sqrt(B))^2
       = A + B - 2 * sqrt(A) * sqrt(B)
have sqrt(A * B) = sqrt(A) * sqrt(B)
