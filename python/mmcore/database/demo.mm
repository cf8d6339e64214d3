$( Classical propositional logic from three axioms and one rule, for `mmcore demo`.
   Every proof is left open.  Each theorem may use those before it. $)

$c ( ) -> -. wff |- $.
$v p q r s $.
wp $f wff p $.
wq $f wff q $.
wr $f wff r $.
ws $f wff s $.
not $a wff -. p $.
implies $a wff ( p -> q ) $.

${
  ax-detach.1 $e |- p $.
  ax-detach.2 $e |- ( p -> q ) $.
  ax-detach $a |- q $.
$}
ax-k $a |- ( p -> ( q -> p ) ) $.
ax-s $a |- ( ( p -> ( q -> r ) ) -> ( ( p -> q ) -> ( p -> r ) ) ) $.
ax-transpose $a |- ( ( -. p -> -. q ) -> ( q -> p ) ) $.

${
  weaken.1 $e |- p $.
  weaken $p |- ( q -> p ) $= ? $.
$}
${
  distribute.1 $e |- ( p -> ( q -> r ) ) $.
  distribute $p |- ( ( p -> q ) -> ( p -> r ) ) $= ? $.
$}
${
  detach-under.1 $e |- ( p -> q ) $.
  detach-under.2 $e |- ( p -> ( q -> r ) ) $.
  detach-under $p |- ( p -> r ) $= ? $.
$}
${
  chain.1 $e |- ( p -> q ) $.
  chain.2 $e |- ( q -> r ) $.
  chain $p |- ( p -> r ) $= ? $.
$}
self $p |- ( p -> p ) $= ? $.
${
  weaken-under.1 $e |- ( p -> q ) $.
  weaken-under $p |- ( p -> ( r -> q ) ) $= ? $.
$}
${
  distribute-under.1 $e |- ( p -> ( q -> ( r -> s ) ) ) $.
  distribute-under $p |- ( p -> ( ( q -> r ) -> ( q -> s ) ) ) $= ? $.
$}
${
  swap.1 $e |- ( p -> ( q -> r ) ) $.
  swap $p |- ( q -> ( p -> r ) ) $= ? $.
$}
assertion $p |- ( p -> ( ( p -> q ) -> q ) ) $= ? $.
${
  chain-under.1 $e |- ( p -> ( q -> r ) ) $.
  chain-under.2 $e |- ( p -> ( r -> s ) ) $.
  chain-under $p |- ( p -> ( q -> s ) ) $= ? $.
$}
prefixing $p |- ( ( p -> q ) -> ( ( r -> p ) -> ( r -> q ) ) ) $= ? $.
suffixing $p |- ( ( p -> q ) -> ( ( q -> r ) -> ( p -> r ) ) ) $= ? $.
contraction $p |- ( ( p -> ( p -> q ) ) -> ( p -> q ) ) $= ? $.
permutation $p |- ( ( p -> ( q -> r ) ) -> ( q -> ( p -> r ) ) ) $= ? $.
${
  transpose-under.1 $e |- ( p -> ( -. q -> -. r ) ) $.
  transpose-under $p |- ( p -> ( r -> q ) ) $= ? $.
$}
explosion $p |- ( -. p -> ( p -> q ) ) $= ? $.
clavius $p |- ( ( -. p -> p ) -> p ) $= ? $.
unnegate $p |- ( -. -. p -> p ) $= ? $.
negate $p |- ( p -> -. -. p ) $= ? $.
transpose-right $p |- ( ( p -> -. q ) -> ( q -> -. p ) ) $= ? $.
transpose-left $p |- ( ( -. p -> q ) -> ( -. q -> p ) ) $= ? $.
contraposition $p |- ( ( p -> q ) -> ( -. q -> -. p ) ) $= ? $.
${
  tollens.1 $e |- -. q $.
  tollens.2 $e |- ( p -> q ) $.
  tollens $p |- -. p $= ? $.
$}
reductio $p |- ( ( p -> -. p ) -> -. p ) $= ? $.
peirce $p |- ( ( ( p -> q ) -> p ) -> p ) $= ? $.
${
  cases.1 $e |- ( p -> q ) $.
  cases.2 $e |- ( -. p -> q ) $.
  cases $p |- q $= ? $.
$}
