//! Old x86 intrinsics. Most became ordinary IR; an AVX-512 one with a mask became one without, and a `select`.

mod arithmetic;
mod convert;
mod fused;
mod mask;
mod memory;
mod shuffle;
mod signature;

use super::rule::Rule;

pub const TABLES: &[&[Rule]] = &[
    signature::RULES,
    memory::RULES,
    arithmetic::RULES,
    fused::RULES,
    convert::RULES,
    shuffle::RULES,
    mask::RULES,
];
