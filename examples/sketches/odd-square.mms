theorem oddsqm1dvds
  "One less than the square of an odd number is a multiple of 8."
given N e. ZZ, -. 2 || N
show 8 || N^2 - 1

obtain k e. ZZ with 2*k + 1 = N using odd2np1
have 2 || k * (k + 1)
obtain m e. ZZ with m * 2 = k * (k + 1) using divides
have N^2 - 1 = 8 * m
