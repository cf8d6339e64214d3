theorem metquadineq
  "The triangle inequality, for a path of three legs."
given D e. Met(X)
given P, Q, R, S e. X
show D(P, S) <= D(P, Q) + D(Q, R) + D(R, S)

have D(P, Q) e. RR, D(Q, R) e. RR, D(R, S) e. RR, D(P, R) e. RR, D(P, S) e. RR
have D(P, R) <= D(P, Q) + D(Q, R)
have D(P, S) <= D(P, R) + D(R, S)
