//! The table of attributes, in the order that LLVM prints them.

bitflags::bitflags! {
    /// Where an attribute may stand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Places: u8 {
        const FUNCTION = 1;
        const PARAM = 2;
        const RETURN = 4;
    }
}

/// What follows an attribute's keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload {
    None,
    Type,
    Align,
    Bytes,
    /// Bits of [`super::ALLOC_KINDS`].
    AllocKind,
    /// A [`super::Pair`]: the parameter with the size, and that with the count or else `u32::MAX`.
    AllocSize,
    /// A [`super::Captures`].
    Captures,
    /// Four indices into [`super::DENORMAL_MODES`], a byte each: output and input, then the same for `float`.
    Denormals,
    /// A [`super::MemoryEffects`].
    Memory,
    /// Bits of [`super::FLOAT_CLASSES`].
    FloatClasses,
    /// 1 for `sync`, 2 for `async`.
    UnwindTable,
    /// A [`super::Pair`]: the least `vscale`, and the greatest or else 0.
    VScaleRange,
    Range,
    Initializes,
}

macro_rules! attribute_table {
    ($($kind:ident = $keyword:literal, $payload:ident, $($place:ident)|+;)*) => {
        keywords! { AttrKind { $($kind = $keyword,)* } }

        impl AttrKind {
            pub fn payload(self) -> Payload {
                match self { $(Self::$kind => Payload::$payload,)* }
            }

            pub fn places(self) -> Places {
                match self { $(Self::$kind => $(Places::$place)|+,)* }
            }
        }
    };
}

impl AttrKind {
    pub fn is_newer_than_22(self) -> bool {
        matches!(self, Self::NoIpa | Self::NoOutline | Self::DenormalFpEnv)
    }
}

