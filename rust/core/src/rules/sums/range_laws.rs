//! The statements about ranges, for sums and for products.

use super::binder::Ranging;

/// The statements that sums and products have alike.
pub struct RangeLaws {
    pub first_term: &'static str,
    pub last_term: &'static str,
    pub shift: &'static str,
    pub reverse: &'static str,
    pub exchange: &'static str,
    pub exchange_dependent: &'static str,
    pub union: &'static str,
    pub singleton: &'static str,
}

const SUM: RangeLaws = RangeLaws {
    first_term: "N e. ( ZZ>= ` M ) & ( k e. ( M ... N ) -> A e. CC ) & ( k = M -> A = B ) \
        => sum_ k e. ( M ... N ) A = ( B + sum_ k e. ( ( M + 1 ) ... N ) A )",
    last_term: "N e. ( ZZ>= ` M ) & ( k e. ( M ... N ) -> A e. CC ) & ( k = N -> A = B ) \
        => sum_ k e. ( M ... N ) A = ( sum_ k e. ( M ... ( N - 1 ) ) A + B )",
    shift: "K e. ZZ & M e. ZZ & N e. ZZ & ( j e. ( M ... N ) -> A e. CC ) \
        & ( j = ( k - K ) -> A = B ) \
        => sum_ j e. ( M ... N ) A = sum_ k e. ( ( M + K ) ... ( N + K ) ) B",
    reverse: "K e. ZZ & M e. ZZ & N e. ZZ & ( j e. ( M ... N ) -> A e. CC ) \
        & ( j = ( K - k ) -> A = B ) \
        => sum_ j e. ( M ... N ) A = sum_ k e. ( ( K - N ) ... ( K - M ) ) B",
    exchange: r"A e. Fin & B e. Fin & ( ( j e. A /\ k e. B ) -> C e. CC )
        => sum_ j e. A sum_ k e. B C = sum_ k e. B sum_ j e. A C",
    exchange_dependent: r"A e. Fin & C e. Fin & ( j e. A -> B e. Fin )
        & ( ( j e. A /\ k e. B ) -> E e. CC ) & ( ( j e. A /\ k e. B ) <-> ( k e. C /\ j e. D ) )
        => sum_ j e. A sum_ k e. B E = sum_ k e. C sum_ j e. D E",
    union: "U e. Fin & ( k e. U -> C e. CC ) & ( A i^i B ) = (/) & U = ( A u. B ) \
        => sum_ k e. U C = ( sum_ k e. A C + sum_ k e. B C )",
    singleton: "M e. _V & B e. CC & ( k = M -> A = B ) => sum_ k e. { M } A = B",
};

const PRODUCT: RangeLaws = RangeLaws {
    first_term: "N e. ( ZZ>= ` M ) & ( k e. ( M ... N ) -> A e. CC ) & ( k = M -> A = B ) \
        => prod_ k e. ( M ... N ) A = ( B x. prod_ k e. ( ( M + 1 ) ... N ) A )",
    last_term: "N e. ( ZZ>= ` M ) & ( k e. ( M ... N ) -> A e. CC ) & ( k = N -> A = B ) \
        => prod_ k e. ( M ... N ) A = ( prod_ k e. ( M ... ( N - 1 ) ) A x. B )",
    shift: "K e. ZZ & M e. ZZ & N e. ZZ & ( j e. ( M ... N ) -> A e. CC ) \
        & ( j = ( k - K ) -> A = B ) \
        => prod_ j e. ( M ... N ) A = prod_ k e. ( ( M + K ) ... ( N + K ) ) B",
    reverse: "K e. ZZ & M e. ZZ & N e. ZZ & ( j e. ( M ... N ) -> A e. CC ) \
        & ( j = ( K - k ) -> A = B ) \
        => prod_ j e. ( M ... N ) A = prod_ k e. ( ( K - N ) ... ( K - M ) ) B",
    exchange: r"A e. Fin & B e. Fin & ( ( j e. A /\ k e. B ) -> C e. CC )
        => prod_ j e. A prod_ k e. B C = prod_ k e. B prod_ j e. A C",
    exchange_dependent: r"A e. Fin & C e. Fin & ( j e. A -> B e. Fin )
        & ( ( j e. A /\ k e. B ) -> E e. CC ) & ( ( j e. A /\ k e. B ) <-> ( k e. C /\ j e. D ) )
        => prod_ j e. A prod_ k e. B E = prod_ k e. C prod_ j e. D E",
    union: "U e. Fin & ( k e. U -> C e. CC ) & ( A i^i B ) = (/) & U = ( A u. B ) \
        => prod_ k e. U C = ( prod_ k e. A C x. prod_ k e. B C )",
    singleton: "M e. _V & B e. CC & ( k = M -> A = B ) => prod_ k e. { M } A = B",
};

pub fn laws(ranging: Ranging) -> &'static RangeLaws {
    if ranging.kind == "sum_" { &SUM } else { &PRODUCT }
}
