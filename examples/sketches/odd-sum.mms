theorem oddsumsq
  "The first ` N ` odd numbers add up to a square."
given N e. NN
show sum_ k e. (1 ... N) (2*k - 1) = N^2

assume n e. NN, sum_ k e. (1 ... n) (2*k - 1) = n^2   // the induction step
  have sum_ k e. (1 ... n + 1) (2*k - 1) = sum_ k e. (1 ... n) (2*k - 1) + (2*(n + 1) - 1)
                                         = (n + 1)^2
