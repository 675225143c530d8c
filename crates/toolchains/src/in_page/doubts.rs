//! Why a run of `opt` in the page may not give the bytes of `opt` 22. Each reason is a sentence.

use irpad_syntax::lexer::Kind;
use irpad_target::{Arch, Triple};

use super::command_line::{CommandLine, name_of};
use super::passes::{Exactness, Pass};
use super::source::Source;
use super::target::Target;

/// A release build of `opt` refuses these flags, or prints nothing for them. `*` stands for any ending.
const OF_THIS_BUILD: &str = "aa-trace attributor-function-seed-allow-list attributor-seed-allow-list \
    combiner-aa-only-func coro-elide-info-output-file debug debug-buffer-size debug-counter debug-only \
    dump-sorted-dags emptyline-comment-coverage enable-single-byte-coverage enable-value-profiling filter-view-dags \
    ipt-expensive-asserts limited-coverage-experimental loop-fusion-verbose-debug misched-* pipeliner-max \
    precompute-phys-liveness print-debug-counter pseudo-probe-verify-guid-existence-in-desc sanitizer-early-opt-ep \
    sbvec-always-verify stats stats-json stress-* system-headers-coverage ubsan-guard-checks view-*";

/// These change how text is read, and only the linker gets them.
const FOR_THE_READER: &str = "allow-incomplete-ir disable-auto-upgrade-debug-info non-global-value-max-name-size \
    use-constant-*";

/// `opt` acts on these itself, where the linker does not, or not in the same way.
const READ_BY_OPT: &str = "debug-pass debug-pass-manager denormal-fp-math denormal-fp-math-f32 disable-tail-calls \
    enable-approx-func-fp-math enable-no-infs-fp-math enable-no-nans-fp-math enable-no-signed-zeros-fp-math \
    enable-no-trapping-fp-math enable-unsafe-fp-math exception-model float-abi frame-pointer march \
    print-pipeline-passes stackrealign target-abi time-passes trap-func vector-library";

/// `ConstantFoldFP` calls the host's library for these, and asks it for errors. WebAssembly's reports none.
const FOLDED_BY_HOST: &str = "acos acosh asin asinh atan atan2 atanh cos cosh erf exp exp10 exp2 log log10 log1p \
    log2 logb pow powi sin sincos sinh sqrt tan tanh";

/// The bitcode reader rewrites a module that has one of these, and the text reader does not.
const UPGRADED_IN_BITCODE: [&str; 5] = [
    "\"no-frame-pointer-elim",
    "\"null-pointer-is-valid\"",
    "\"implicit-section-name\"",
    "clang.arc.",
    "strictfp",
];

/// The first part of the name of each intrinsic that belongs to a processor.
const TARGET_PREFIXES: &str = "aarch64 arm hexagon loongarch mips ppc riscv s390 x86";

pub fn first(line: &CommandLine, passes: &[Pass], source: &Source, target: &Target) -> Option<String> {
    let of_passes = || of_target(passes, source, target).or_else(|| of_host(source));
    of_flags(line, target).or_else(|| (!passes.is_empty()).then(of_passes)?).or_else(|| of_bitcode(source))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|listed| listed.strip_suffix('*').map_or(listed == word, |stem| word.starts_with(stem)))
}

pub fn of_flags(line: &CommandLine, target: &Target) -> Option<String> {
    let find = |list| line.flags.iter().map(|flag| name_of(flag)).find(|name| is_among(list, name));
    Some(if line.is_legacy {
        "LLVM in the page ran these passes with the new pass manager, as it lacks the legacy one.".into()
    } else if let Some(flag) = find(OF_THIS_BUILD) {
        format!("-{flag} depends on how LLVM was built, and the one in the page has assertions.")
    } else if let Some(flag) = find(READ_BY_OPT).or(find(FOR_THE_READER)).or_else(|| of_reports(line)) {
        format!("LLVM in the page does not treat -{flag} quite as opt does.")
    } else if !line.processor_flags.is_empty() && target.triple.arch().is_some() {
        "LLVM in the page knows no processors, so -mcpu and -mattr only set attributes.".into()
    } else {
        return None;
    })
}

