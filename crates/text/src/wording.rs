//! The words of a refusal: near names, and safe quotations of what was sent.

const MAX_QUOTED_CHARACTERS: usize = 48;
const MAX_LISTED_NAMES: usize = 16;

/// A name with its case and separators taken out, so that `max_players` equals `maxPlayers`.
pub fn fold(name: &str) -> String {
    folded(name).collect()
}

/// Whether two names [fold] to the same. It stops at the first difference.
pub fn fold_alike(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '_' | '-' | ' ')).flat_map(char::to_lowercase)
}

/// The start of a text, safe to print on a terminal.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => printable(&text[..end]) + "...",
        None => printable(text),
    }
}

/// A text with whatever could act on a terminal written as an escape.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if is_printable(character) {
            shown.push(character);
        } else {
            shown.extend(character.escape_default());
        }
    }
    shown
}

/// The start of a text, in backticks and safe to print on a terminal.
pub fn quote(text: &str) -> String {
    format!("`{}`", excerpt(text))
}

/// Such as `1 clip` or `3 clips`.
pub fn counted(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

fn is_printable(character: char) -> bool {
    // Line separators and direction overrides would garble the text around a name.
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Refuses a name that could not be shown as it is.
pub fn check_printable(name: &str) -> Result<(), String> {
    match name.chars().find(|&character| !is_printable(character)) {
        Some(character) => Err(format!(
            "holds the control character {}; use printable characters only",
            character.escape_unicode()
        )),
        None => Ok(()),
    }
}

/// A player's name is a segment of its seat's URLs, and clients resolve `.` and `..` there.
pub fn check_player_name(name: &str) -> Result<(), String> {
    if matches!(name, "." | "..") {
        return Err(format!("{} cannot be part of a URL; choose another name", quote(name)));
    }
    check_printable(name)
}

pub fn nearest<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let written = fold(&excerpt(written));
    known
        .map(|name| (strsim::jaro_winkler(&written, &fold(name)), name))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| name)
}

/// Says that a name is not known, with the nearest one or else the whole list.
pub fn unknown<'a>(
    what: &str,
    written: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> String {
    let opening = format!("unknown {what} {}", quote(written));
    if let Some(name) = nearest(written, known.clone()) {
        return format!("{opening}; did you mean `{name}`?");
    }
    let names: Vec<_> = known.collect();
    match names.len() {
        0 => format!("{opening}; there are none, so add it first."),
        1..=MAX_LISTED_NAMES => format!("{opening}; use one of {}.", names.join(", ")),
        _ => format!(
            "{opening}; remove it, or use one of {}, ...",
            names[..MAX_LISTED_NAMES].join(", ")
        ),
    }
}
