//! Arithmetic modulo a numeral. It never builds the number itself, so powers may be huge, and a
//! variable needs only a known residue.

use num_traits::{One, Zero};

use crate::tactics::toolkit::{Fact, Toolkit};
use crate::term::TermId;

const SUM: &str = "A e. RR & B e. RR & C e. RR & D e. RR & M e. RR+ & ( A mod M ) = ( B mod M ) \
    & ( C mod M ) = ( D mod M ) => ( ( A + C ) mod M ) = ( ( B + D ) mod M )";
const DIFFERENCE: &str = "A e. RR & B e. RR & C e. RR & D e. RR & M e. RR+ & ( A mod M ) = ( B mod M ) \
    & ( C mod M ) = ( D mod M ) => ( ( A - C ) mod M ) = ( ( B - D ) mod M )";
const PRODUCT: &str = "A e. ZZ & B e. ZZ & C e. ZZ & D e. ZZ & M e. RR+ & ( A mod M ) = ( B mod M ) \
    & ( C mod M ) = ( D mod M ) => ( ( A x. C ) mod M ) = ( ( B x. D ) mod M )";
const NEGATIVE: &str =
    "A e. RR & B e. RR & M e. RR+ & ( A mod M ) = ( B mod M ) => ( -u A mod M ) = ( -u B mod M )";
const POWER: &str = "A e. ZZ & B e. ZZ & C e. NN0 & M e. RR+ & ( A mod M ) = ( B mod M ) => ( ( A ^ C ) mod M ) = ( ( B ^ C ) mod M )";

impl Toolkit<'_, '_> {
    /// The equation between `( term mod modulus )` and its value.
    pub(super) fn residue(&mut self, term: TermId, modulus: TermId) -> Option<Fact> {
        let view = self.view(term);
        let rule = match view.parts() {
            ("+", _) => SUM,
            ("-", _) => DIFFERENCE,
            ("x.", _) => PRODUCT,
            ("-u", _) => NEGATIVE,
            ("^", &[base, exponent]) => {
                return self.residue_of_power(term, base, exponent, modulus);
            }
            _ => {
                let mut equations = self.equations_for(term).into_iter();
                return equations.find_map(|equation| self.residue_of_equal(equation, modulus));
            }
        };
        let parts: Vec<_> = view
            .parts()
            .1
            .iter()
            .map(|&part| self.congruent(part, modulus))
            .collect::<Option<_>>()?;
        let reduced = self.by(rule, &parts)?;
        self.then(reduced, Self::evaluate_operation)
    }

    /// `( term mod modulus ) = ( r mod modulus )`, for the least residue `r`.
    fn congruent(&mut self, term: TermId, modulus: TermId) -> Option<Fact> {
        let own = self.calculate("mod", &[term, modulus])?;
        let least = self.calculate("mod", &[self.result(own), modulus])?;
        self.meet(own, least)
    }

    /// The residue of the left side of an equation, from that of its right side.
    fn residue_of_equal(&mut self, equation: Fact, modulus: TermId) -> Option<Fact> {
        let remainder = self.make("mod", &[self.sides(equation)[0], modulus])?;
        let replaced = self.replace_at(remainder, &[Some(equation), None, None])?;
        self.then(replaced, Self::evaluate)
    }

    fn residue_of_power(
        &mut self,
        term: TermId,
        base: TermId,
        exponent: TermId,
        modulus: TermId,
    ) -> Option<Fact> {
        let least = self.congruent(base, modulus)?;
        let residue = self.operands(self.result(least))[0];
        if residue != base {
            let reduced = self.by_with(POWER, &[base, residue, exponent], &[least])?;
            return self.then(reduced, Self::evaluate);
        }
        let count = self.natural(exponent);
        let simpler = match count {
            _ if self.natural(base)?.is_one() => self.rewrite("A e. ZZ => ( 1 ^ A ) = 1", term)?,
            None if self.natural(base)?.is_zero() => {
                self.rewrite("A e. NN => ( 0 ^ A ) = 0", term)?
            }
            None => self.simpler_exponent(term, exponent)?,
            Some(count) if count <= 2_u8.into() => self.evaluate(term)?,
            Some(count) => self.lower_exponent(term, &count.into())?,
        };
        self.residue_of_equal(simpler, modulus)
    }

    /// A power whose exponent is evaluated, or else taken apart.
    fn simpler_exponent(&mut self, term: TermId, exponent: TermId) -> Option<Fact> {
        match self.evaluate(exponent) {
            Some(value) => self.replace(term, &[value]),
            None => self
                .rewrite("A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B + C ) ) = ( ( A ^ B ) x. ( A ^ C ) )", term)
                .or_else(|| self.rewrite("A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B x. C ) ) = ( ( A ^ B ) ^ C )", term)),
        }
    }
}
