//! What a `target datalayout` string says: the size and alignment of each type, and the address spaces.

mod parse;

use std::cell::RefCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::{Align, Module, TargetType, Type, TypeId, Types};

/// Sizes are for `vscale` 1 and stop at `u64::MAX`; a type without a size has size zero.
///
/// It remembers aggregates by their ids, so one layout serves one module.
#[derive(Clone, Debug)]
pub struct DataLayout {
    pub big_endian: bool,
    pub alloca_address_space: u32,
    pub program_address_space: u32,
    pub globals_address_space: u32,
    /// The integer widths that the target computes in.
    pub native_ints: Vec<u32>,
    /// These three are keyed by width in bits.
    ints: BTreeMap<u64, Alignments>,
    floats: BTreeMap<u64, Alignments>,
    vectors: BTreeMap<u64, Alignments>,
    aggregates: Alignments,
    pointers: BTreeMap<u32, Pointer>,
    measured: RefCell<FxHashMap<TypeId, Aggregate>>,
}

#[derive(Clone, Copy, Debug)]
struct Alignments {
    abi: Align,
    preferred: Align,
}

#[derive(Clone, Debug)]
struct Pointer {
    bits: u32,
    index_bits: u32,
    align: Alignments,
    non_integral: bool,
    name: Option<String>,
}

#[derive(Clone, Copy, Debug)]
struct Extent {
    bits: u64,
    align: Alignments,
}

#[derive(Clone, Debug)]
struct Aggregate {
    extent: Extent,
    /// Of a struct's fields, in bytes.
    offsets: Box<[u64]>,
}

impl Module {
    /// Its `target datalayout`, which the parser has checked. Keep the result: each call reads the text anew.
    pub fn layout(&self) -> DataLayout {
        DataLayout::parse(&self.data_layout).unwrap_or_default()
    }
}

impl DataLayout {
    pub fn size_in_bits(&self, types: &Types, ty: TypeId) -> u64 {
        self.extent(types, ty).bits
    }

    /// The bytes that a store writes.
    pub fn store_size(&self, types: &Types, ty: TypeId) -> u64 {
        self.extent(types, ty).bits.div_ceil(8)
    }

    /// The bytes from one array element to the next.
    pub fn alloc_size(&self, types: &Types, ty: TypeId) -> u64 {
        self.extent(types, ty).stride()
    }

    pub fn abi_align(&self, types: &Types, ty: TypeId) -> Align {
        self.extent(types, ty).align.abi
    }

    pub fn preferred_align(&self, types: &Types, ty: TypeId) -> Align {
        self.extent(types, ty).align.preferred
    }

    /// Where a field starts in a struct, in bytes.
    pub fn field_offset(&self, types: &Types, structure: TypeId, field: usize) -> u64 {
        self.extent(types, structure);
        self.measured
            .borrow()
            .get(&structure)
            .and_then(|known| known.offsets.get(field).copied())
            .unwrap_or(0)
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).bits
    }

    /// The width in which `getelementptr` computes offsets.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    /// Whether pointers there have no stable value as integers.
    pub fn is_non_integral(&self, address_space: u32) -> bool {
        self.pointer(address_space).non_integral
    }

    /// The number that `addrspace("name")` stands for.
    pub fn address_space_named(&self, name: &str) -> Option<u32> {
        match name {
            "A" => Some(self.alloca_address_space),
            "G" => Some(self.globals_address_space),
            "P" => Some(self.program_address_space),
            _ => self.pointers.iter().find(|(_, spec)| spec.name.as_deref() == Some(name)).map(|(&n, _)| n),
        }
    }

    fn pointer(&self, address_space: u32) -> &Pointer {
        self.pointers.get(&address_space).unwrap_or_else(|| &self.pointers[&0])
    }

    fn extent(&self, types: &Types, ty: TypeId) -> Extent {
        match types[ty] {
            Type::Int(bits) | Type::Byte(bits) => self.int_extent(bits.into()),
            Type::Float(kind) => Extent::exact_or_natural(&self.floats, kind.bits().into()),
            Type::Pointer { address_space } => self.pointer_extent(address_space),
            Type::Label => self.pointer_extent(0),
            Type::Vector { element, lanes } => {
                let bits = self.size_in_bits(types, element).saturating_mul(lanes.min.into());
                Extent::exact_or_natural(&self.vectors, bits)
            }
            Type::X86Amx => Extent { bits: 8192, align: Alignments::of(64, 64) },
            Type::Target(ref target) => self.target_extent(types, target),
            Type::Array { .. } | Type::Struct(_) | Type::Named(_) => self.aggregate_extent(types, ty),
            Type::Void | Type::Metadata | Type::Token | Type::Function(_) => Extent::EMPTY,
        }
    }

    /// An unlisted width is aligned as the next wider one, or else as the widest.
    fn int_extent(&self, bits: u64) -> Extent {
        let listed = self.ints.range(bits..).next().or(self.ints.last_key_value());
        Extent { bits, align: *listed.expect("some widths are always listed").1 }
    }

    fn pointer_extent(&self, address_space: u32) -> Extent {
        let pointer = self.pointer(address_space);
        Extent { bits: pointer.bits.into(), align: pointer.align }
    }

    fn target_extent(&self, types: &Types, target: &TargetType) -> Extent {
        let vector = |bits| Extent::exact_or_natural(&self.vectors, bits);
        match (&*target.name, &*target.types, &*target.ints) {
            (b"aarch64.svcount", ..) => vector(16),
            (b"amdgcn.named.barrier", ..) => vector(128),
            (b"riscv.vector.tuple", &[field], &[count]) => {
                vector(types.primitive_bits(field).max(64).saturating_mul(count.into()))
            }
            (b"spirv.Padding" | b"dx.Padding", _, &[bytes]) => self.int_extent(8).times(bytes.into()),
            (b"spirv.Type", _, &[_, size @ 1..=u32::MAX, unit @ 1..=u32::MAX]) => {
                self.int_extent(unit.into()).times(u64::from(size) * 8 / u64::from(unit))
            }
            (b"spirv.Type" | b"llvm.test.vectorelement", ..) => self.int_extent(32),
            _ if target.properties().sized => self.pointer_extent(0),
            _ => Extent::EMPTY,
        }
    }

    /// Measures the aggregates inside `root` first, without recursion: named structs nest without limit.
    fn aggregate_extent(&self, types: &Types, root: TypeId) -> Extent {
        if let Some(known) = self.measured.borrow().get(&root) {
            return known.extent;
        }
        let mut pending = vec![(root, false)];
        while let Some((ty, parts_done)) = pending.pop() {
            if parts_done {
                let aggregate = self.measure(types, ty);
                self.measured.borrow_mut().insert(ty, aggregate);
            } else if types.is_aggregate(ty) && !self.measured.borrow().contains_key(&ty) {
                // The empty entry ends the walk in a struct that contains itself.
                self.measured
                    .borrow_mut()
                    .insert(ty, Aggregate { extent: Extent::EMPTY, offsets: [].into() });
                pending.push((ty, true));
                pending.extend(types.parts(ty).map(|part| (part, false)));
            }
        }
        self.measured.borrow()[&root].extent
    }

    fn measure(&self, types: &Types, ty: TypeId) -> Aggregate {
        if let Type::Array { element, len } = types[ty] {
            return Aggregate { extent: self.extent(types, element).times(len), offsets: [].into() };
        }
        let packed = types.structure(ty).is_some_and(|body| body.packed);
        let (mut end, mut widest) = (0_u64, Align::ONE);
        let offsets = types.parts(ty).map(|field| {
            let field = self.extent(types, field);
            let align = if packed { Align::ONE } else { field.align.abi };
            let offset = round_up(end, align);
            (end, widest) = (offset.saturating_add(field.stride()), widest.max(align));
            offset
        });
        let offsets = offsets.collect();
        let abi = if packed { Align::ONE } else { widest.max(self.aggregates.abi) };
        let align = Alignments { abi, preferred: widest.max(self.aggregates.preferred) };
        Aggregate { extent: Extent { bits: round_up(end, widest).saturating_mul(8), align }, offsets }
    }
}

