//! The functions of `bc -l`, as series over whole numbers that stand for fractions of `one`.

use num_bigint::{BigInt, Sign};

use super::decimal::{Computed, Decimal, ten_to, too_long};

/// Places that take up the rounding of each term.
const SPARE: u32 = 40;
const LARGEST_EXPONENT: u32 = 2000;

struct Fixed {
    one: BigInt,
}

impl Fixed {
    fn times(&self, a: &BigInt, b: &BigInt) -> BigInt {
        a * b / &self.one
    }

    fn root(&self, x: &BigInt) -> BigInt {
        (x * &self.one).sqrt()
    }

    /// x + x·r/3 + x·r²/5 + …
    fn odd_series(&self, x: BigInt, ratio: &BigInt) -> BigInt {
        let powers = std::iter::successors(Some(x), |power| Some(self.times(power, ratio)));
        let powers = powers.take_while(|power| power.sign() != Sign::NoSign);
        powers.zip((1u32..).step_by(2)).map(|(power, odd)| power / odd).sum()
    }

    /// 1, x, x²/2!, x³/3!, …
    fn taylor_terms(&self, x: &BigInt) -> impl Iterator<Item = BigInt> {
        let next = move |(term, n): &(BigInt, u32)| Some((self.times(term, x) / n, n + 1));
        let terms = std::iter::successors(Some((self.one.clone(), 1)), next);
        terms.map(|(term, _)| term).take_while(|term| term.sign() != Sign::NoSign)
    }

    fn exponential(&self, x: &BigInt) -> BigInt {
        const HALVINGS: u32 = 16;
        let small = self.taylor_terms(&(x / (1 << HALVINGS))).sum();
        (0..HALVINGS).fold(small, |power, _| self.times(&power, &power))
    }

    fn logarithm(&self, x: &BigInt) -> BigInt {
        const ROOTS: u32 = 20;
        let near_one = (0..ROOTS).fold(x.clone(), |x, _| self.root(&x));
        let y = (&near_one - &self.one) * &self.one / (&near_one + &self.one);
        self.odd_series(y.clone(), &self.times(&y, &y)) << (ROOTS + 1)
    }

    fn arctangent(&self, x: &BigInt) -> BigInt {
        const HALVINGS: u32 = 8;
        let halve = |x: BigInt, _| &x * &self.one / (&self.one + self.root(&(&self.one + self.times(&x, &x))));
        let small = (0..HALVINGS).fold(x.clone(), halve);
        self.odd_series(small.clone(), &-self.times(&small, &small)) << HALVINGS
    }

    /// The cosine starts from term 0, and the sine from term 1.
    fn wave(&self, x: &BigInt, first: usize) -> BigInt {
        let turned = x % (self.arctangent(&self.one) * 8);
        self.taylor_terms(&turned)
            .skip(first)
            .step_by(2)
            .zip([1, -1].into_iter().cycle())
            .map(|(term, sign)| term * sign)
            .sum()
    }
}

/// None if there is no function of that name.
pub(super) fn apply(name: &str, x: &Decimal, scale: u32) -> Option<Computed> {
    let whole = x.at(0).digits;
    let small = u32::try_from(whole.magnitude()).ok().filter(|size| *size <= LARGEST_EXPONENT);
    // The places before the point are lost in a product or a remainder.
    let before = if name == "e" { small.unwrap_or(0) / 2 } else { whole.bits() as u32 / 3 };
    let places = scale.max(x.scale) + before + SPARE;
    let (fixed, x) = (Fixed { one: ten_to(places) }, x.at(places).digits);
    let digits = match name {
        _ if places > 3000 => return Some(Err("the argument has too many digits".to_owned())),
        "e" if small.is_none() && x.sign() == Sign::Minus => BigInt::ZERO,
        "e" if small.is_none() => return Some(Err(too_long())),
        "e" => fixed.exponential(&x),
        "l" if x.sign() != Sign::Plus => return Some(Err("logarithm of a number that is not above 0".to_owned())),
        "l" => fixed.logarithm(&x),
        "a" => fixed.arctangent(&x),
        "c" => fixed.wave(&x, 0),
        "s" => fixed.wave(&x, 1),
        _ => return None,
    };
    Some(Ok(Decimal { digits, scale: places }.at(scale)))
}
