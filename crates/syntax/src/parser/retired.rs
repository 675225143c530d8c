//! What took the place of the forms that LLVM 22 no longer reads.

use irpad_source::Diagnostic;

/// Adds a note if `token`, where the error is, was once valid.
pub fn explain(error: Diagnostic, token: &str) -> Diagnostic {
    let note = match token {
        "x86_mmx" => "LLVM 20 removed the x86_mmx type: write <1 x i64>",
        "linker_private" | "linker_private_weak" => "LLVM 3.5 removed this linkage: write 'private'",
        "linkonce_odr_auto_hide" => "LLVM 3.4 removed this linkage: write 'linkonce_odr' with 'unnamed_addr'",
        "deplibs" => "LLVM no longer reads 'deplibs': remove it, or use !llvm.dependent-libraries",
        "noduplicates" => "LLVM 13 renamed this selection kind to 'nodeduplicate'",
        "webkit_jscc" => "LLVM 18 removed this calling convention: leave it out",
        "inrange" => "since LLVM 19 this is written 'getelementptr inrange(START, END) (…)', in bytes",
        "unwind" => "LLVM 3.0 replaced the 'unwind' instruction with 'resume'",
        "malloc" | "free" => "LLVM 2.7 replaced this instruction with a call to the C function",
        "subprograms:" => {
            "LLVM 3.9 removed this list: drop it, and give each DISubprogram that is a definition a 'unit:' field"
        }
        "variables:" => "LLVM 7 renamed this field to 'retainedNodes:'",
        "function:" => "since LLVM 3.8 the function names its subprogram: write 'define … !dbg !N {'",
        "variable:" | "expr:" => {
            "since LLVM 4 the global carries '!dbg !N', where !N is a DIGlobalVariableExpression"
        }
        "!MDLocation" => "LLVM 3.7 renamed this node to !DILocation",
        "DW_TAG_auto_variable" | "DW_TAG_arg_variable" => "since LLVM 3.8 a DILocalVariable has no 'tag:'",
        "DIFlagBlockByrefStruct" | "DIFlagFixedEnum" | "DIFlagTrivial" | "DIFlagMainSubprogram" => {
            "LLVM has removed or renamed this flag: leave it out"
        }
        _ => return error,
    };
    error.with_note(note)
}

pub const EXPLICIT_TYPE: &str = "since LLVM 3.7 the type that is pointed to comes first";
pub const TYPED_ATTRIBUTE: &str =
    "since LLVM 12 this attribute names the type that is pointed to, as in byval(%struct.S)";
pub const CONSTANT_EXPRESSION: &str =
    "LLVM 15 to 21 removed most constant expressions: compute the value with an instruction of the same name";
pub const TYPED_METADATA: &str =
    "since LLVM 3.6 metadata has no type: drop each 'metadata' from its definition";
