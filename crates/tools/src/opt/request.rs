//! `opt`'s command line.

use irpad_passes::{
    EVL_OVERRIDE_FLAG, MASK_OVERRIDE_FLAG, Options, PRE_ISEL_LOWERING, Pass, Pipeline, PipelineError, Stage,
    Strategy, Transform,
};

use super::target::TargetFlags;
use crate::flags::{Args, Command, Flag, Kind};
use crate::{Host, Output, Record};

const TEXT: Flag = Flag::new("S", Kind::Switch, "Print the module as text");
const OUTPUT: Flag = Flag::new("o", Kind::Text, "Write to this file");
const NO_OUTPUT: Flag = Flag::new("disable-output", Kind::Switch, "Print no module");
const PASSES: Flag = Flag::new("passes", Kind::Text, "The passes to run, such as expand-vp,verify");
const P: Flag = Flag::new("p", Kind::Text, "Short for --passes");
const SKIP_UNIFORM: Flag = Flag::new("structurizecfg-skip-uniform-regions", Kind::Switch, "");
const TRANSFORMS: Kind = Kind::Choice(&["Legal", "Discard", "Convert"]);
const EVL_OVERRIDE: Flag =
    Flag::new(EVL_OVERRIDE_FLAG, TRANSFORMS, "What becomes of each EVL, on any target");
const MASK_OVERRIDE: Flag =
    Flag::new(MASK_OVERRIDE_FLAG, TRANSFORMS, "What becomes of each VP call, on any target");
const TRIPLE: Flag = Flag::new("mtriple", Kind::Text, "Replace the module's triple");
const CPU: Flag = Flag::new("mcpu", Kind::Text, "The processor of functions that name none");
const FEATURES: Flag = Flag::new("mattr", Kind::List, "Features to add to every function, such as +v");
const LAYOUT: Flag = Flag::new("data-layout", Kind::Text, "Replace the module's data layout");
const NO_VERIFY: Flag = Flag::new("disable-verify", Kind::Switch, "Do not verify the input");
const VERIFY_EACH: Flag = Flag::new("verify-each", Kind::Switch, "Verify after each pass");
const ALIAS_ANALYSES: Flag = Flag::new("aa-pipeline", Kind::Text, "");

/// `opt` 22 takes passes as flags only if one of them belongs to a back end.
const BACK_END_PASSES: [&str; 5] = [
    PRE_ISEL_LOWERING,
    "structurizecfg",
    "amdgpu-annotate-uniform",
    "si-annotate-control-flow",
    "expand-reductions",
];

