//! The fields of each kind of node: one table for the parser, the printer and the verifier.

use super::Field;
use super::vocabulary::{self, Vocabulary};

/// How a field is written.
#[derive(Clone, Copy, Debug)]
pub enum FieldType {
    Node {
        nullable: bool,
    },
    /// An empty string is stored as `Null`, unless it differs from a missing one.
    String {
        may_be_empty: bool,
        keeps_empty: bool,
    },
    Bool,
    Unsigned {
        max: u64,
    },
    Signed {
        min: i64,
        max: i64,
    },
    /// An integer of any size, stored as a constant wide enough for it and its sign.
    Wide,
    /// Zero is left out in print, but differs from absence.
    UnsignedOrNode,
    SignedOrNode {
        min: i64,
        nullable: bool,
    },
    /// A number here is short for an `i64` constant, and prints as one.
    ConstantOrNode,
    /// A name from the vocabulary, or a number up to `max`, if there is one.
    Named {
        vocabulary: &'static Vocabulary,
        max: Option<u64>,
    },
    /// Names and numbers joined by `|`.
    Flags(&'static Vocabulary),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Always,
    UnlessDefault,
    Never,
}

#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    pub ty: FieldType,
    pub default: Field,
    pub required: bool,
    pub shown: Shown,
}

impl FieldSpec {
    const fn reference(ty: FieldType) -> Self {
        Self { ty, default: Field::Null, required: false, shown: Shown::UnlessDefault }
    }

    const fn number(ty: FieldType) -> Self {
        Self::reference(ty).or(0)
    }

    const fn named(vocabulary: &'static Vocabulary, max: u64) -> Self {
        Self::number(FieldType::Named { vocabulary, max: Some(max) })
    }

    const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    const fn always(self) -> Self {
        Self { shown: Shown::Always, ..self }
    }

    const fn hidden(self) -> Self {
        Self { shown: Shown::Never, ..self }
    }

    const fn or(self, default: u64) -> Self {
        Self { default: Field::Int(default), ..self }
    }

    /// A number for which zero differs from absence.
    const fn optional(self) -> Self {
        Self { default: Field::Null, ..self }
    }
}

const NODE: FieldSpec = FieldSpec::reference(FieldType::Node { nullable: true });
const NON_NULL: FieldSpec = FieldSpec::reference(FieldType::Node { nullable: false });
const STRING: FieldSpec = FieldSpec::reference(FieldType::String { may_be_empty: true, keeps_empty: false });
const NON_EMPTY: FieldSpec =
    FieldSpec::reference(FieldType::String { may_be_empty: false, keeps_empty: false });
const EXACT_STRING: FieldSpec =
    FieldSpec::reference(FieldType::String { may_be_empty: true, keeps_empty: true });
