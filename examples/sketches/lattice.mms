theorem latmeetjoinle
  "In a lattice, the meet of two elements is below their join."
let B = Base(K)
let .<_ = le(K)
let .\/ = join(K)
let ./\ = meet(K)
given K e. Lat, X, Y e. B
show X ./\ Y .<_ X .\/ Y

have X ./\ Y e. B, X .\/ Y e. B
have X ./\ Y .<_ X
             .<_ X .\/ Y
