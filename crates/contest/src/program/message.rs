//! Reading a line that a program wrote, and saying what is wrong with it.

use serde_json::Value;
use tickpit_protocol::{
    ClientMessage, ErrorCode,
    input::{self, Input},
};
use tickpit_text::quote;

/// The server's limit for a command.
pub const MAX_LINE_BYTES: usize = 16 * 1024;

/// The error is the reason for a forfeit.
pub fn parse(line: &[u8]) -> Result<ClientMessage, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err("it wrote a line of over 16 KiB".into());
    }
    let mut message = input::parse_json(line).map_err(|error| {
        let is_malformed = error.code == ErrorCode::MalformedJson;
        refusal(line, &if is_malformed { why_not_json(line, error.message) } else { error.message })
    })?;
    let Value::Object(members) = &mut message else { return Err(refusal(line, IS_A_LOG)) };
    members.entry("type").or_insert("command".into());
    ClientMessage::from_json(message).map_err(|error| refusal(line, &error.message))
}

pub fn refusal(line: &[u8], why: &str) -> String {
    format!("it wrote {}, which is no command: {why}", quote(&String::from_utf8_lossy(line)))
}

/// Whether a line is no try at a command.
pub fn is_text(line: &[u8]) -> bool {
    let text = String::from_utf8_lossy(line);
    let is_other_data = text.ends_with('}') && !text.contains("action") && !text.contains("resync");
    !text.trim_start_matches('\u{feff}').starts_with('{') || is_other_data
}

const IS_A_LOG: &str = "it is not JSON; write logs to stderr";

fn why_not_json(line: &[u8], parser_message: String) -> String {
    let Ok(text) = str::from_utf8(line) else {
        return "it is not UTF-8; write UTF-8, or escape what is not ASCII".into();
    };
    let text = text.trim_start_matches('\u{feff}');
    let Err(error) = serde_json::from_str::<Value>(text) else { return parser_message };
    let rest = text.get(error.column().saturating_sub(1)..).unwrap_or_default().to_lowercase();
    // After the `n` of a `nan`, the parser still hopes for `null`.
    let is_number = ["nan", "inf", "an"].iter().any(|word| rest.starts_with(word));
    match () {
        () if !text.starts_with('{') => IS_A_LOG.into(),
        () if error.is_eof() => "its JSON does not end; write each command on one line".into(),
        () if is_number => {
            "it has a NaN or an infinity, which JSON lacks; send a finite number".into()
        }
        () if rest.starts_with('\'') => "it has single quotes; write it with a JSON library".into(),
        () => parser_message,
    }
}