attribute_table! {
    AllocAlign = "allocalign", None, PARAM;
    AllocatedPointer = "allocptr", None, PARAM;
    AlwaysInline = "alwaysinline", None, FUNCTION;
    Builtin = "builtin", None, FUNCTION;
    Cold = "cold", None, FUNCTION;
    Convergent = "convergent", None, FUNCTION;
    CoroDestroyOnlyWhenComplete = "coro_only_destroy_when_complete", None, FUNCTION;
    CoroElideSafe = "coro_elide_safe", None, FUNCTION;
    DeadOnReturn = "dead_on_return", None, PARAM;
    DeadOnUnwind = "dead_on_unwind", None, PARAM;
    DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation", None, FUNCTION;
    FnRetThunkExtern = "fn_ret_thunk_extern", None, FUNCTION;
    Hot = "hot", None, FUNCTION;
    HybridPatchable = "hybrid_patchable", None, FUNCTION;
    ImmArg = "immarg", None, PARAM;
    InReg = "inreg", None, PARAM | RETURN;
    InlineHint = "inlinehint", None, FUNCTION;
    JumpTable = "jumptable", None, FUNCTION;
    MinSize = "minsize", None, FUNCTION;
    MustProgress = "mustprogress", None, FUNCTION;
    Naked = "naked", None, FUNCTION;
    Nest = "nest", None, PARAM;
    NoAlias = "noalias", None, PARAM | RETURN;
    NoBuiltin = "nobuiltin", None, FUNCTION;
    NoCallback = "nocallback", None, FUNCTION;
    NoCfCheck = "nocf_check", None, FUNCTION;
    NoCreateUndefOrPoison = "nocreateundeforpoison", None, FUNCTION;
    NoDivergenceSource = "nodivergencesource", None, FUNCTION;
    NoDuplicate = "noduplicate", None, FUNCTION;
    NoExt = "noext", None, PARAM | RETURN;
    NoFree = "nofree", None, FUNCTION | PARAM;
    NoIpa = "noipa", None, FUNCTION;
    NoImplicitFloat = "noimplicitfloat", None, FUNCTION;
    NoInline = "noinline", None, FUNCTION;
    NoMerge = "nomerge", None, FUNCTION;
    NoOutline = "nooutline", None, FUNCTION;
    NoProfile = "noprofile", None, FUNCTION;
    NoRecurse = "norecurse", None, FUNCTION;
    NoRedZone = "noredzone", None, FUNCTION;
    NoReturn = "noreturn", None, FUNCTION;
    NoSanitizeBounds = "nosanitize_bounds", None, FUNCTION;
    NoSanitizeCoverage = "nosanitize_coverage", None, FUNCTION;
    NoSync = "nosync", None, FUNCTION;
    NoUndef = "noundef", None, PARAM | RETURN;
    NoUnwind = "nounwind", None, FUNCTION;
    NonLazyBind = "nonlazybind", None, FUNCTION;
    NonNull = "nonnull", None, PARAM | RETURN;
    NullPointerIsValid = "null_pointer_is_valid", None, FUNCTION;
    OptForFuzzing = "optforfuzzing", None, FUNCTION;
    OptimizeForDebugging = "optdebug", None, FUNCTION;
    OptimizeForSize = "optsize", None, FUNCTION;
    OptimizeNone = "optnone", None, FUNCTION;
    PresplitCoroutine = "presplitcoroutine", None, FUNCTION;
    ReadNone = "readnone", None, PARAM;
    ReadOnly = "readonly", None, PARAM;
    Returned = "returned", None, PARAM;
    ReturnsTwice = "returns_twice", None, FUNCTION;
    SExt = "signext", None, PARAM | RETURN;
    SafeStack = "safestack", None, FUNCTION;
    SanitizeAddress = "sanitize_address", None, FUNCTION;
    SanitizeAllocToken = "sanitize_alloc_token", None, FUNCTION;
    SanitizeHwAddress = "sanitize_hwaddress", None, FUNCTION;
    SanitizeMemTag = "sanitize_memtag", None, FUNCTION;
    SanitizeMemory = "sanitize_memory", None, FUNCTION;
    SanitizeNumericalStability = "sanitize_numerical_stability", None, FUNCTION;
    SanitizeRealtime = "sanitize_realtime", None, FUNCTION;
    SanitizeRealtimeBlocking = "sanitize_realtime_blocking", None, FUNCTION;
    SanitizeThread = "sanitize_thread", None, FUNCTION;
    SanitizeType = "sanitize_type", None, FUNCTION;
    ShadowCallStack = "shadowcallstack", None, FUNCTION;
    SkipProfile = "skipprofile", None, FUNCTION;
    Speculatable = "speculatable", None, FUNCTION;
    SpeculativeLoadHardening = "speculative_load_hardening", None, FUNCTION;
    StackProtect = "ssp", None, FUNCTION;
    StackProtectReq = "sspreq", None, FUNCTION;
    StackProtectStrong = "sspstrong", None, FUNCTION;
    StrictFp = "strictfp", None, FUNCTION;
    SwiftAsync = "swiftasync", None, PARAM;
    SwiftError = "swifterror", None, PARAM;
    SwiftSelf = "swiftself", None, PARAM;
    WillReturn = "willreturn", None, FUNCTION;
    Writable = "writable", None, PARAM;
    WriteOnly = "writeonly", None, PARAM;
    ZExt = "zeroext", None, PARAM | RETURN;
    ByRef = "byref", Type, PARAM;
    ByVal = "byval", Type, PARAM;
    ElementType = "elementtype", Type, PARAM;
    InAlloca = "inalloca", Type, PARAM;
    Preallocated = "preallocated", Type, FUNCTION | PARAM;
    StructRet = "sret", Type, PARAM;
    Alignment = "align", Align, PARAM | RETURN;
    AllocKind = "allockind", AllocKind, FUNCTION;
    AllocSize = "allocsize", AllocSize, FUNCTION;
    Captures = "captures", Captures, PARAM;
    DenormalFpEnv = "denormal_fpenv", Denormals, FUNCTION;
    Dereferenceable = "dereferenceable", Bytes, PARAM | RETURN;
    DereferenceableOrNull = "dereferenceable_or_null", Bytes, PARAM | RETURN;
    Memory = "memory", Memory, FUNCTION;
    NoFpClass = "nofpclass", FloatClasses, PARAM | RETURN;
    StackAlignment = "alignstack", Align, FUNCTION | PARAM | RETURN;
    UwTable = "uwtable", UnwindTable, FUNCTION;
    VScaleRange = "vscale_range", VScaleRange, FUNCTION;
    Range = "range", Range, PARAM | RETURN;
    Initializes = "initializes", Initializes, PARAM;
}
