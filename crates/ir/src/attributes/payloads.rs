//! What the numbers of the richer attributes mean.

/// Two 32-bit numbers in one payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair(pub u32, pub u32);

impl Pair {
    pub fn unpack(payload: u64) -> Self {
        Self((payload >> 32) as u32, payload as u32)
    }

    pub fn pack(self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.1)
    }
}

keywords! {
    MemoryAccess {
        None = "none",
        Read = "read",
        Write = "write",
        ReadWrite = "readwrite",
    }
}

keywords! {
    MemoryLocation {
        Argument = "argmem",
        Inaccessible = "inaccessiblemem",
        Errno = "errnomem",
        /// All that no other location covers. It is written without a name.
        Other = "",
        Target0 = "target_mem0",
        Target1 = "target_mem1",
    }
}

/// The payload of `memory(…)`: two bits of access for each location, the first lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects(pub u64);

impl MemoryEffects {
    pub fn everywhere(access: MemoryAccess) -> Self {
        MemoryLocation::ALL.iter().fold(Self(0), |effects, &location| effects.with(location, access))
    }

    pub fn at(self, location: MemoryLocation) -> MemoryAccess {
        MemoryAccess::ALL[(self.0 >> (2 * location as u64) & 3) as usize]
    }

    pub fn writes(self, location: MemoryLocation) -> bool {
        self.at(location) >= MemoryAccess::Write
    }

    pub fn writes_anywhere(self) -> bool {
        MemoryLocation::ALL.iter().any(|&location| self.writes(location))
    }

    pub fn with(self, location: MemoryLocation, access: MemoryAccess) -> Self {
        let shift = 2 * location as u64;
        Self(self.0 & !(3 << shift) | (access as u64) << shift)
    }
}

/// The payload of `captures(…)`: bits of [`CAPTURE_COMPONENTS`] for the result, and for all other ways out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Captures {
    pub other: u64,
    pub ret: u64,
}

impl Captures {
    pub fn unpack(payload: u64) -> Self {
        Self { other: payload >> 4, ret: payload & 15 }
    }

    pub fn pack(self) -> u64 {
        self.other << 4 | self.ret
    }
}

/// Names for sets of bits. A name comes before those for parts of it, so printing takes the first that fit.
pub type BitNames = &'static [(&'static str, u64)];

pub const CAPTURE_COMPONENTS: BitNames =
    &[("address", 3), ("address_is_null", 1), ("provenance", 12), ("read_provenance", 4)];

pub const ALLOC_KINDS: BitNames =
    &[("alloc", 1), ("realloc", 2), ("free", 4), ("uninitialized", 8), ("zeroed", 16), ("aligned", 32)];

/// The same bits as the mask of `llvm.is.fpclass`.
#[rustfmt::skip]
pub const FLOAT_CLASSES: BitNames = &[
    ("all", 0x3ff),
    ("nan", 0x3), ("snan", 0x1), ("qnan", 0x2),
    ("inf", 0x204), ("ninf", 0x4), ("pinf", 0x200),
    ("zero", 0x60), ("nzero", 0x20), ("pzero", 0x40),
    ("sub", 0x90), ("nsub", 0x10), ("psub", 0x80),
    ("norm", 0x108), ("nnorm", 0x8), ("pnorm", 0x100),
];

pub const DENORMAL_MODES: [&str; 4] = ["ieee", "preservesign", "positivezero", "dynamic"];
