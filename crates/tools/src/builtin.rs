//! The one table of built-in tools, for the command line and `RUN:` lines alike.

use crate::{Host, Output};

/// What a tool found out, beyond the bytes that it printed.
#[derive(Debug, Default)]
pub enum Record {
    #[default]
    None,
    FileCheck(Box<crate::Checked>),
    Opt(Box<crate::Optimized>),
    /// `irpad run` passed a limit, or `irpad validate` could not tell.
    GaveUp,
}

impl Record {
    /// Whether the tool ran out of fuel. Its status is then no verdict, and `not` must not make a success of it.
    pub fn gave_up(&self) -> bool {
        matches!(self, Self::GaveUp) || matches!(self, Self::FileCheck(checked) if checked.gave_up)
    }
}

pub struct Tool {
    /// The LLVM program that it stands in for, in a `RUN:` line or through a link of that name.
    pub program: Option<&'static str>,
    /// Its name after `irpad`, and its line in `irpad --help`.
    pub command: Option<(&'static str, &'static str)>,
    /// The arguments do not include the tool's own name.
    pub run: Main,
}

type Main = fn(&[String], &mut dyn Host) -> Output<Record>;

/// The tools that interpret IR. They come from the host's settings, so that a program can leave them out.
#[derive(Clone, Copy)]
pub struct Interpreter {
    run: Main,
    validate: Main,
}

impl Interpreter {
    pub const LINKED: Self = Self { run: crate::interpret::run, validate: crate::interpret::validate };

    /// What a command lacks when the host has none.
    pub const NAME: &str = "the interpreter";

    fn of(host: &dyn Host) -> Option<Self> {
        host.ir_settings().interpreter
    }

    fn lacking() -> Output<Record> {
        Output::lacking("irpad", Self::NAME.into())
    }
}

pub const TOOLS: &[Tool] = &[
    Tool {
        program: Some("opt"),
        command: Some(("opt", "Verify IR, run passes on it and print it, as LLVM's opt does")),
        run: crate::opt,
    },
    Tool {
        program: Some("FileCheck"),
        command: Some(("filecheck", "Check a text against directives, as LLVM's FileCheck does")),
        run: crate::filecheck,
    },
    Tool {
        program: None,
        command: Some(("run", "Interpret a function")),
        run: |args, host| Interpreter::of(host).map_or_else(Interpreter::lacking, |it| (it.run)(args, host)),
    },
    Tool {
        program: None,
        command: Some(("validate", "Look for an input on which a transformation changes what IR does")),
        run: |args, host| {
            Interpreter::of(host).map_or_else(Interpreter::lacking, |it| (it.validate)(args, host))
        },
    },
    Tool { program: Some("llvm-as"), command: None, run: crate::opt::llvm_as },
    Tool { program: Some("llvm-dis"), command: None, run: crate::opt::llvm_dis },
    Tool { program: Some("count"), command: None, run: crate::count::count },
    Tool { program: Some("split-file"), command: None, run: crate::split_file::split_file },
];

impl Tool {
    /// The tool that a command line calls, as `opt …` or as `irpad opt …`, and its arguments.
    pub fn called_by(argv: &[String]) -> Option<(&'static Tool, &[String])> {
        let (program, args) = argv.split_first()?;
        if let Some(tool) = TOOLS.iter().find(|tool| tool.program == Some(program)) {
            return Some((tool, args));
        }
        let (command, args) = args.split_first().filter(|_| program == "irpad")?;
        let tool = TOOLS.iter().find(|tool| tool.command.is_some_and(|(name, _)| name == command))?;
        Some((tool, args))
    }
}
