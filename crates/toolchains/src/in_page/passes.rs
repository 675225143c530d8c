//! LLVM 22's passes: what each runs on, and how much of the target it asks for.

use super::{Stop, cannot};

/// Rows of a unit and a name, in the order in which LLVM tries them. `<>` ends the name of a pass with parameters.
const TABLE: &str = include_str!("passes.txt");

/// Where a pass gives `opt` 22's output. A module or a flag may still make an estimate of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    /// It asks the cost model nothing, or only about a GPU or a target's own intrinsics.
    Always,
    /// It asks the cost model. The page has WebAssembly's, and the generic one of a module without a triple.
    WithoutTriple,
    /// It asks a back end, reads the architecture, prints in the order of addresses, or has not been examined.
    Never,
}

// Both lists come from the members of `TargetTransformInfo`, `TargetMachine` and `Triple` that each pass's source
// file uses, itself or through a utility. `docs/toolchains.md` says how to check them.
const ALWAYS: &str = "aa-eval adce add-discriminators alignment-from-assumptions always-inline annotation2metadata \
    assume-builder assume-simplify bdce break-crit-edges called-value-propagation canon-freeze canonicalize-aliases \
    constmerge constraint-elimination correlated-propagation dce deadargelim declare-to-assign \
    drop-unnecessary-assumes dse early-cse elim-avail-extern fix-irreducible flatten-cfg float2int forceattrs \
    function-attrs globaldce globalsplit guard-widening gvn gvn-hoist infer-alignment inferattrs instcombine \
    instnamer instsimplify invalidate irce lcssa libcalls-shrinkwrap loop-bound-split loop-deletion loop-extract \
    loop-instsimplify loop-predication loop-simplify loop-simplifycfg loop-sink lower-atomic \
    lower-constant-intrinsics lower-expect lower-guard-intrinsic lower-invoke lower-switch \
    lower-widenable-condition make-guards-explicit mem2reg memcpyopt mergefunc mergereturn metarenamer \
    mldst-motion move-auto-init name-anon-globals newgvn no-op-cgscc no-op-function no-op-loop no-op-loopnest \
    no-op-module print print-alias-sets print-memderefs print-mustexecute print-predicateinfo print<assumptions> \
    print<block-freq> print<branch-prob> print<cycles> print<da> print<ddg> print<delinearization> \
    print<domtree> print<lazy-value-info> print<loopnest> print<loops> print<memoryssa> \
    print<memoryssa-walker> print<phi-values> print<postdomtree> print<regions> print<scalar-evolution> \
    reassociate redundant-dbg-inst-elim reg2mem require rpo-function-attrs scalarizer sccp sink sroa strip \
    strip-dead-debug-info strip-dead-prototypes strip-debug-declare strip-gc-relocates strip-nondebug \
    strip-nonlinetable-debuginfo tailcallelim unify-loop-exits unreachableblockelim verify verify<cycles> \
    verify<domtree> verify<loops> verify<memoryssa> verify<regions> verify<scalar-evolution>";
const WITHOUT_TRIPLE: &str = "aggressive-instcombine argpromotion attributor attributor-cgscc attributor-light \
    attributor-light-cgscc callsite-splitting chr consthoist coro-annotation-elide coro-cleanup coro-early \
    coro-elide coro-split debugify default dfa-jump-threading div-rem-pairs function-simplification globalopt \
    hotcoldsplit indvars infer-address-spaces inline inliner-wrapper inliner-wrapper-no-mandatory-first \
    internalize ipsccp iroutliner jump-table-to-switch jump-threading licm lnicm load-store-vectorizer \
    loop-distribute loop-flatten loop-fusion loop-idiom loop-interchange loop-load-elim loop-reduce loop-rotate \
    loop-term-fold loop-unroll loop-unroll-and-jam loop-unroll-full loop-vectorize loop-versioning \
    loop-versioning-licm lower-matrix-intrinsics lto-pre-link mergeicmps module-inline nary-reassociate \
    partial-inliner partially-inline-libcalls print<access-info> print<cost-model> print<inline-cost> \
    rewrite-statepoints-for-gc scalarize-masked-mem-intrin scc-oz-module-inliner separate-const-offset-from-gep \
    simple-loop-unswitch simplifycfg slp-vectorizer slsr speculative-execution structurizecfg thinlto-pre-link \
    vector-combine";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    /// Without parameters.
    pub name: &'static str,
    /// `module`, `cgscc`, `function` or `loop`.
    pub unit: &'static str,
    pub exactness: Exactness,
}

/// Every pass of `opt` 22 that works on IR and belongs to no one target, by name.
pub fn passes() -> Vec<Pass> {
    let all = rows().map(|(unit, name)| pass(unit, name));
    let mut passes: Vec<_> = all.filter(|pass| family(pass.name) == pass.name).collect();
    passes.sort_by_key(|pass| pass.name);
    passes.dedup_by_key(|pass| pass.name);
    passes
}

fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    TABLE.lines().filter(|line| !line.starts_with('!')).filter_map(|line| line.split_once(' '))
}

fn pass(unit: &'static str, name: &'static str) -> Pass {
    let name = name.trim_end_matches("<>");
    let is_in = |list: &str| list.split(' ').any(|listed| listed == family(name));
    let exactness = match () {
        _ if is_in(ALWAYS) => Exactness::Always,
        _ if is_in(WITHOUT_TRIPLE) => Exactness::WithoutTriple,
        _ => Exactness::Never,
    };
    Pass { name, unit, exactness }
}

/// `require<aa>` and its like count as one pass.
fn family(name: &str) -> &str {
    name.split_once('<')
        .map(|(stem, _)| stem)
        .filter(|it| matches!(*it, "require" | "invalidate"))
        .unwrap_or(name)
}

/// The pass that an element of a pipeline names.
fn find(element: &str) -> Result<Pass, Stop> {
    let is_named = |name: &str| match name.strip_suffix("<>") {
        Some(stem) => element.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('<')),
        None => element == name,
    };
    match rows().find(|(_, name)| is_named(name)) {
        Some((unit, name)) => Ok(pass(unit, name)),
        None => cannot(format!("has no pass '{element}'")),
    }
}

/// What the pass that an element of a pipeline names runs on.
pub fn unit_of(element: &str) -> Option<&'static str> {
    find(element).ok().map(|pass| pass.unit)
}

/// The passes of a pipeline, without the adaptors around them.
pub fn of_pipeline(pipeline: &str) -> Result<Vec<Pass>, Stop> {
    let elements = pipeline.split([',', ')']).filter_map(|piece| piece.rsplit('(').next());
    elements.filter(|element| !element.is_empty()).map(find).collect()
}

/// Adds the adaptors that the first element implies, as `PassBuilder::parsePassPipeline` does, so that a module
/// pass can follow.
pub fn as_module_pipeline(pipeline: &str) -> Result<String, Stop> {
    let first = pipeline.split([',', '(']).next().unwrap_or_default();
    let stem = first.split('<').next().unwrap_or_default();
    let unit = match stem {
        "module" | "cgscc" | "function" | "coro-cond" | "repeat" => "module",
        "devirt" => "cgscc",
        "loop" | "loop-mssa" => "function",
        _ => find(first)?.unit,
    };
    Ok(match unit {
        "module" => pipeline.into(),
        "loop" if matches!(stem, "licm" | "lnicm") => format!("function(loop-mssa({pipeline}))"),
        "loop" => format!("function(loop({pipeline}))"),
        _ => format!("{unit}({pipeline})"),
    })
}