const WIDE: FieldSpec = FieldSpec::reference(FieldType::Wide);
const BOUND: FieldSpec = FieldSpec::reference(FieldType::SignedOrNode { min: i64::MIN, nullable: true });
const TYPED_BOUND: FieldSpec = FieldSpec::reference(FieldType::ConstantOrNode);
const COUNT: FieldSpec = FieldSpec::reference(FieldType::SignedOrNode { min: -1, nullable: false });
const SIZE: FieldSpec = FieldSpec::reference(FieldType::UnsignedOrNode);
const BOOL: FieldSpec = FieldSpec::number(FieldType::Bool);
const U8: FieldSpec = FieldSpec::number(FieldType::Unsigned { max: 0xff });
const U16: FieldSpec = FieldSpec::number(FieldType::Unsigned { max: 0xffff });
const U32: FieldSpec = FieldSpec::number(FieldType::Unsigned { max: 0xffff_ffff });
const U64: FieldSpec = FieldSpec::number(FieldType::Unsigned { max: u64::MAX });
const I32: FieldSpec = FieldSpec::number(FieldType::Signed { min: i32::MIN as i64, max: i32::MAX as i64 });
const PTRAUTH_KEY: FieldSpec = FieldSpec::number(FieldType::Unsigned { max: 7 });
const DI_FLAGS: FieldSpec = FieldSpec::number(FieldType::Flags(&vocabulary::FLAGS));
const SP_FLAGS: FieldSpec = FieldSpec::number(FieldType::Flags(&vocabulary::SUBPROGRAM_FLAGS));
const TAG: FieldSpec = FieldSpec::named(&vocabulary::TAGS, 0xffff);
const ENCODING: FieldSpec = FieldSpec::named(&vocabulary::ENCODINGS, 0xff);
const LANGUAGE: FieldSpec = FieldSpec::named(&vocabulary::LANGUAGES, 0xffff);
const LANGUAGE_NAME: FieldSpec = FieldSpec::named(&vocabulary::LANGUAGE_NAMES, 0xffff_ffff);
const CONVENTION: FieldSpec = FieldSpec::named(&vocabulary::CONVENTIONS, 0xff);
const VIRTUALITY: FieldSpec = FieldSpec::named(&vocabulary::VIRTUALITIES, 2);
const ENUM_KIND: FieldSpec = FieldSpec::named(&vocabulary::ENUM_KINDS, 1);
const MACRO_KIND: FieldSpec = FieldSpec::named(&vocabulary::MACRO_KINDS, 0xff);
const EMISSION_KIND: FieldSpec = FieldSpec::named(&vocabulary::EMISSION_KINDS, 3);
const NAME_TABLE_KIND: FieldSpec = FieldSpec::named(&vocabulary::NAME_TABLE_KINDS, 3);
const FIXED_POINT_KIND: FieldSpec = FieldSpec::named(&vocabulary::FIXED_POINT_KINDS, 2);
const CHECKSUM_KIND: FieldSpec =
    FieldSpec::number(FieldType::Named { vocabulary: &vocabulary::CHECKSUM_KINDS, max: None });

macro_rules! node_table {
    ($($kind:ident = $keyword:literal [$($numbered:ident),*] { $($key:ident: $spec:expr,)* })*) => {
        keywords! { NodeKind { $($kind = $keyword,)* } }

        impl NodeKind {
            /// In the order that they print.
            pub const fn fields(self) -> &'static [(Key, FieldSpec)] {
                match self { $(Self::$kind => const { &[$((Key::$key, $spec),)*] },)* }
            }

            /// The fields that can refer to nodes, in the order that LLVM stores, and so numbers, them.
            pub(super) fn numbering_order(self) -> &'static [Key] {
                match self { $(Self::$kind => &[$(Key::$numbered,)*],)* }
            }
        }
    };
}

impl NodeKind {
    /// Where a field is among [`Self::fields`].
    #[inline]
    pub fn position(self, key: Key) -> Option<usize> {
        POSITIONS[self as usize][key as usize].map(usize::from)
    }

    /// Whether it is printed where it is used, and never gets a number.
    pub fn is_inline(self) -> bool {
        matches!(self, Self::Expression | Self::ArgList)
    }
}

static POSITIONS: [[Option<u8>; Key::ALL.len()]; NodeKind::ALL.len()] = {
    let mut table = [[None; Key::ALL.len()]; NodeKind::ALL.len()];
    let mut kind = 0;
    while kind < table.len() {
        let fields = NodeKind::ALL[kind].fields();
        let mut position = 0;
        while position < fields.len() {
            table[kind][fields[position].0 as usize] = Some(position as u8);
            position += 1;
        }
        kind += 1;
    }
    table
};

