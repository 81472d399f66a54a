//! Exact decimals, with POSIX's rules for how many places each operation of `bc` keeps.

use num_bigint::{BigInt, Sign};

/// No operation can be interrupted, so none may take long.
const MOST_DIGITS: u64 = 10_000;

pub(super) type Computed = Result<Decimal, String>;

/// `digits` × 10 to the power of minus `scale`.
#[derive(Clone, Default)]
pub(super) struct Decimal {
    pub digits: BigInt,
    pub scale: u32,
}

pub(super) fn ten_to(power: u32) -> BigInt {
    BigInt::from(10).pow(power)
}

pub(super) fn too_long() -> String {
    format!("a number would have over {MOST_DIGITS} digits")
}

impl Decimal {
    pub fn whole(number: impl Into<BigInt>) -> Self {
        Self { digits: number.into(), scale: 0 }
    }

    pub fn parse(text: &str, base: u32) -> Computed {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        if text.len() as u64 > MOST_DIGITS {
            return Err(too_long());
        }
        // A single digit means the same in every base, so that `ibase=A` always leads back to ten.
        let base = if text.len() == 1 { 16 } else { base };
        let digits = BigInt::parse_bytes(format!("0{whole}{fraction}").as_bytes(), base);
        match digits.filter(|_| base == 10 || fraction.is_empty()) {
            Some(digits) => Ok(Self { digits, scale: fraction.len() as u32 }),
            None => Err(format!("{text} cannot be read in base {base}")),
        }
    }

    pub fn bounded(self) -> Computed {
        let fits = self.digits.bits() * 3 <= MOST_DIGITS * 10 && u64::from(self.scale) <= MOST_DIGITS;
        if fits { Ok(self) } else { Err(too_long()) }
    }

    pub fn is_zero(&self) -> bool {
        self.digits.sign() == Sign::NoSign
    }

    /// Cut off towards zero, or filled with zeros.
    pub fn at(&self, scale: u32) -> Self {
        let digits = match scale.checked_sub(self.scale) {
            Some(more) => &self.digits * ten_to(more),
            None => &self.digits / ten_to(self.scale - scale),
        };
        Self { digits, scale }
    }

    pub fn negated(&self) -> Self {
        Self { digits: -&self.digits, scale: self.scale }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let scale = self.scale.max(other.scale);
        Self { digits: self.at(scale).digits + other.at(scale).digits, scale }
    }

    pub fn times(&self, other: &Self, scale: u32) -> Self {
        let exact = Self { digits: &self.digits * &other.digits, scale: self.scale + other.scale };
        exact.at(exact.scale.min(scale.max(self.scale).max(other.scale)))
    }

    pub fn over(&self, other: &Self, scale: u32) -> Computed {
        if other.is_zero() {
            return Err("divide by zero".to_owned());
        }
        Ok(Self { digits: self.at(scale + other.scale).digits / &other.digits, scale })
    }

    pub fn modulo(&self, other: &Self, scale: u32) -> Computed {
        Ok(self.plus(&self.over(other, scale)?.times(other, scale + other.scale).negated()))
    }

    pub fn power(&self, exponent: &Self, scale: u32) -> Computed {
        let whole = exponent.at(0);
        if !whole.negated().plus(exponent).is_zero() {
            return Err("an exponent must be whole; use sqrt(x), or e(y * l(x)) with -l".to_owned());
        }
        let size = self.digits.bits().max(u64::from(self.scale) * 3).max(1);
        let times = u32::try_from(whole.digits.magnitude()).ok();
        let times = times.filter(|times| size * u64::from(*times) <= MOST_DIGITS * 100).ok_or_else(too_long)?;
        let exact = Self { digits: self.digits.pow(times), scale: self.scale * times };
        match whole.digits.sign() {
            Sign::Minus => Self::whole(1).over(&exact, scale),
            _ => Ok(exact.at(exact.scale.min(scale.max(self.scale)))),
        }
    }

    pub fn root(&self, scale: u32) -> Computed {
        let scale = scale.max(self.scale);
        match self.digits.sign() {
            Sign::Minus => Err("square root of a negative number".to_owned()),
            _ => Ok(Self { digits: self.at(2 * scale).digits.sqrt(), scale }),
        }
    }

    pub fn written(&self, base: u32) -> Result<String, String> {
        if self.is_zero() || self.scale == 0 {
            return Ok(self.digits.to_str_radix(base).to_uppercase());
        }
        if base != 10 {
            return Err("fractions are written only in base 10".to_owned());
        }
        let places = self.scale as usize;
        let mut text = format!("{:0>places$}", self.digits.magnitude().to_string());
        text.insert(text.len() - places, '.');
        Ok(if self.digits.sign() == Sign::Minus { format!("-{text}") } else { text })
    }
}
