//! Reading the values of flags.

use std::time::Duration;

pub const DEFAULT_DATA: &str = "tickpit-data";
pub const DEFAULT_URL: &str = "http://127.0.0.1:7700";

const DAY_SECONDS: f64 = 86400.0;

pub fn share(text: &str) -> Result<f64, String> {
    number_up_to(text, 1.0)
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    number_up_to(text, DAY_SECONDS).map(Duration::from_secs_f64)
}

/// Some time, up to a year.
pub fn some_seconds(text: &str) -> Result<Duration, String> {
    some_time(text, 1.0, 365.0 * DAY_SECONDS)
}

pub fn days(text: &str) -> Result<Duration, String> {
    some_time(text, DAY_SECONDS, 36500.0)
}

fn some_time(text: &str, unit_seconds: f64, most: f64) -> Result<Duration, String> {
    let time = number_up_to(text, most).map(|count| Duration::from_secs_f64(count * unit_seconds));
    time.ok().filter(|time| !time.is_zero()).ok_or(format!("write a number over 0, up to {most}"))
}

pub fn number_up_to(text: &str, most: f64) -> Result<f64, String> {
    number_between(text, 0.0, most)
}

pub fn number_between(text: &str, least: f64, most: f64) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number| (least..=most).contains(number))
        .ok_or(format!("write a number from {least} to {most}"))
}

/// A count of bytes, such as `1000000`, `500MB` or `2GiB`.
pub fn bytes(text: &str) -> Result<u64, String> {
    let count = parse_size::parse_size(text).ok().filter(|&count| count > 0);
    count.ok_or_else(|| "write a size, such as 1000000, 500MB or 2GiB".into())
}