// A subprogram's last four fields are the old way to write `spFlags`; the parser folds them into that.
node_table! {
    Tuple = "" [] {}
    Expression = "DIExpression" [] {}
    ArgList = "DIArgList" [] {}
    AssignId = "DIAssignID" [] {}
    Generic = "GenericDINode" [] {
        Tag: TAG.required().always(), Header: STRING,
    }
    Location = "DILocation" [Scope, InlinedAt] {
        Line: U32.always(), Column: U16, Scope: NON_NULL.required().always(), InlinedAt: NODE,
        IsImplicitCode: BOOL, AtomGroup: U64, AtomRank: U8,
    }
    Subrange = "DISubrange" [Count, LowerBound, UpperBound, Stride] {
        Count: COUNT, LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND,
    }
    GenericSubrange = "DIGenericSubrange" [Count, LowerBound, UpperBound, Stride] {
        Count: BOUND, LowerBound: BOUND, UpperBound: BOUND, Stride: BOUND,
    }
    Enumerator = "DIEnumerator" [] {
        Name: STRING.required().always(), Value: WIDE.required().always(), IsUnsigned: BOOL,
    }
    BasicType = "DIBasicType" [Size] {
        Tag: TAG.or(0x24), Name: STRING, Size: SIZE, Align: U32, DataSize: U32, Encoding: ENCODING,
        NumExtraInhabitants: U32, Flags: DI_FLAGS,
    }
    FixedPointType = "DIFixedPointType" [Size] {
        Tag: TAG.or(0x24), Name: STRING, Size: SIZE, Align: U32, Encoding: ENCODING, Flags: DI_FLAGS,
        Kind: FIXED_POINT_KIND.always(), Factor: I32, Numerator: WIDE, Denominator: WIDE,
    }
    StringType = "DIStringType" [Size, StringLength, StringLengthExpression, StringLocationExpression] {
        Tag: TAG.or(0x12), Name: STRING, StringLength: NODE, StringLengthExpression: NODE,
        StringLocationExpression: NODE, Size: SIZE, Align: U32, Encoding: ENCODING,
    }
    DerivedType = "DIDerivedType" [File, Scope, Size, Offset, BaseType, ExtraData, Annotations] {
        Tag: TAG.required().always(), Name: STRING, Scope: NODE, File: NODE, Line: U32,
        BaseType: NODE.required().always(), Size: SIZE, Align: U32, Offset: SIZE, Flags: DI_FLAGS,
        ExtraData: NODE, DwarfAddressSpace: U32.optional(), Annotations: NODE, PtrAuthKey: PTRAUTH_KEY,
        PtrAuthIsAddressDiscriminated: BOOL.optional(), PtrAuthExtraDiscriminator: U16,
        PtrAuthIsaPointer: BOOL.optional(), PtrAuthAuthenticatesNullValues: BOOL.optional(),
    }
    SubrangeType = "DISubrangeType" [File, Scope, Size, BaseType, LowerBound, UpperBound, Stride, Bias] {
        Name: STRING, Scope: NODE, File: NODE, Line: U32, Size: SIZE, Align: U32, Flags: DI_FLAGS,
        BaseType: NODE.always(), LowerBound: TYPED_BOUND, UpperBound: TYPED_BOUND, Stride: TYPED_BOUND,
        Bias: TYPED_BOUND,
    }
    CompositeType = "DICompositeType" [File, Scope, Size, Offset, BaseType, Elements, VtableHolder,
        TemplateParams, Discriminator, DataLocation, Associated, Allocated, Rank, Annotations,
        Specification, BitStride] {
        Tag: TAG.required().always(), Name: STRING, Scope: NODE, File: NODE, Line: U32, BaseType: NODE,
        Size: SIZE, Align: U32, Offset: SIZE, NumExtraInhabitants: U32, Flags: DI_FLAGS, Elements: NODE,
        RuntimeLang: LANGUAGE, VtableHolder: NODE, TemplateParams: NODE, Identifier: STRING,
        Discriminator: NODE, DataLocation: NODE, Associated: NODE, Allocated: NODE, Rank: BOUND,
        Annotations: NODE, Specification: NODE, EnumKind: ENUM_KIND.optional(), BitStride: NODE,
    }
    SubroutineType = "DISubroutineType" [Types] {
        Flags: DI_FLAGS, Cc: CONVENTION, Types: NODE.required().always(),
    }
    File = "DIFile" [] {
        Filename: STRING.required().always(), Directory: STRING.required().always(),
        ChecksumKind: CHECKSUM_KIND.optional(), Checksum: EXACT_STRING, Source: EXACT_STRING,
    }
    CompileUnit = "DICompileUnit" [File, Enums, RetainedTypes, Globals, Imports, Macros] {
        Language: LANGUAGE.optional(), SourceLanguageName: LANGUAGE_NAME.optional(),
        SourceLanguageVersion: U32, File: NON_NULL.required().always(), Producer: STRING,
        IsOptimized: BOOL.always(), Flags: STRING, RuntimeVersion: U32.always(), SplitDebugFilename: STRING,
        EmissionKind: EMISSION_KIND.always(), Enums: NODE, RetainedTypes: NODE, Globals: NODE,
        Imports: NODE, Macros: NODE, DwoId: U64, SplitDebugInlining: BOOL.or(1),
        DebugInfoForProfiling: BOOL, NameTableKind: NAME_TABLE_KIND, RangesBaseAddress: BOOL,
        Sysroot: STRING, Sdk: STRING,
    }
    Subprogram = "DISubprogram" [File, Scope, Type, Unit, Declaration, RetainedNodes, ContainingType,
        TemplateParams, ThrownTypes, Annotations] {
        Name: STRING, LinkageName: STRING, Scope: NODE.always(), File: NODE, Line: U32, Type: NODE,
        ScopeLine: U32, ContainingType: NODE, VirtualIndex: U32.optional(), ThisAdjustment: I32,
        Flags: DI_FLAGS, SpFlags: SP_FLAGS.always().optional(), Unit: NODE, TemplateParams: NODE,
        Declaration: NODE, RetainedNodes: NODE, ThrownTypes: NODE, Annotations: NODE,
        TargetFuncName: STRING, KeyInstructions: BOOL, IsLocal: BOOL, IsDefinition: BOOL.or(1),
        IsOptimized: BOOL, Virtuality: VIRTUALITY,
    }
    LexicalBlock = "DILexicalBlock" [File, Scope] {
        Scope: NON_NULL.required().always(), File: NODE, Line: U32, Column: U16,
    }
    LexicalBlockFile = "DILexicalBlockFile" [File, Scope] {
        Scope: NON_NULL.required().always(), File: NODE, Discriminator: U32.required().always(),
    }
    Namespace = "DINamespace" [Scope] {
        Name: STRING, Scope: NODE.required().always(), ExportSymbols: BOOL,
    }
    CommonBlock = "DICommonBlock" [Scope, Declaration, File] {
        Scope: NODE.required().always(), Declaration: NODE.always(), Name: STRING, File: NODE, Line: U32,
    }
    Macro = "DIMacro" [] {
        Type: MACRO_KIND.required().always(), Line: U32, Name: STRING.required(), Value: STRING,
    }
    MacroFile = "DIMacroFile" [File, Nodes] {
        Type: MACRO_KIND.hidden().or(3), Line: U32, File: NODE.required().always(), Nodes: NODE,
    }
    Module = "DIModule" [File, Scope] {
        Scope: NODE.required().always(), Name: STRING.required(), ConfigMacros: STRING, IncludePath: STRING,
        Apinotes: STRING, File: NODE, Line: U32, IsDecl: BOOL,
    }
    TemplateTypeParameter = "DITemplateTypeParameter" [Type] {
        Name: STRING, Type: NODE.required().always(), Defaulted: BOOL,
    }
    TemplateValueParameter = "DITemplateValueParameter" [Type, Value] {
        Tag: TAG.or(0x30), Name: STRING, Type: NODE, Defaulted: BOOL, Value: NODE.required().always(),
    }
    GlobalVariable = "DIGlobalVariable" [Scope, File, Type, Declaration, TemplateParams, Annotations] {
        Name: NON_EMPTY, LinkageName: STRING, Scope: NODE.always(), File: NODE, Line: U32, Type: NODE,
        IsLocal: BOOL.always(), IsDefinition: BOOL.always().or(1), Declaration: NODE, TemplateParams: NODE,
        Align: U32, Annotations: NODE,
    }
    LocalVariable = "DILocalVariable" [Scope, File, Type, Annotations] {
        Name: STRING, Arg: U16, Scope: NON_NULL.required().always(), File: NODE, Line: U32, Type: NODE,
        Flags: DI_FLAGS, Align: U32, Annotations: NODE,
    }
    Label = "DILabel" [Scope, File] {
        Scope: NON_NULL.required().always(), Name: STRING.required(), File: NODE.required(),
        Line: U32.required(), Column: U16, IsArtificial: BOOL, CoroSuspendIdx: U32.optional(),
    }
    GlobalVariableExpression = "DIGlobalVariableExpression" [Var, Expr] {
        Var: NODE.required(), Expr: NODE.required(),
    }
    ObjCProperty = "DIObjCProperty" [File, Type] {
        Name: STRING, File: NODE, Line: U32, Setter: STRING, Getter: STRING, Attributes: U32, Type: NODE,
    }
    ImportedEntity = "DIImportedEntity" [Scope, Entity, File, Elements] {
        Tag: TAG.required().always(), Name: STRING, Scope: NODE.required().always(), Entity: NODE,
        File: NODE, Line: U32, Elements: NODE,
    }
}