/// A flag that reports on each pass, where that needs another program, or `opt`'s last passes are not the linker's.
fn of_reports(line: &CommandLine) -> Option<&str> {
    let ends_otherwise = line.disables_verify || !(line.writes_text || line.disables_output);
    let differs = |flag: &&String| match flag.split_once('=') {
        Some(("print-changed", style)) if style.contains("diff") || style.contains("dot-cfg") => true,
        _ => ends_otherwise && is_among("print-* opt-bisect*", flag),
    };
    line.flags.iter().find(differs).map(String::as_str)
}

fn of_target(passes: &[Pass], source: &Source, target: &Target) -> Option<String> {
    let find = |exactness| passes.iter().find(|pass| pass.exactness == exactness).map(|pass| pass.name);
    if let Some(pass) = find(Exactness::Never) {
        return Some(format!(
            "'{pass}' may depend on the target or on the build of LLVM, and the page has its own."
        ));
    }
    let triple = &target.triple;
    if triple.arch().is_none() || target.is_wasm() {
        return None;
    }
    let arch = triple.arch_name();
    let is_of_target = |name: &&str| {
        let prefix = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
        prefix.is_some_and(|prefix| is_among(TARGET_PREFIXES, prefix))
    };
    let may_use_library = || source.tokens(Kind::Word).any(|word| is_among("call declare frem invoke", word));
    // `insertSinCosCall` chooses the type of its result by the architecture.
    let may_pair_sinpi = || source.globals().any(|name| name.contains("sinpi"));
    Some(if let Some(pass) = find(Exactness::WithoutTriple) {
        let pass = if pass == "default" { "This pipeline".into() } else { format!("'{pass}'") };
        format!("{pass} asks for the costs of {arch}, and LLVM in the page answers with generic ones.")
    } else if !is_plain_processor(triple) {
        format!("Any pass may ask about {arch}, and LLVM in the page lacks that target.")
    } else if let Some(intrinsic) = source.globals().find(is_of_target) {
        format!("Only the {arch} target can simplify {intrinsic}, and LLVM in the page lacks it.")
    } else if (!has_library_of_its_system(triple) && may_use_library()) || may_pair_sinpi() {
        format!("LLVM in the page does not know the library functions of {triple}.")
    } else {
        return None;
    })
}

/// Whether the target has no alias analysis, divergence or rules for address spaces of its own.
fn is_plain_processor(triple: &Triple) -> bool {
    use Arch::*;
    matches!(
        triple.arch(),
        Some(AArch64 | Arm | Hexagon | LoongArch32 | LoongArch64 | Mips | Mips64 | PowerPc | PowerPc64)
            | Some(RiscV32 | RiscV64 | SystemZ | X86 | X86_64)
    ) && !triple.os_is(&["aix", "zos"])
}

/// Whether `TargetLibraryInfoImpl` is the same for WebAssembly on that system.
fn has_library_of_its_system(triple: &Triple) -> bool {
    match triple.arch() {
        _ if triple.is_windows() => false,
        Some(Arch::X86) => !triple.is_darwin(),
        arch => matches!(arch, Some(Arch::AArch64 | Arch::Arm | Arch::X86_64)),
    }
}

fn of_host(source: &Source) -> Option<String> {
    let is_folded = |name: &&str| {
        let stem = name.trim_start_matches("__").trim_end_matches("_finite");
        let is_listed = |word| is_among(FOLDED_BY_HOST, word);
        match name.strip_prefix("llvm.") {
            Some(intrinsic) => intrinsic.split('.').any(is_listed),
            None => is_listed(stem) || stem.strip_suffix(['f', 'l']).is_some_and(is_listed),
        }
    };
    let name = source.globals().find(is_folded)?;
    Some(format!(
        "LLVM folds {name} with the math library of the machine that it runs on, and the page has another."
    ))
}

fn of_bitcode(source: &Source) -> Option<String> {
    let body = String::from_utf8_lossy(&source.body);
    let word = UPGRADED_IN_BITCODE.iter().find(|word| body.contains(*word))?.trim_matches(['"', '.']);
    Some(format!("LLVM in the page gets the module as bitcode, whose reader may rewrite '{word}'."))
}
