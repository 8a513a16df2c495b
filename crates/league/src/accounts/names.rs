//! Which names an account may have, and which names are the same.

use std::collections::BTreeSet;

use tickpit_protocol::{BotKind, Error, ErrorCode};
use tickpit_text::quote;
use unicode_normalization::UnicodeNormalization;
use unicode_security::{
    GeneralSecurityProfile, general_security_profile::IdentifierType, skeleton,
};

/// A name as it is stored: with composed accents, and single spaces.
pub fn tidied(name: &str) -> String {
    Vec::from_iter(name.split_whitespace()).join(" ").nfc().collect()
}

/// Two names look alike if they have one of these in common. A letter's look-alikes depend on its
/// case, so there is one for each case, and one for the name as it is written.
pub(crate) fn spellings(name: &str) -> [String; 3] {
    let is_seen = |it: &char| {
        !it.is_whitespace()
            && *it != BLANK_BRAILLE
            && it.identifier_type() != Some(IdentifierType::Default_Ignorable)
    };
    let name: String = name.nfkc().filter(is_seen).collect();
    [name.to_lowercase(), name.to_uppercase(), name]
        .map(|form| skeleton(&skeleton(&form).collect::<String>().to_lowercase()).collect())
}

/// It is drawn as a space, and Unicode does not class it as one.
const BLANK_BRAILLE: char = '\u{2800}';

/// The name of the side that a seat is of: `ada` for both `ada` and `ada #2`.
pub fn side_of(gaii: &str) -> &str {
    gaii.split('#').next().unwrap_or_default().trim_end()
}

/// Refuses a house bot's name, also as a match numbers it or a list of entrants writes it.
pub(super) fn check_not_a_house_bot(name: &str) -> Result<(), Error> {
    let unnumbered = name.rsplit_once('-').filter(|(_, it)| it.parse::<u32>().is_ok());
    let stem = unnumbered.map_or(name, |(stem, _)| stem);
    let own = BTreeSet::from(spellings(stem.strip_prefix("bot:").unwrap_or(stem)));
    let is_alike = |kind: &&BotKind| spellings(kind.name()).iter().any(|it| own.contains(it));
    match BotKind::ALL.iter().find(is_alike) {
        Some(kind) => Err(taken(format!("{} is the name of the house bot `{kind}`", quote(name)))),
        None => Ok(()),
    }
}

pub(super) fn taken(why: String) -> Error {
    ErrorCode::NameTaken.because(format!("{why}; choose another name")).in_field("name")
}

/// A first letter or digit also keeps a name from being a formula in a spreadsheet, or `..` in a path.
pub(super) fn check_characters(name: &str) -> Result<(), Error> {
    let is_allowed = |it: char| it != '#' && (matches!(it, ' '..='~') || it.identifier_allowed());
    let why = match name.chars().find(|&it| !is_allowed(it)) {
        Some(odd) => format!(
            "{} has {}; use letters, digits, spaces and plain punctuation other than `#`",
            quote(name),
            if odd == '#' { "`#`".into() } else { odd.escape_unicode().to_string() }
        ),
        None if name.starts_with(char::is_alphanumeric) => return Ok(()),
        None => format!("{} will not do; begin it with a letter or a digit", quote(name)),
    };
    Err(Error::invalid("name", &why))
}
