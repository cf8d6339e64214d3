$( $j syntax '|-' as 'wff'; usage 't' avoids 'ax-q'; $)
$c |- wff set ( ) > A $. $v p q x $. wp $f wff p $. wq $f wff q $. vx $f set x $.
wi $a wff ( p > q ) $. wa $a wff A x p $. ws $p wff ( p > p ) $= wp wp wi $.
${ a $e |- p $. b $e |- ( p > q ) $. mp $a |- q $. $}
${ $d x p $. ax-q $a |- ( p > A x p ) $. $}
${ $d x p $. h $e |- p $. t $p |- A x p $= ( wa ax-q mp ) AABDCABEF $. u $p |- A x p $= wp ? h ? mp $. $}