impl Alignments {
    /// Each is rounded up to a power of two.
    fn of(abi: u64, preferred: u64) -> Self {
        let align = |bytes: u64| bytes.checked_next_power_of_two().and_then(Align::new).unwrap_or(Align::MAX);
        Self { abi: align(abi), preferred: align(preferred) }
    }
}

impl Extent {
    const EMPTY: Self = Self { bits: 0, align: Alignments { abi: Align::ONE, preferred: Align::ONE } };

    fn exact_or_natural(listed: &BTreeMap<u64, Alignments>, bits: u64) -> Self {
        let bytes = bits.div_ceil(8);
        Self { bits, align: listed.get(&bits).copied().unwrap_or_else(|| Alignments::of(bytes, bytes)) }
    }

    fn stride(self) -> u64 {
        round_up(self.bits.div_ceil(8), self.align.abi)
    }

    fn times(self, count: u64) -> Self {
        Self { bits: self.stride().saturating_mul(8).saturating_mul(count), ..self }
    }
}

fn round_up(bytes: u64, align: Align) -> u64 {
    bytes.checked_next_multiple_of(align.bytes()).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Lanes, StructType};

    #[test]
    fn fields_are_padded_as_the_layout_says() {
        let mut types = Types::default();
        let pair = types.literal_struct(&[TypeId::I8, TypeId::I64, TypeId::I1], false);
        let packed = types.literal_struct(&[TypeId::I8, TypeId::I64], true);
        let (default, wide) = (DataLayout::default(), DataLayout::parse("i64:64").unwrap());
        assert_eq!((default.field_offset(&types, pair, 1), default.alloc_size(&types, pair)), (4, 16));
        assert_eq!((wide.field_offset(&types, pair, 1), wide.alloc_size(&types, pair)), (8, 24));
        assert_eq!((wide.field_offset(&types, packed, 1), wide.alloc_size(&types, packed)), (1, 9));
    }

    #[test]
    fn unlisted_widths_take_the_usual_alignment() {
        let mut types = Types::default();
        let (odd, huge) = (types.int(17), types.int(256));
        let vector = types.vector(TypeId::I32, Lanes { min: 3, scalable: false });
        let layout = DataLayout::default();
        assert_eq!([odd, huge, vector].map(|ty| layout.abi_align(&types, ty).bytes()), [4, 4, 16]);
        assert_eq!([odd, huge, vector].map(|ty| layout.store_size(&types, ty)), [3, 32, 12]);
    }

    #[test]
    fn deep_nesting_needs_no_stack() {
        let mut types = Types::default();
        let mut inner = TypeId::I32;
        for _ in 0..50_000 {
            let outer = types.new_named(None, 0);
            let Type::Named(id) = types[outer] else { unreachable!() };
            types.named[id].body = Some(StructType { fields: [inner, TypeId::I32].into(), packed: false });
            inner = outer;
        }
        assert_eq!(DataLayout::default().alloc_size(&types, inner), 200_004);
    }
}
