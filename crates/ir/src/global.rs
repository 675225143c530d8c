//! Functions, variables, aliases and ifuncs.

use irpad_source::Span;

use crate::symbols::Symbols;
use crate::{Align, ArgId, Attachments, AttrList, AttrSet, BlockId, Name, TypeId, Value};

#[derive(Clone, Debug)]
pub struct Global {
    pub kind: GlobalKind,
    /// The type of its address.
    pub ty: TypeId,
    /// The type of what is at that address: for a function, its signature.
    pub value_type: TypeId,
    pub linkage: Linkage,
    pub dso_local: bool,
    pub visibility: Visibility,
    pub dll_storage: Option<DllStorage>,
    pub thread_local: Option<TlsModel>,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub section: Option<Name>,
    pub partition: Option<Name>,
    pub comdat: Option<Name>,
    pub align: Option<Align>,
    pub attachments: Attachments,
    /// Its name in the text. What a pass adds has the span of what caused it, or an empty one.
    pub span: Span,
    pub(crate) name: Option<Name>,
    pub(crate) erased: bool,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    Variable(Variable),
    Function(Box<Function>),
    Alias { aliasee: Value },
    IFunc { resolver: Value },
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub initializer: Option<Value>,
    pub constant: bool,
    pub externally_initialized: bool,
    pub code_model: Option<CodeModel>,
    /// Sorted, without repeats.
    pub sanitizers: Vec<Sanitizer>,
    pub attributes: AttrSet,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Set if its name is that of an intrinsic, even if its signature does not fit.
    pub intrinsic: Option<crate::Intrinsic>,
    pub convention: CallingConv,
    pub attributes: AttrList,
    pub gc: Option<Name>,
    pub prefix: Option<Value>,
    pub prologue: Option<Value>,
    pub personality: Option<Value>,
    pub arguments: Vec<ArgId>,
    /// In order, the entry first. A declaration has none.
    pub blocks: Vec<BlockId>,
    pub(crate) symbols: Symbols,
}

impl Global {
    /// An external global with every option at its default.
    pub fn new(kind: GlobalKind, ty: TypeId, value_type: TypeId, span: Span) -> Self {
        Self {
            kind,
            ty,
            value_type,
            linkage: Linkage::External,
            dso_local: false,
            visibility: Visibility::Default,
            dll_storage: None,
            thread_local: None,
            unnamed_addr: None,
            section: None,
            partition: None,
            comdat: None,
            align: None,
            attachments: Attachments::default(),
            span,
            name: None,
            erased: false,
        }
    }

    pub fn as_function(&self) -> Option<&Function> {
        if let GlobalKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn as_variable(&self) -> Option<&Variable> {
        if let GlobalKind::Variable(variable) = &self.kind { Some(variable) } else { None }
    }

    pub fn is_declaration(&self) -> bool {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.initializer.is_none(),
            GlobalKind::Function(function) => function.blocks.is_empty(),
            GlobalKind::Alias { .. } | GlobalKind::IFunc { .. } => false,
        }
    }

    /// Whether linkage or visibility already says `dso_local`, which is then not printed.
    pub fn is_implicitly_dso_local(&self) -> bool {
        self.linkage.is_local()
            || self.visibility != Visibility::Default && self.linkage != Linkage::ExternWeak
    }

    /// The constants that it holds: an initializer, an aliasee, a personality and the like.
    pub fn operands(&self) -> impl Iterator<Item = Value> + use<> {
        let operands = match &self.kind {
            GlobalKind::Variable(variable) => [variable.initializer, None, None],
            GlobalKind::Function(function) => [function.personality, function.prefix, function.prologue],
            &GlobalKind::Alias { aliasee: target } | &GlobalKind::IFunc { resolver: target } => {
                [Some(target), None, None]
            }
        };
        operands.into_iter().flatten()
    }
}