const COMMAND: Command = Command {
    name: "opt",
    usage: "<input .ll file>",
    flags: &[
        TEXT,
        OUTPUT,
        NO_OUTPUT,
        PASSES,
        P,
        SKIP_UNIFORM,
        EVL_OVERRIDE,
        MASK_OVERRIDE,
        TRIPLE,
        CPU,
        FEATURES,
        LAYOUT,
        NO_VERIFY,
        VERIFY_EACH,
        // These concern terminals, cached analyses, or passes that irpad lacks.
        Flag::new("simplifycfg-require-and-preserve-domtree", Kind::Switch, ""),
        Flag::new("f", Kind::Switch, ""),
        ALIAS_ANALYSES,
        Flag::new("eagerly-invalidate-analyses", Kind::Switch, ""),
        Flag::new("verify-analysis-invalidation", Kind::Switch, ""),
        Flag::new("verify-dom-info", Kind::Switch, ""),
        Flag::new("verify-loop-info", Kind::Switch, ""),
        Flag::new("verify-memoryssa", Kind::Switch, ""),
    ],
    max_positionals: 1,
    keeps_unknown: true,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Program {
    #[default]
    Opt,
    Assembler,
    Disassembler,
}

impl Program {
    pub fn name(self) -> &'static str {
        match self {
            Self::Opt => "opt",
            Self::Assembler => "llvm-as",
            Self::Disassembler => "llvm-dis",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Destination {
    #[default]
    Nowhere,
    Stdout,
    File(String),
}

impl Destination {
    /// From the value of `-o`.
    pub fn named(path: Option<&str>) -> Self {
        match path {
            Some("/dev/null") => Self::Nowhere,
            None | Some("" | "-") => Self::Stdout,
            Some(path) => Self::File(path.into()),
        }
    }
}

#[derive(Default)]
pub(super) struct Request {
    pub program: Program,
    /// All that the rest was read from.
    pub words: Vec<String>,
    pub input: String,
    pub destination: Destination,
    pub writes_bitcode: bool,
    pub pipeline: Pipeline,
    pub options: Options,
    pub target: TargetFlags,
    pub verifies: bool,
    pub verifies_each: bool,
    /// Whether it has both `-o` and `-disable-output`, of which LLVM warns.
    pub ignores_output_file: bool,
    pub not_in_llvm: Vec<String>,
    /// Whether it uses a name that only irpad has, so that there is no answer of LLVM's to match.
    pub is_own: bool,
    /// Whether it names a pass by a flag that `opt` 22 takes only for a module with a target.
    pub needs_target_in_llvm: bool,
}

impl Request {
    /// An error is all that the tool has to say.
    pub fn parse(words: &[String], host: &mut dyn Host) -> Result<Self, Box<Output<Record>>> {
        let mut args = COMMAND.parse(words, host).map_err(Output::from)?;
        let flags: Vec<String> =
            args.unknown.iter().map(|word| word.trim_start_matches('-').into()).collect();
        let known = host.ir_settings().passes;
        let flagged = flagged_passes(&mut args, known);
        let pipeline = pipeline(&args, &flagged, known)?;
        if let Some(word) = args.unknown.first() {
            let flag = word.split('=').next().unwrap_or(word);
            return Err(Output::lacking("opt", format!("flag '{flag}'")).into());
        }
        if args.positionals.len() > 1 {
            return Err(Output::failure(1, "opt: Too many positional arguments specified!").into());
        }
        if let Some(query @ ("native" | "help")) = args.value(CPU) {
            return Err(Output::lacking("opt", format!("flag '-mcpu={query}'")).into());
        }
        if args.values(FEATURES).any(|feature| feature.trim_start_matches('+').ends_with("help")) {
            return Err(Output::lacking("opt", "flag '-mattr=help'".into()).into());
        }
        check_alias_analyses(args.value(ALIAS_ANALYSES).unwrap_or("default"), &pipeline)?;
        let own_passes = pipeline.stages.iter().map(|stage| stage.pass).filter(|pass| !pass.in_llvm);
        let mut not_in_llvm: Vec<_> = own_passes.map(|pass| format!("pass '{}'", pass.name)).collect();
        let is_own = !not_in_llvm.is_empty() || flags.iter().any(|flag| flag == "expandvp");
        let is_for_back_end = flags.iter().any(|flag| BACK_END_PASSES.contains(&flag.as_str()));
        let retired = flags.iter().filter(|&flag| !is_for_back_end || flag == "expandvp");
        not_in_llvm.extend(retired.map(|flag| format!("flag '--{flag}'")));
        let text = |flag| args.value(flag).unwrap_or_default();
        Ok(Self {
            words: args.words.clone(),
            program: Program::Opt,
            input: args.positionals.first().map_or("-", String::as_str).into(),
            destination: if args.is_on(NO_OUTPUT) {
                Destination::Nowhere
            } else {
                Destination::named(args.value(OUTPUT))
            },
            writes_bitcode: !args.is_on(TEXT),
            pipeline,
            options: Options {
                vp_override: vp_override(&args),
                is_legacy: !flagged.is_empty(),
                ..Options::default()
            },
            target: TargetFlags::new(text(TRIPLE), text(LAYOUT), text(CPU), args.values(FEATURES)),
            verifies: !args.is_on(NO_VERIFY),
            verifies_each: args.is_on(VERIFY_EACH),
            ignores_output_file: args.is_on(NO_OUTPUT) && args.value(OUTPUT).is_some(),
            not_in_llvm,
            is_own,
            needs_target_in_llvm: flags.iter().any(|flag| flag == PRE_ISEL_LOWERING),
        })
    }
}

/// The name in `-passes=` of the pass that a word such as `--structurizecfg` asks for.
pub fn pass_of_flag(word: &str) -> Option<&'static str> {
    let name = match word.strip_prefix("--").or(word.strip_prefix('-'))? {
        "expandvp" => PRE_ISEL_LOWERING,
        "lowerswitch" => "lower-switch",
        name => name,
    };
    Pass::among(&irpad_passes::LISTED_PASSES, name).map(|pass| pass.name)
}

/// Takes the passes that are named the old way, each by a flag, out of the unknown flags.
fn flagged_passes(args: &mut Args, known: &'static [Pass]) -> Vec<&'static Pass> {
    let (skips_uniform, mut passes) = (args.is_on(SKIP_UNIFORM), Vec::new());
    args.unknown.retain(|word| {
        let name = match pass_of_flag(word) {
            Some("structurizecfg") if skips_uniform => Some("structurizecfg<skip-uniform-regions>"),
            name => name,
        };
        name.and_then(|name| Pass::among(known, name)).inspect(|&pass| passes.push(pass)).is_none()
    });
    passes
}

fn pipeline(
    args: &Args,
    flagged: &[&'static Pass],
    known: &'static [Pass],
) -> Result<Pipeline, Box<Output<Record>>> {
    let is_pipeline = |name: &str| name == PASSES.name || name == P.name;
    let text = args.given.iter().rfind(|(name, _)| is_pipeline(name)).map(|(_, text)| text.as_str());
    if !flagged.is_empty() {
        if text.is_some() {
            return Err(Output::failure(1, "opt: name passes with -passes= or with flags, not both").into());
        }
        let stages = flagged.iter().map(|&pass| Stage { pass, lanes: None }).collect();
        return Ok(Pipeline { stages, ..Pipeline::default() });
    }
    Pipeline::parse_among(known, text.unwrap_or_default()).map_err(|error| match error {
        PipelineError::Invalid(message) => Output::failure(1, format_args!("opt: {message}")).into(),
        PipelineError::Unavailable { name, nearest } => {
            let mut output = Output::lacking("opt", format!("pass '{name}'"));
            output.stderr.extend(
                nearest.iter().flat_map(|name| format!("opt: Did you mean '{name}'?\n").into_bytes()),
            );
            output.into()
        }
    })
}

/// Of irpad's passes only one asks about aliases, and it knows no choice of analyses.
fn check_alias_analyses(names: &str, pipeline: &Pipeline) -> Result<(), Box<Output<Record>>> {
    const OF_ALL_TARGETS: [&str; 6] =
        ["basic-aa", "globals-aa", "objc-arc-aa", "scev-aa", "scoped-noalias-aa", "tbaa"];
    let are_known = names.split_terminator(',').all(|name| OF_ALL_TARGETS.contains(&name));
    let are_asked = pipeline.stages.iter().any(|stage| stage.pass.name == "amdgpu-annotate-uniform");
    if names == "default" || are_known && !are_asked {
        return Ok(());
    }
    Err(Output::lacking("opt", format!("flag '-aa-pipeline={names}'")).into())
}

fn vp_override(args: &Args) -> Option<Strategy> {
    let given = [EVL_OVERRIDE, MASK_OVERRIDE].map(|flag| args.value(flag));
    let [evl, operation] = given.map(|word| match word {
        Some("Convert") => Transform::Convert,
        Some("Discard") => Transform::Discard,
        _ => Transform::Legal,
    });
    (given != [None; 2]).then_some(Strategy { evl, operation })
}
