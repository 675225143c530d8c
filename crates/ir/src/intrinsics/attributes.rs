//! The attributes that LLVM gives every declaration of an intrinsic.

use super::Intrinsic;
use crate::attributes::{MemoryAccess, MemoryEffects, MemoryLocation};
use crate::{AttrKind, AttrList, Attribute, Int, Module, TypeId};

impl Module {
    /// For a signature that fits the intrinsic.
    pub fn intrinsic_attributes(&mut self, intrinsic: Intrinsic, signature: TypeId) -> AttrList {
        let function =
            self.attributes.intern(intrinsic.function_attributes().filter_map(|word| read(word, 0)));
        let mut list = AttrList { function, ..AttrList::default() };
        for (position, (slot, ty)) in intrinsic.slots().zip(self.types.parts(signature)).enumerate() {
            let bits = self.types.primitive_bits(self.types.scalar(ty)) as u32;
            let set = self.attributes.intern(slot.attributes().filter_map(|word| read(word, bits)));
            match position.checked_sub(1) {
                Some(index) => list.set_param(index, set),
                None => list.ret = set,
            }
        }
        list
    }
}

/// `bits` is the width of the value that the attribute is on.
fn read(word: &str, bits: u32) -> Option<Attribute> {
    Some(match word.split_once(':') {
        None if word == "nocapture" => Attribute::Int(AttrKind::Captures, 0),
        None => Attribute::Flag(AttrKind::from_keyword(word)?),
        Some(("memory", digits)) => {
            let mut effects = MemoryEffects(0);
            for (&location, digit) in MemoryLocation::ALL.iter().zip(digits.chars()) {
                effects = effects.with(location, MemoryAccess::ALL[digit.to_digit(4)? as usize]);
            }
            Attribute::Int(AttrKind::Memory, effects.0)
        }
        Some(("range", bounds)) => {
            let (low, high) = bounds.split_once(':')?;
            let bound = |text: &str| text.parse().ok().map(|value| Int::from_signed(bits, value));
            Attribute::Range(Box::new((bound(low)?, bound(high)?)))
        }
        Some((keyword, number)) => Attribute::Int(AttrKind::from_keyword(keyword)?, number.parse().ok()?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::intrinsics::Catalog;

    #[test]
    fn every_attribute_in_the_tables_is_understood() {
        for intrinsic in Catalog::complete().intrinsics() {
            for word in
                intrinsic.slots().flat_map(|slot| slot.attributes()).chain(intrinsic.function_attributes())
            {
                assert!(read(word, 32).is_some(), "{word} of {intrinsic:?}");
            }
        }
    }
}