keywords! {
    Linkage {
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    pub fn suits_declaration(self) -> bool {
        matches!(self, Self::External | Self::ExternWeak)
    }

    pub fn suits_alias(self) -> bool {
        !matches!(self, Self::Common | Self::Appending | Self::ExternWeak)
    }
}

keywords! {
    Visibility {
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

keywords! {
    DllStorage {
        Import = "dllimport",
        Export = "dllexport",
    }
}

keywords! {
    TlsModel {
        /// Written as a bare `thread_local`.
        GeneralDynamic = "",
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

keywords! {
    UnnamedAddr {
        Global = "unnamed_addr",
        Local = "local_unnamed_addr",
    }
}

keywords! {
    CodeModel {
        Tiny = "tiny",
        Small = "small",
        Kernel = "kernel",
        Medium = "medium",
        Large = "large",
    }
}

keywords! {
    Sanitizer {
        NoAddress = "no_sanitize_address",
        NoHwAddress = "no_sanitize_hwaddress",
        Memtag = "sanitize_memtag",
        AddressDynInit = "sanitize_address_dyninit",
    }
}

keywords! {
    /// How the linker chooses among comdats of one name.
    ComdatKind {
        Any = "any",
        ExactMatch = "exactmatch",
        Largest = "largest",
        NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}

/// A calling convention, by LLVM's number for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallingConv(pub u32);

impl CallingConv {
    pub const C: Self = Self(0);
    /// `riscv_vls_cc(32)`. Each doubling of the length, up to 65536, is the next number.
    pub const RISCV_VLS_32: Self = Self(112);

    #[rustfmt::skip]
    pub const KEYWORDS: &[(&str, u32)] = &[
        ("ccc", 0), ("fastcc", 8), ("coldcc", 9), ("ghccc", 10), ("anyregcc", 13), ("preserve_mostcc", 14),
        ("preserve_allcc", 15), ("swiftcc", 16), ("cxx_fast_tlscc", 17), ("tailcc", 18),
        ("cfguard_checkcc", 19), ("swifttailcc", 20), ("preserve_nonecc", 21), ("x86_stdcallcc", 64),
        ("x86_fastcallcc", 65), ("arm_apcscc", 66), ("arm_aapcscc", 67), ("arm_aapcs_vfpcc", 68),
        ("msp430_intrcc", 69), ("x86_thiscallcc", 70), ("ptx_kernel", 71), ("ptx_device", 72),
        ("spir_func", 75), ("spir_kernel", 76), ("intel_ocl_bicc", 77), ("x86_64_sysvcc", 78), ("win64cc", 79),
        ("x86_vectorcallcc", 80), ("hhvmcc", 81), ("hhvm_ccc", 82), ("x86_intrcc", 83), ("avr_intrcc", 84),
        ("avr_signalcc", 85), ("amdgpu_vs", 87), ("amdgpu_gs", 88), ("amdgpu_ps", 89), ("amdgpu_cs", 90),
        ("amdgpu_kernel", 91), ("x86_regcallcc", 92), ("amdgpu_hs", 93), ("amdgpu_ls", 95), ("amdgpu_es", 96),
        ("aarch64_vector_pcs", 97), ("aarch64_sve_vector_pcs", 98), ("amdgpu_gfx", 100),
        ("aarch64_sme_preservemost_from_x0", 102), ("aarch64_sme_preservemost_from_x2", 103),
        ("amdgpu_cs_chain", 104), ("amdgpu_cs_chain_preserve", 105), ("m68k_rtdcc", 106), ("graalcc", 107),
        ("riscv_vector_cc", 110), ("aarch64_sme_preservemost_from_x1", 111), ("amdgpu_gfx_whole_wave", 124),
        ("cheriot_compartmentcallcc", 125), ("cheriot_compartmentcalleecc", 126),
        ("cheriot_librarycallcc", 127),
    ];

    pub fn from_keyword(word: &str) -> Option<Self> {
        Self::KEYWORDS.iter().find(|row| row.0 == word).map(|row| Self(row.1))
    }

    pub fn keyword(self) -> Option<&'static str> {
        Self::KEYWORDS.iter().find(|row| row.1 == self.0).map(|row| row.0)
    }
}
