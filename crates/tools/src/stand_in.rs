//! What `llvm-as` and `opt` write in a `RUN:` line in place of bitcode, which irpad cannot write.
//!
//! It is the module's text with the top bit of each byte flipped, so that, as with bitcode, no check matches it.

const MAGIC: &[u8] = b"BC\xc0\xde\0irpad\0";

pub fn of_text(text: &[u8]) -> Vec<u8> {
    MAGIC.iter().copied().chain(text.iter().map(|byte| byte ^ 0x80)).collect()
}

/// The text that these bytes stand for, if they are a stand-in.
pub fn to_text(bytes: &[u8]) -> Option<Vec<u8>> {
    Some(bytes.strip_prefix(MAGIC)?.iter().map(|byte| byte ^ 0x80).collect())
}
