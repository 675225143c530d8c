//! A recursive-descent parser that builds the module as it reads. One file holds each family of constructs.
//!
//! The first error is the one that LLVM reports. After it the parser resumes at the next instruction or
//! top-level entity, and keeps quiet about what merely follows from an earlier error.

mod attribute_payloads;
mod attributes;
mod body;
mod calls;
mod constant_exprs;
mod constants;
mod control;
mod debug_info;
mod debug_records;
mod functions;
mod globals;
mod inline_asm;
mod instructions;
mod memory;
mod metadata;
mod module;
mod named_types;
mod retired;
mod scope;
mod tokens;
mod types;
mod typing;
mod undeclared;
mod use_order;

use std::borrow::Cow;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{DataLayout, Module, Name, TypeId};
use irpad_source::{ColdSort, Diagnostic, Severity, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lexer::{Flaw, Kind, Lexer, Token};
use crate::mishaps;

/// How deeply types, constants and metadata may nest in the text.
const MAX_NESTING: u32 = 256;
/// Past this many errors the text is unlikely to be IR at all.
const MAX_ERRORS: usize = 100;
/// About the least that compilers write, on average.
const BYTES_PER_INST: usize = 40;

#[derive(Clone, Copy)]
pub struct ParseOptions<'a> {
    /// The path of the text, for `; ModuleID` and the default `source_filename`.
    pub id: &'a str,
    pub catalog: &'a Catalog,
    /// Given the text's triple and data layout, the layout to use in place of that.
    pub data_layout: &'a dyn Fn(&str, &str) -> Option<String>,
    /// Whether debug-info types with the same `identifier:` become one, as in `opt` but not in `llvm-as`.
    pub merges_types: bool,
}

impl<'a> ParseOptions<'a> {
    pub fn new(id: &'a str, catalog: &'a Catalog) -> Self {
        Self { id, catalog, data_layout: &|_, _| None, merges_types: true }
    }
}

pub struct Parsed {
    /// After an error it is incomplete: fit for editor queries, but not for the verifier, a pass or the printer.
    pub module: Module,
    /// In the order that they were found. Warnings mark syntax that LLVM 22 would refuse.
    pub diagnostics: Vec<Diagnostic>,
}

impl Parsed {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

pub fn parse(text: &[u8], options: &ParseOptions) -> Parsed {
    let mut module = Module::default();
    (module.id, module.source_filename) = (options.id.into(), options.id.into());
    let too_long = || Diagnostic::error(Span::at(0), "the text is longer than the limit of 2 GB");
    if let Some(refusal) = mishaps::of_file(text).or_else(|| (text.len() > i32::MAX as usize).then(too_long))
    {
        return Parsed { module, diagnostics: vec![refusal] };
    }
    let ascii = |&byte: &u8| if byte.is_ascii() { char::from(byte) } else { '?' };
    let words = str::from_utf8(text).map_or_else(|_| text.iter().map(ascii).collect(), Cow::Borrowed);
    module.reserve_insts(text.len() / BYTES_PER_INST);
    module.merges_types = options.merges_types;
    let mut lexer = Lexer::new(text);
    let mut parser = Parser {
        text,
        words: &words,
        token: lexer.next(),
        lexer,
        previous: Span::at(0),
        depth: 0,
        catalog: options.catalog,
        module,
        layout: DataLayout::default(),
        diagnostics: Vec::new(),
        error_count: 0,
        newer_forms: FxHashSet::default(),
        types: named_types::TypeScope::default(),
        spelled_types: FxHashMap::default(),
        globals: scope::Scope::default(),
        body: body::Body::default(),
        addressed_blocks: FxHashMap::default(),
        nodes: metadata::NodeScope::default(),
        groups: attributes::Groups::default(),
        comdat_uses: FxHashMap::default(),
        debug_style: None,
    };
    parser.module_text(options);
    Parsed { module: parser.module, diagnostics: parser.diagnostics }
}

/// An error that is already among the diagnostics, or that follows from one that is.
#[derive(Clone, Copy, Debug)]
struct Failed;

type Result<T = ()> = std::result::Result<T, Failed>;

/// What follows a `%` or an `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Id {
    Name(Name),
    Number(u32),
}

struct Parser<'a> {
    text: &'a [u8],
    /// The text as a `str` with the same offsets, so that a keyword is a slice.
    words: &'a str,
    lexer: Lexer<'a>,
    token: Token,
    /// The token before this one.
    previous: Span,
    depth: u32,
    catalog: &'a Catalog,
    module: Module,
    layout: DataLayout,
    diagnostics: Vec<Diagnostic>,
    error_count: usize,
    newer_forms: FxHashSet<&'static str>,
    types: named_types::TypeScope,
    /// The text of each vector type so far.
    spelled_types: FxHashMap<&'a [u8], TypeId>,
    globals: scope::Scope,
    body: body::Body,
    /// Blocks that a `blockaddress` named before their function's body.
    addressed_blocks: FxHashMap<irpad_ir::GlobalId, scope::Scope>,
    nodes: metadata::NodeScope,
    groups: attributes::Groups,
    /// The first mention of each comdat that is not defined yet.
    comdat_uses: FxHashMap<Name, Span>,
    debug_style: Option<debug_records::DebugStyle>,
}

