//! Where bytes become text.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// UTF-8, or whatever a byte-order mark says. `Err` holds the text with U+FFFD for each bad byte.
///
/// Marks are dropped, also those at the seams of files that were joined with `cat`.
pub fn try_decode(bytes: &[u8]) -> Result<String, String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\n\u{feff}", "\n");
    if malformed { Err(text) } else { Ok(text) }
}

pub fn decode(bytes: &[u8]) -> String {
    try_decode(bytes).unwrap_or_else(|lossy| lossy)
}

/// The same for a stream, in which a bad byte is passed on.
pub fn decoder(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}
