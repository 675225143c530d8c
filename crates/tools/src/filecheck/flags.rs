//! FileCheck's flags, and what they ask of the library.

use irpad_filecheck::{Dump, DumpFilter, Options, Presentation, Verbosity};

use crate::flags::{Args, Command, Flag, Kind};

const PREFIX: Flag = Flag::new("check-prefix", Kind::Text, "A prefix of directives, in place of CHECK");
const PREFIXES: Flag = Flag::new("check-prefixes", Kind::List, "Several prefixes of directives");
const COMMENTS: Flag =
    Flag::new("comment-prefixes", Kind::List, "Prefixes of comments, in place of COM and RUN");
const UNUSED_PREFIXES: Flag =
    Flag::new("allow-unused-prefixes", Kind::Switch, "Accept a prefix that no directive has");
pub const INPUT: Flag = Flag::new("input-file", Kind::Text, "The text to check, in place of standard input");
pub const ALLOW_EMPTY: Flag = Flag::new("allow-empty", Kind::Switch, "Accept an empty input");
const DEFINE: Flag = Flag::new("D", Kind::Prefix, "Set a variable: -DNAME=text or -D#NAME=number");
const IMPLICIT_NOT: Flag =
    Flag::new("implicit-check-not", Kind::Text, "A pattern that must not occur between matches");
const FULL_LINES: Flag =
    Flag::new("match-full-lines", Kind::Switch, "Make each positive pattern match a whole line");
const STRICT: Flag = Flag::new("strict-whitespace", Kind::Switch, "Tell runs of spaces and tabs apart");
const IGNORE_CASE: Flag = Flag::new("ignore-case", Kind::Switch, "Take upper and lower case as the same");
const VAR_SCOPE: Flag =
    Flag::new("enable-var-scope", Kind::Switch, "At each label, clear variables whose names lack a $");
const DAG_OVERLAP: Flag =
    Flag::new("allow-deprecated-dag-overlap", Kind::Switch, "Let the matches of a DAG group overlap");
pub const EXPLAIN: Flag =
    Flag::new("explain", Kind::Switch, "Say why each directive failed, and lint the checks (irpad only)");
const DUMP: Flag = Flag::new(
    "dump-input",
    Kind::Choice(&["help", "always", "fail", "never"]),
    "When to print the annotated input",
);
const DUMP_FILTER: Flag = Flag::new(
    "dump-input-filter",
    Kind::Choice(&["all", "annotation-full", "annotation", "error"]),
    "Which lines the annotated input shows",
);
const DUMP_CONTEXT: Flag =
    Flag::new("dump-input-context", Kind::Number, "How many lines to show around those (5)");
const VERBOSE: Flag = Flag::new("v", Kind::Switch, "Report matches too");
const VERY_VERBOSE: Flag = Flag::new("vv", Kind::Switch, "Report every search");
pub const COLOUR: Flag =
    Flag::new("color", Kind::Switch, "Use colours, even if standard error is no terminal");

/// Every LLVM tool accepts these, and they do nothing to a check.
const fn inert(name: &'static str, kind: Kind) -> Flag {
    Flag::new(name, kind, "")
}

pub const COMMAND: Command = Command {
    name: "FileCheck",
    usage: "<check-file>",
    flags: &[
        PREFIX,
        PREFIXES,
        COMMENTS,
        UNUSED_PREFIXES,
        INPUT,
        ALLOW_EMPTY,
        DEFINE,
        IMPLICIT_NOT,
        FULL_LINES,
        STRICT,
        IGNORE_CASE,
        VAR_SCOPE,
        DAG_OVERLAP,
        EXPLAIN,
        DUMP,
        DUMP_FILTER,
        DUMP_CONTEXT,
        VERBOSE,
        VERY_VERBOSE,
        COLOUR,
        inert("crash-diagnostics-dir", Kind::Text),
        inert("debug-counter", Kind::List),
        inert("debug-counter-break-on-last", Kind::Switch),
        inert("disable-symbolication", Kind::Switch),
        inert("info-output-file", Kind::Text),
        inert("print-all-options", Kind::Switch),
        inert("print-debug-counter", Kind::Switch),
        inert("print-debug-counter-queries", Kind::Switch),
        inert("print-options", Kind::Switch),
        inert("rng-seed", Kind::Text),
        inert("sort-timers", Kind::Switch),
        inert("stats", Kind::Switch),
        inert("stats-json", Kind::Switch),
        inert("track-memory", Kind::Switch),
    ],
    max_positionals: 1,
    keeps_unknown: false,
};

/// One of the flags that all LLVM tools share, for which LLVM's FileCheck may print something or fail.
pub fn printing_flag(args: &Args) -> Option<&'static str> {
    let prints =
        |name: &&str| ["print-", "debug-counter", "stats", "rng-"].iter().any(|it| name.starts_with(it));
    args.given.iter().map(|(name, _)| *name).find(prints)
}

pub fn options(args: &Args) -> Options {
    let all = |flags: &[Flag]| {
        let given = args.given.iter().filter(|(name, _)| flags.iter().any(|flag| flag.name == *name));
        given.map(|(_, value)| value.clone()).collect()
    };
    Options {
        check_prefixes: all(&[PREFIX, PREFIXES]),
        comment_prefixes: all(&[COMMENTS]),
        implicit_nots: all(&[IMPLICIT_NOT]),
        defines: all(&[DEFINE]),
        allow_dag_overlap: args.is_on(DAG_OVERLAP),
        allow_unused_prefixes: args.is_on(UNUSED_PREFIXES),
        ignore_case: args.is_on(IGNORE_CASE),
        match_full_lines: args.is_on(FULL_LINES),
        strict_whitespace: args.is_on(STRICT),
        scope_variables: args.is_on(VAR_SCOPE),
    }
}

pub fn asks_for_dump_help(args: &Args) -> bool {
    strongest(args, DUMP) == Some("help")
}

pub fn presentation<'a>(
    args: &Args,
    check_name: &'a str,
    input_name: &'a str,
    has_colour: bool,
) -> Presentation<'a> {
    let dump = match strongest(args, DUMP) {
        Some("always") => Dump::Always,
        Some("never") => Dump::Never,
        _ => Dump::OnFailure,
    };
    let dump_filter = match strongest(args, DUMP_FILTER) {
        Some("all") => DumpFilter::All,
        Some("annotation-full") => DumpFilter::Annotated,
        Some("annotation") => DumpFilter::AnnotationStarts,
        None if dump == Dump::Always => DumpFilter::All,
        _ => DumpFilter::ErrorStarts,
    };
    let verbosity = match (args.is_on(VERY_VERBOSE), args.is_on(VERBOSE)) {
        (true, _) => Verbosity::Everything,
        (_, true) => Verbosity::Matches,
        _ => Verbosity::Failures,
    };
    let dump_context = args.numbers(DUMP_CONTEXT).max().unwrap_or(5);
    Presentation { check_name, input_name, verbosity, dump, dump_filter, dump_context, has_colour }
}

/// Of the values given, the one that shows most wins, so that `FILECHECK_OPTS` and a test cannot mute each
/// other.
fn strongest(args: &Args, flag: Flag) -> Option<&'static str> {
    let Kind::Choice(words) = flag.kind else { return None };
    words.iter().copied().find(|word| args.values(flag).any(|value| value == *word))
}
