//! Numbers in the lines that players are sent.

use std::fmt;

/// Prints as `{:.2}` does, in a fraction of the time. That matters because every command's event
/// has two such numbers.
pub(crate) struct Hundredths(pub f64);

impl fmt::Display for Hundredths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scaled = self.0 * 100.0;
        let whole = (scaled + 0.5) as u32;
        // Near a tie, the rounding error of the multiplication could change the last digit.
        let is_clear = (scaled - f64::from(whole)).abs() < 0.499;
        if !is_clear || self.0.is_sign_negative() {
            return write!(f, "{:.2}", self.0);
        }
        let mut digits = itoa::Buffer::new();
        f.write_str(digits.format(whole / 100))?;
        f.write_str(if whole % 100 < 10 { ".0" } else { "." })?;
        f.write_str(digits.format(whole % 100))
    }
}

#[cfg(test)]
mod tests {
    use super::Hundredths;

    #[test]
    fn it_prints_as_the_standard_library_does() {
        let usual = (-2_000..20_000).map(|thousandths| f64::from(thousandths) / 1000.0);
        let odd = [-0.0, 1.0 / 3.0, 42_949_672.954, 42_949_672.96, 1e300, f64::NAN, f64::INFINITY];
        for value in usual.chain(odd) {
            assert_eq!(Hundredths(value).to_string(), format!("{value:.2}"));
        }
    }
}
