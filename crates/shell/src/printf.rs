//! Gives the interpreter's `printf` the arguments that make it print what bash's does.

use std::sync::LazyLock;

use num_bigint::BigUint;
use regex::Regex;

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"%%|%[-+ #0']*[\d.*]*(?:\([^)]*\))?[a-zA-Z]").expect("the pattern is valid"));
static NUL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\\\|\\x00").expect("the pattern is valid"));

/// The bits of a `long double` on x86-64, which bash reads a number into.
const PRECISION: u64 = 64;

/// A decimal fraction that ends in 5, with a digit added or taken off as its nearest binary number lies above or below.
/// The interpreter would round it as a tie.
fn untied(number: &str) -> Option<String> {
    let (whole, fraction) = number.split_once('.')?;
    let fraction = fraction.trim_end_matches('0').strip_suffix('5').filter(|fraction| fraction.len() < 18)?;
    let digits: BigUint = format!("{}{fraction}5", whole.trim_start_matches(['-', '+'])).parse().ok()?;
    let scale = BigUint::from(10u8).pow(fraction.len() as u32 + 1);
    // Enough places that the quotient has more bits than are kept.
    let scaled = digits << (2 * PRECISION + 8);
    let quotient = &scaled / &scale;
    let dropped = quotient.bits() - PRECISION;
    if (&scaled % &scale).bits() == 0 && quotient.trailing_zeros()? >= dropped {
        return None;
    }
    let ending = if quotient.bit(dropped - 1) { "5000000000000000000001" } else { "4999999999999999999999" };
    Some(format!("{whole}.{fraction}{ending}"))
}

pub(crate) fn mend(args: &mut [String]) {
    let mut at = if args.first().is_some_and(|word| word == "-v") { 2 } else { 0 };
    at += usize::from(args.get(at).is_some_and(|word| word == "--"));
    let Some((format, values)) = args.get_mut(at..).and_then(<[String]>::split_first_mut) else { return };
    if format.contains(r"\x00") {
        *format = NUL.replace_all(format, |escape: &regex::Captures| escape[0].replace("x00", "000")).into_owned();
    }
    if !values.iter().any(|value| value.contains('.')) {
        return;
    }
    // For each value that one pass of the format takes, whether it is rounded to a given number of places.
    let mut is_rounded = Vec::new();
    for directive in DIRECTIVE.find_iter(format).map(|found| found.as_str()).filter(|directive| *directive != "%%") {
        is_rounded.extend(directive.matches('*').map(|_| false));
        is_rounded.push(directive.ends_with(['f', 'F', 'e', 'E', 'g', 'G']));
    }
    for (value, _) in values.iter_mut().zip(is_rounded.iter().cycle()).filter(|(_, is_rounded)| **is_rounded) {
        if let Some(exact) = untied(value) {
            *value = exact;
        }
    }
}
