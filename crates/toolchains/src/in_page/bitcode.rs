//! Two changes to clang's bitcode, after which the linker runs passes on the module as it is.

const WORD: usize = 4;
const WRAPPER_MAGIC: u32 = 0x0b17_c0de;
const MODULE_BLOCK_WIDTH: u32 = 3;
const END_BLOCK: u32 = 0;
const ENTER_SUBBLOCK: u32 = 1;
const UNABBREV_RECORD: u32 = 3;
const MODULE_CODE_TRIPLE: u32 = 2;
const GLOBALVAL_SUMMARY_BLOCK_ID: u32 = 20;
const FS_VERSION: u32 = 10;
const SUMMARY_VERSION: u32 = 12;

/// Bitcode for Apple's systems comes in a wrapper, which says where it starts and how long it is.
pub fn unwrapped(bytes: &[u8]) -> Option<&[u8]> {
    if word(bytes, 0)? != WRAPPER_MAGIC {
        return Some(bytes);
    }
    bytes.get(word(bytes, 2)? as usize..)?.get(..word(bytes, 3)? as usize)
}

fn word(bytes: &[u8], index: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(index * WORD..)?.first_chunk()?))
}

/// The linker takes its back end from the module's triple, and its machine from the symbol table, which keeps the
/// old one. Both triples have the same length, so no offset moves.
pub fn replace_triple(bitcode: &mut [u8], old: &str, new: &str) -> Option<()> {
    let record = |triple: &str| {
        let codes: Vec<_> = triple.bytes().map(u32::from).collect();
        Bits::default().record(MODULE_BLOCK_WIDTH, MODULE_CODE_TRIPLE, &codes).0
    };
    let (old, new) = (record(old), record(new));
    let is_set = |at: usize| bitcode[at / 8] >> (at % 8) & 1 == 1;
    let last = (bitcode.len() * 8).checked_sub(old.len()).filter(|_| old.len() == new.len())?;
    let start = (0..=last).find(|start| old.iter().zip(*start..).all(|(&bit, at)| is_set(at) == bit))?;
    for (&bit, at) in new.iter().zip(start..) {
        bitcode[at / 8] = bitcode[at / 8] & !(1 << (at % 8)) | u8::from(bit) << (at % 8);
    }
    Some(())
}

/// Without a summary the linker would move the module into another, which drops and reorders globals. Clang writes
/// one only after it has named the unnamed globals and added a module flag. An empty one will do.
pub fn add_empty_summary(bitcode: &mut Vec<u8>) -> Option<()> {
    const WIDTH: u32 = 4;
    let body =
        Bits::default().record(WIDTH, FS_VERSION, &[SUMMARY_VERSION]).fixed(WIDTH, END_BLOCK).into_words();
    let opening = Bits::default().fixed(MODULE_BLOCK_WIDTH, ENTER_SUBBLOCK);
    let opening = opening.vbr(8, GLOBALVAL_SUMMARY_BLOCK_ID).vbr(4, WIDTH).into_words();
    let summary = [opening, vec![body.len() as u32], body].concat();

    // After the magic come two blocks, each a word that opens it, its length in words, and its body.
    let length_index = 4 + word(bitcode, 2)? as usize;
    let length = word(bitcode, length_index)?;
    // The module's last member is a block, so the mark of its end has a word to itself.
    let end_index = length_index + length as usize;
    word(bitcode, end_index).filter(|&word| word == END_BLOCK)?;
    let new_length = length + summary.len() as u32;
    bitcode[length_index * WORD..][..WORD].copy_from_slice(&new_length.to_le_bytes());
    bitcode.splice(end_index * WORD..end_index * WORD, summary.into_iter().flat_map(u32::to_le_bytes));
    Some(())
}

/// A piece of a bitstream, lowest bit first.
#[derive(Default)]
struct Bits(Vec<bool>);

impl Bits {
    fn fixed(mut self, width: u32, value: u32) -> Self {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
        self
    }

    fn vbr(self, width: u32, value: u32) -> Self {
        let more = 1 << (width - 1);
        if value < more {
            self.fixed(width, value)
        } else {
            self.fixed(width, value % more + more).vbr(width, value / more)
        }
    }

    fn record(self, width: u32, code: u32, operands: &[u32]) -> Self {
        let opening = self.fixed(width, UNABBREV_RECORD).vbr(6, code).vbr(6, operands.len() as u32);
        operands.iter().fold(opening, |bits, &operand| bits.vbr(6, operand))
    }

    fn into_words(self) -> Vec<u32> {
        self.0.chunks(32).map(|bits| bits.iter().rfold(0, |word, &bit| word << 1 | u32::from(bit))).collect()
    }
}
