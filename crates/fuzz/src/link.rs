//! The permalink's decoder.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use irpad_protocol::permalink::Work;

/// The bytes are tried at each layer of a link, as no mutation gets through base64 and a checksum.
pub fn fuzz(bytes: &[u8]) {
    let as_text = Work::from_fragment(&String::from_utf8_lossy(bytes));
    let as_deflated = Work::from_fragment(&format!("#v1:{}", URL_SAFE_NO_PAD.encode(bytes)));
    let as_json = str::from_utf8(bytes).ok().and_then(irpad_protocol::decode::<Work>);
    for work in [as_text.ok(), as_deflated.ok(), as_json].into_iter().flatten() {
        if let Ok(fragment) = work.to_fragment() {
            assert_eq!(Work::from_fragment(&fragment), Ok(work));
        }
    }
}