keywords! {
    /// The name of a field.
    Key {
        Align = "align", Allocated = "allocated", Annotations = "annotations", Apinotes = "apinotes",
        Arg = "arg", Associated = "associated", AtomGroup = "atomGroup", AtomRank = "atomRank",
        Attributes = "attributes", BaseType = "baseType", Bias = "bias", BitStride = "bitStride", Cc = "cc",
        Checksum = "checksum", ChecksumKind = "checksumkind", Column = "column",
        ConfigMacros = "configMacros", ContainingType = "containingType", CoroSuspendIdx = "coroSuspendIdx",
        Count = "count", DataLocation = "dataLocation", DataSize = "dataSize",
        DebugInfoForProfiling = "debugInfoForProfiling", Declaration = "declaration",
        Defaulted = "defaulted", Denominator = "denominator", Directory = "directory",
        Discriminator = "discriminator", DwarfAddressSpace = "dwarfAddressSpace", DwoId = "dwoId",
        Elements = "elements", EmissionKind = "emissionKind", Encoding = "encoding", Entity = "entity",
        EnumKind = "enumKind", Enums = "enums", ExportSymbols = "exportSymbols", Expr = "expr",
        ExtraData = "extraData", Factor = "factor", File = "file", Filename = "filename", Flags = "flags",
        Getter = "getter", Globals = "globals", Header = "header", Identifier = "identifier",
        Imports = "imports", IncludePath = "includePath", InlinedAt = "inlinedAt",
        IsArtificial = "isArtificial", IsDecl = "isDecl", IsDefinition = "isDefinition",
        IsImplicitCode = "isImplicitCode", IsLocal = "isLocal", IsOptimized = "isOptimized",
        IsUnsigned = "isUnsigned", KeyInstructions = "keyInstructions", Kind = "kind",
        Language = "language", Line = "line", LinkageName = "linkageName", LowerBound = "lowerBound",
        Macros = "macros", Name = "name", NameTableKind = "nameTableKind", Nodes = "nodes",
        NumExtraInhabitants = "num_extra_inhabitants", Numerator = "numerator", Offset = "offset",
        Producer = "producer", PtrAuthAuthenticatesNullValues = "ptrAuthAuthenticatesNullValues",
        PtrAuthExtraDiscriminator = "ptrAuthExtraDiscriminator",
        PtrAuthIsAddressDiscriminated = "ptrAuthIsAddressDiscriminated",
        PtrAuthIsaPointer = "ptrAuthIsaPointer", PtrAuthKey = "ptrAuthKey",
        RangesBaseAddress = "rangesBaseAddress", Rank = "rank", RetainedNodes = "retainedNodes",
        RetainedTypes = "retainedTypes", RuntimeLang = "runtimeLang", RuntimeVersion = "runtimeVersion",
        Scope = "scope", ScopeLine = "scopeLine", Sdk = "sdk", Setter = "setter", Size = "size",
        Source = "source", SourceLanguageName = "sourceLanguageName",
        SourceLanguageVersion = "sourceLanguageVersion", Specification = "specification",
        SpFlags = "spFlags", SplitDebugFilename = "splitDebugFilename",
        SplitDebugInlining = "splitDebugInlining", Stride = "stride", StringLength = "stringLength",
        StringLengthExpression = "stringLengthExpression",
        StringLocationExpression = "stringLocationExpression", Sysroot = "sysroot", Tag = "tag",
        TargetFuncName = "targetFuncName", TemplateParams = "templateParams",
        ThisAdjustment = "thisAdjustment", ThrownTypes = "thrownTypes", Type = "type", Types = "types",
        Unit = "unit", UpperBound = "upperBound", Value = "value", Var = "var",
        VirtualIndex = "virtualIndex", Virtuality = "virtuality", VtableHolder = "vtableHolder",
    }
}
