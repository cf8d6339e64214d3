theorem absaddself
  "A real number plus its absolute value is not negative."
given A e. RR
show A + abs(A) >= 0

assume A >= 0
  have abs(A) = A
assume A <= 0
  have abs(A) = -A
