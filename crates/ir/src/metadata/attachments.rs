use thin_vec::ThinVec;

use super::{MetadataId, MetadataStore};

/// The name of an attachment, such as `!dbg`. Attachments print in the order of these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MdKind(u32);

macro_rules! fixed_kinds {
    ($($number:literal $constant:ident $name:literal,)*) => {
        impl MdKind {
            $(pub const $constant: Self = Self($number);)*
        }

        const FIXED_KINDS: &[&str] = &[$($name,)*];
    };
}

fixed_kinds! {
    0 DBG "dbg", 1 TBAA "tbaa", 2 PROF "prof", 3 FPMATH "fpmath", 4 RANGE "range",
    5 TBAA_STRUCT "tbaa.struct", 6 INVARIANT_LOAD "invariant.load", 7 ALIAS_SCOPE "alias.scope",
    8 NOALIAS "noalias", 9 NONTEMPORAL "nontemporal",
    10 MEM_PARALLEL_LOOP_ACCESS "llvm.mem.parallel_loop_access", 11 NONNULL "nonnull",
    12 DEREFERENCEABLE "dereferenceable", 13 DEREFERENCEABLE_OR_NULL "dereferenceable_or_null",
    14 MAKE_IMPLICIT "make.implicit", 15 UNPREDICTABLE "unpredictable",
    16 INVARIANT_GROUP "invariant.group", 17 ALIGN "align", 18 LOOP "llvm.loop", 19 TYPE "type",
    20 SECTION_PREFIX "section_prefix", 21 ABSOLUTE_SYMBOL "absolute_symbol", 22 ASSOCIATED "associated",
    23 CALLEES "callees", 24 IRR_LOOP "irr_loop", 25 ACCESS_GROUP "llvm.access.group",
    26 CALLBACK "callback", 27 PRESERVE_ACCESS_INDEX "llvm.preserve.access.index",
    28 VCALL_VISIBILITY "vcall_visibility", 29 NOUNDEF "noundef", 30 ANNOTATION "annotation",
    31 NOSANITIZE "nosanitize", 32 FUNC_SANITIZE "func_sanitize", 33 EXCLUDE "exclude",
    34 MEMPROF "memprof", 35 CALLSITE "callsite", 36 KCFI_TYPE "kcfi_type", 37 PCSECTIONS "pcsections",
    38 ASSIGN_ID "DIAssignID", 39 CORO_OUTSIDE_FRAME "coro.outside.frame", 40 MMRA "mmra",
    41 NOALIAS_ADDRSPACE "noalias.addrspace", 42 CALLEE_TYPE "callee_type", 43 NOFREE "nofree",
    44 CAPTURES "captures", 45 ALLOC_TOKEN "alloc_token", 46 IMPLICIT_REF "implicit.ref",
}

impl MetadataStore {
    pub fn kind(&mut self, name: &[u8]) -> MdKind {
        let fixed = FIXED_KINDS.iter().position(|kind| kind.as_bytes() == name);
        MdKind(
            fixed.unwrap_or_else(|| FIXED_KINDS.len() + self.custom_kinds.insert_full(name.into()).0) as u32
        )
    }

    pub fn kind_name(&self, kind: MdKind) -> &[u8] {
        match FIXED_KINDS.get(kind.0 as usize) {
            Some(name) => name.as_bytes(),
            None => &self.custom_kinds[kind.0 as usize - FIXED_KINDS.len()],
        }
    }
}

/// The nodes attached to an instruction or a global, sorted by kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attachments(ThinVec<(MdKind, MetadataId)>);

impl Attachments {
    pub fn iter(&self) -> impl Iterator<Item = (MdKind, MetadataId)> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, kind: MdKind) -> Option<MetadataId> {
        self.iter().find(|entry| entry.0 == kind).map(|entry| entry.1)
    }

    /// Keeps others of the same kind, as a global may have several.
    pub fn add(&mut self, kind: MdKind, node: MetadataId) {
        self.0.insert(self.0.partition_point(|entry| entry.0 <= kind), (kind, node));
    }

    pub fn set(&mut self, kind: MdKind, node: MetadataId) {
        self.remove(kind);
        self.add(kind, node);
    }

    pub fn remove(&mut self, kind: MdKind) {
        self.0.retain(|entry| entry.0 != kind);
    }

    pub(super) fn nodes_mut(&mut self) -> impl Iterator<Item = &mut MetadataId> {
        self.0.iter_mut().map(|entry| &mut entry.1)
    }
}
