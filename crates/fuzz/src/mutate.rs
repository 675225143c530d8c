//! Changes to whole words and lines. Random bytes rarely get past a parser, and these often do.

use fastrand::Rng;

/// Numbers at which something changes its width or its sign.
const NUMBERS: &str = "0 1 -1 2 3 4 7 8 16 32 63 64 65 128 255 256 65536 2147483647 -2147483648 4294967295 \
                       4294967296 9223372036854775807 -9223372036854775808 18446744073709551615";
/// The words of a row can often stand in for each other.
const ALIKE: [&str; 3] = [
    "i1 i8 i32 i64 i65 i128 half bfloat float double x86_fp80 fp128 ppc_fp128 ptr token void label metadata",
    "undef poison zeroinitializer null none true false 0 1 -1",
    "add sub mul sdiv udiv srem urem shl lshr ashr and or xor",
];

pub fn mutate(text: &[u8], random: &mut Rng) -> Vec<u8> {
    if random.u8(..3) == 0 { splice(text, text, random) } else { change_word(text, random) }
}

/// Deletes a few lines or words of `text`, or puts in some of `donor`'s, or both.
pub fn splice(text: &[u8], donor: &[u8], random: &mut Rng) -> Vec<u8> {
    let separator = if random.bool() { b'\n' } else { b' ' };
    let [mut pieces, donor] =
        [text, donor].map(|text| text.split_inclusive(|&byte| byte == separator).collect::<Vec<_>>());
    let mut stretch = |count: usize| {
        let (start, longest) = (random.usize(..=count), if random.u8(..4) == 0 { 12 } else { 1 });
        start..count.min(start + random.usize(..=longest))
    };
    pieces.splice(stretch(pieces.len()), donor[stretch(donor.len())].iter().copied());
    pieces.concat()
}

/// Replaces a word with a similar one. Doing so everywhere keeps types in step.
fn change_word(text: &[u8], random: &mut Rng) -> Vec<u8> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@!#._-".contains(byte);
    let mut pieces: Vec<_> = text.chunk_by(|a, b| is_letter(a) == is_letter(b)).collect();
    let words = || pieces.iter().copied().enumerate().filter(|(_, piece)| is_letter(&piece[0]));
    let Some((index, old)) = random.choice(words().collect::<Vec<_>>()) else { return text.into() };

    let row_of = |row: &'static str| row.split(' ').map(str::as_bytes);
    let kind = |word: &[u8]| if word[0].is_ascii_alphanumeric() { b'a' } else { word[0] };
    let candidates: Vec<_> = match ALIKE.into_iter().find(|row| row_of(row).any(|word| word == old)) {
        _ if old[0].is_ascii_digit() && random.bool() => row_of(NUMBERS).collect(),
        Some(row) => row_of(row).collect(),
        None if old[0] == b'%' && random.u8(..4) == 0 => row_of(ALIKE[1]).collect(),
        None => words().map(|(_, word)| word).filter(|word| kind(word) == kind(old)).collect(),
    };
    pieces[index] = random.choice(candidates).unwrap_or(old);
    if random.u8(..3) == 0 {
        let new = pieces[index];
        pieces.iter_mut().filter(|piece| **piece == old).for_each(|piece| *piece = new);
    }
    pieces.concat()
}
