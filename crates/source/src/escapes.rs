//! A terminal's escape sequences. The libraries that strip them also strip tabs, and lose the text that follows
//! Buildkite's time stamps, which end in a bell.

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;

pub fn without_escapes(text: &[u8]) -> Vec<u8> {
    let mut pieces = text.split(|&byte| byte == ESCAPE);
    let mut plain = pieces.next().unwrap_or_default().to_vec();
    pieces.for_each(|piece| plain.extend_from_slice(&piece[sequence_length(piece)..]));
    plain
}

/// Of what follows the escape character.
fn sequence_length(piece: &[u8]) -> usize {
    match piece {
        [b'[', rest @ ..] => {
            let parameters = rest.iter().take_while(|byte| matches!(byte, b'0'..=b'?')).count();
            if matches!(rest.get(parameters), Some(b'@'..=b'~')) { parameters + 2 } else { 0 }
        }
        [b']' | b'_', ..] => match memchr::memchr2(BELL, b'\n', piece) {
            Some(end) => end + usize::from(piece[end] == BELL),
            None => piece.len(),
        },
        [b'(', b'B', ..] => 2,
        [b'\\', ..] => 1,
        _ => 0,
    }
}
