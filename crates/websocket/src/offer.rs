//! Answering a client's `Sec-WebSocket-Extensions` header.

use crate::Deflater;

/// The extension's name, which is also the plainest offer.
pub const EXTENSION: &str = "permessage-deflate";

const MAX_WINDOW_BITS: u8 = 15;

/// What a client has asked of the server's side of the stream.
#[derive(Debug, Clone, Copy, Default)]
pub struct Agreement {
    window_bits: Option<u8>,
    forgets_context: bool,
}

impl Agreement {
    /// Takes the first offer in the header that can be met.
    pub fn with(offers: &str) -> Option<Self> {
        offers.split(',').find_map(|offer| {
            let (mut words, mut agreed) = (offer.split(';').map(str::trim), Self::default());
            words.next().filter(|name| name.eq_ignore_ascii_case(EXTENSION))?;
            for parameter in words {
                let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
                match name.trim() {
                    "server_no_context_takeover" => agreed.forgets_context = true,
                    "server_max_window_bits" => {
                        let bits = value.trim().trim_matches('"').parse().ok();
                        agreed.window_bits =
                            Some(bits.filter(|it| (8..=MAX_WINDOW_BITS).contains(it))?);
                    }
                    "client_no_context_takeover" | "client_max_window_bits" => {}
                    _ => return None,
                }
            }
            Some(agreed)
        })
    }

    /// The header's value in the reply. Each of the client's messages must stand alone, so that a server needs
    /// no inflater for each socket.
    pub fn reply(self) -> String {
        let context = if self.forgets_context { "; server_no_context_takeover" } else { "" };
        let window = self.window_bits.map(|bits| format!("; server_max_window_bits={bits}"));
        format!("{EXTENSION}; client_no_context_takeover{context}{}", window.unwrap_or_default())
    }

    pub fn deflater(self) -> Deflater {
        Deflater::new(self.window_bits.unwrap_or(MAX_WINDOW_BITS), !self.forgets_context)
    }
}
