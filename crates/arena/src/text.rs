//! From a file's bytes to text that a parser takes, and what to say when it does not.

use crate::Problems;

/// The text, whatever saved it. Line numbers stay as they were.
pub(crate) fn tidy(bytes: &[u8]) -> Result<String, Problems> {
    let text = tickpit_text::decode(bytes).map_err(|why| Problems::unreadable(None, why.into()))?;
    if text.trim().is_empty() {
        return Err(Problems::unreadable(
            None,
            "this is empty; an arena needs at least a `map`".into(),
        ));
    }
    // A file pasted from a chat or a README may still be in its Markdown fence.
    let fenced = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    let Some((_, inside)) = fenced.and_then(|inside| inside.split_once('\n')) else {
        return Ok(text);
    };
    let lines_before = text[..text.len() - text.trim_start().len()].matches('\n').count();
    Ok("\n".repeat(lines_before + 1) + inside)
}

/// A parser's complaint, with the likeliest fix for that line.
pub(crate) fn unparsable(text: &str, line: Option<usize>, complaint: &str) -> Problems {
    let written = line.and_then(|line| text.lines().nth(line.checked_sub(1)?)).unwrap_or_default();
    let has = |marks: &[&str]| marks.iter().any(|mark| written.contains(mark));
    let fix = if has(&["\u{a0}", "\u{200b}"]) {
        "this line has an invisible character that is not a plain space, so type it again"
    } else if has(&["\u{201c}", "\u{201d}", "\u{2018}", "\u{2019}"]) {
        "replace the curly quotes with straight ones"
    } else if complaint.contains("trailing comma") {
        "remove the comma after the last item"
    } else if complaint.contains("JSON")
        && ["//", "/*", "#"].iter().any(|mark| written.trim_start().starts_with(mark))
    {
        "JSON has no comments, so remove this one or write the arena in TOML"
    } else if has(&["NaN", "Infinity"]) || complaint.contains("out of range") {
        "write a finite number"
    } else {
        "check the quotes, commas and brackets here"
    };
    Problems::unreadable(line, format!("{complaint}; {fix}"))
}
