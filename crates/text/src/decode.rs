//! From a file's bytes to its text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Tells the detector to prefer Windows-1252, since a few names are little to go on.
const WESTERN_DOMAIN: &[u8] = b"uk";

/// Reads a file as a browser would: by its byte-order mark, as UTF-8, or in a Windows code page.
/// Every line of the result ends in `\n`. The error says what to do.
pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let (text, _, is_damaged) =
        detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes);
    if is_damaged || text.contains('\0') {
        return Err(
            "this is not text, or is UTF-16 with no byte-order mark; save the file as UTF-8",
        );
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
            let saved: [Vec<u8>; 5] = [
                clean.clone().into(),
                marked.clone().into(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                WINDOWS_1252.encode(&clean.replace('\n', "\r")).0.into(),
            ];
            for bytes in saved {
                assert_eq!(decode(&bytes).as_ref(), Ok(&clean));
            }
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_fix() {
        for bytes in [&b"m\0a\0p\0"[..], b"\xef\xbb\xbfmap \xff", b"\xff\xfem\0\0\xd8"] {
            assert!(decode(bytes).unwrap_err().ends_with("save the file as UTF-8"));
        }
    }
}
