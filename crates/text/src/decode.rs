//! From a file's bytes to its text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_16BE, UTF_16LE};

/// Tells the detector to prefer Windows-1252, since a few names are little to go on.
const WESTERN_DOMAIN: &[u8] = b"uk";

/// Reads UTF-8, UTF-16 or a Windows code page. Every line of the result ends in `\n`. The error says
/// what to do.
pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // The detector never answers UTF-16, and arena files may be in it with no byte-order mark.
    let encoding = match bytes {
        [1..=0xff, 0, ..] => UTF_16LE,
        [0, 1..=0xff, ..] => UTF_16BE,
        _ => detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow),
    };
    let (text, _, is_damaged) = encoding.decode(bytes);
    if is_damaged || text.contains('\0') {
        return Err("this is not text; save the file as UTF-8");
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use encoding_rs::WINDOWS_1252;

    use super::decode;

    const NAMES: [&str; 14] = [
        "Zoë",
        "José",
        "Müller",
        "Søren",
        "Åsa",
        "François",
        "Niño",
        "São João",
        "Þór",
        "Straße",
        "Œuvre",
        "O’Neil",
        "Éloïse",
        "Città",
    ];

    #[test]
    fn one_name_is_enough_in_every_documented_encoding() {
        for name in NAMES {
            let clean = format!("name,player\n{name},bot:idle\n");
            let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
            let saved: [Vec<u8>; 7] = [
                clean.clone().into(),
                marked.clone().into(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                clean.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                clean.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                WINDOWS_1252.encode(&clean.replace('\n', "\r")).0.into(),
            ];
            for bytes in saved {
                assert_eq!(decode(&bytes).as_ref(), Ok(&clean));
            }
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_fix() {
        for bytes in [&b"PK\x03\x04\0\0"[..], b"\xef\xbb\xbfmap \xff", b"\xff\xfem\0\0\xd8"] {
            assert!(decode(bytes).unwrap_err().ends_with("save the file as UTF-8"));
        }
    }
}