impl Parser<'_> {
    fn report(&mut self, error: Diagnostic) -> Failed {
        if self.has_given_up() {
            return Failed;
        }
        let span = error.span;
        let cause = self.foreign_cause(&error);
        // Going on would only report the same cause again, in disguise.
        self.error_count = if cause.is_some() { usize::MAX } else { self.error_count + 1 };
        self.diagnostics.push(cause.unwrap_or(error));
        if self.error_count == MAX_ERRORS {
            let message = format!("stopped after {MAX_ERRORS} errors");
            self.diagnostics.push(Diagnostic::new(Severity::Remark, span, message));
        }
        Failed
    }

    fn has_given_up(&self) -> bool {
        self.error_count >= MAX_ERRORS
    }

    /// Each suggestion looks at every name, so among very many only the first errors get one.
    fn may_suggest_among(&self, names: usize) -> bool {
        self.error_count.saturating_mul(names) < 100_000
    }

    /// What is really wrong, when the error is at a token that is no part of IR.
    fn foreign_cause(&self, error: &Diagnostic) -> Option<Diagnostic> {
        let opening = Span { end: error.span.start + 1, ..error.span };
        match self.token.kind {
            _ if error.span != self.token.span => None,
            Kind::Invalid(Flaw::OpenString) => {
                Some(Diagnostic::error(opening, "end of file in string constant"))
            }
            Kind::Invalid(Flaw::OpenComment) => Some(Diagnostic::error(opening, "unterminated comment")),
            _ => mishaps::of_colours(self.text, error.span)
                .or_else(|| mishaps::of_characters(self.text, error.span))
                .or_else(|| mishaps::of_line(self.text, error, self.body.function.is_some())),
        }
    }

    #[cold]
    fn fail_at<T>(&mut self, span: Span, message: impl Into<String>) -> Result<T> {
        Err(self.report(Diagnostic::error(span, message)))
    }

    /// An error at the current token.
    #[cold]
    fn fail<T>(&mut self, message: impl Into<String>) -> Result<T> {
        let error = Diagnostic::error(self.token.span, message);
        Err(self.report(retired::explain(error, self.token_text())))
    }

    /// An error at the current token, which may be a misspelling of one of `known`.
    #[cold]
    fn fail_suggesting<'k, T>(
        &mut self,
        message: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Result<T> {
        let word = self.token_text().trim_end_matches(':');
        let mut error = retired::explain(Diagnostic::error(self.token.span, message), self.token_text());
        if let Some(nearest) = irpad_source::nearest(word, known).filter(|_| error.notes.is_empty()) {
            let start = self.token.span.start as usize;
            error = suggest(error, Span::new(start, start + word.len()), nearest);
        }
        Err(self.report(error))
    }

    #[inline]
    fn require(&mut self, holds: bool, span: Span, message: &str) -> Result {
        if holds { Ok(()) } else { self.fail_at(span, message) }
    }

    /// Warns, once for each form, of syntax from LLVM 23 or 24.
    fn newer_form(&mut self, span: Span, form: &'static str) {
        if self.newer_forms.insert(form) {
            let message = format!("{form} is newer than LLVM 22, whose opt would refuse it");
            self.diagnostics.push(Diagnostic::warning(span, message));
        }
    }

    /// Runs a step of a recursive rule.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return self.fail(format!("nested more deeply than the limit of {MAX_NESTING} levels"));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// `%name` or `@12`, for a message.
    fn id_text(&self, sigil: char, id: Id) -> String {
        match id {
            Id::Name(name) => format!("{sigil}{}", self.module.names.text(name)),
            Id::Number(number) => format!("{sigil}{number}"),
        }
    }

    /// LLVM goes through what was never defined by name first, then by number, and reports the first.
    fn in_reporting_order<T>(&self, entries: impl IntoIterator<Item = (Id, T)>) -> Vec<(Id, T)> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.cold_sort_by_key(|&(id, _)| match id {
            Id::Name(name) => Ok(&self.module.names[name]),
            Id::Number(number) => Err(number),
        });
        entries
    }
}

fn suggest(error: Diagnostic, span: Span, replacement: &str) -> Diagnostic {
    error.with_note(format!("did you mean '{replacement}'?")).with_fix(span, replacement)
}
