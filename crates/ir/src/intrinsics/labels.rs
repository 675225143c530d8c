//! The comments that LLVM prints before a few immediate arguments, as in `/* kind=tf32 */ i32 1`.

use super::Intrinsic;

const ELEMENT_TYPES: &str =
    "u8,u16,u32,s32,u64,s64,f16,f32,f32.ftz,f64,bf16,tf32,tf32.ftz,b4x16,b4x16_p64,b6x16_p32";
const SWIZZLE_MODES: &str = "No swizzling,32B swizzling,64B swizzling,128B swizzling,96B swizzling";

impl Intrinsic {
    /// The comment for an argument with this value, and the space after it.
    pub fn argument_label(self, index: usize, value: u64) -> Option<String> {
        let (name, values) = match (self.name().strip_prefix("llvm.nvvm.")?, index) {
            ("tcgen05.mma.tensor", 5) => ("kind", "f16,tf32,f8f6f4,i8"),
            ("tcgen05.mma.tensor", 6) => ("cta_group", ""),
            ("tcgen05.mma.tensor", 7) => ("collector", "discard,lastuse,fill,use"),
            ("tensormap.replace.elemtype", 1) => ("elemtype", ELEMENT_TYPES),
            ("tensormap.replace.fill.mode", 1) => ("fill_mode", "Zero fill,OOB-NaN fill"),
            ("tensormap.replace.interleave.layout", 1) => {
                ("interleave_layout", "No interleave,16B interleave,32B interleave")
            }
            ("tensormap.replace.swizzle.atomicity", 1) => ("swizzle_atomicity", "16B,32B,32B + 8B flip,64B"),
            ("tensormap.replace.swizzle.mode", 1) => ("swizzle_mode", SWIZZLE_MODES),
            _ => return None,
        };
        Some(format!("/* {name}={} */ ", values.split(',').nth(value as usize).unwrap_or_default()))
    }
}
