//! The top level of a file, and what is settled at its end.

use irpad_ir::{ComdatKind, DataLayout, Value};
use irpad_source::Span;

use super::{Id, ParseOptions, Parser, Result};
use crate::lexer::Kind;
use crate::upgrade;

const KEYWORDS: [&str; 8] = [
    "define",
    "declare",
    "attributes",
    "module",
    "target",
    "source_filename",
    "uselistorder",
    "uselistorder_bb",
];

impl Parser<'_> {
    pub(super) fn module_text(&mut self, options: &ParseOptions) {
        self.header(options);
        while self.token.kind != Kind::End {
            let start = self.token.span;
            if self.entity().is_err() {
                self.recover(start, Self::at_entity);
            }
        }
        self.finish();
    }

    /// `target` and `source_filename` lines. They come first, as the layout decides default alignments.
    fn header(&mut self, options: &ParseOptions) {
        let mut layout = (String::new(), self.token.span);
        while matches!(self.word(), "target" | "source_filename") {
            let start = self.token.span;
            if self.header_line(&mut layout).is_err() {
                self.recover(start, Self::at_entity);
            }
        }
        let (written, span) = layout;
        let text = (options.data_layout)(&self.module.triple, &written).unwrap_or(written);
        match DataLayout::parse(&text) {
            Ok(layout) => (self.layout, self.module.data_layout) = (layout, text),
            Err(message) => _ = self.fail_at::<()>(span, message),
        }
    }

    fn header_line(&mut self, layout: &mut (String, Span)) -> Result {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        if self.eat_word("source_filename") {
            self.expect(b'=', "expected '=' after source_filename")?;
            self.module.source_filename = self.string()?.into();
            return Ok(());
        }
        self.bump();
        if self.eat_word("triple") {
            self.expect(b'=', "expected '=' after target triple")?;
            self.module.triple = text(&self.string()?);
        } else if self.eat_word("datalayout") {
            self.expect(b'=', "expected '=' after target datalayout")?;
            *layout = (text(&self.string()?), self.previous);
        } else {
            return self.fail_suggesting("unknown target property", ["triple", "datalayout"]);
        }
        Ok(())
    }

    /// Whether the current token starts something that cannot be in a function's body.
    pub(super) fn at_entity(&self) -> bool {
        let mut ahead = self.lexer;
        let mut next = || ahead.next();
        match self.token.kind {
            Kind::Global | Kind::GlobalNumber | Kind::Comdat | Kind::MetadataName | Kind::SummaryNumber => {
                next().kind == Kind::Punct(b'=')
            }
            Kind::Punct(b'!') => next().kind == Kind::Int && next().kind == Kind::Punct(b'='),
            Kind::Local | Kind::LocalNumber => {
                next().kind == Kind::Punct(b'=') && &self.text[next().span.range()] == b"type"
            }
            _ => KEYWORDS[..6].contains(&self.word()) && next().kind != Kind::Punct(b'('),
        }
    }

    fn entity(&mut self) -> Result {
        match (self.token.kind, self.word()) {
            (Kind::Global | Kind::GlobalNumber, _) => self.global_definition(),
            (Kind::Local | Kind::LocalNumber, _) => self.type_definition(),
            (Kind::Comdat, _) => self.comdat_definition(),
            (Kind::Punct(b'!'), _) => self.node_definition(),
            (Kind::MetadataName, _) => self.named_metadata(),
            (Kind::SummaryNumber, _) => self.skip_summary_entry(),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.attribute_group(),
            (_, "module") => self.module_assembly(),
            (_, "uselistorder") => self.use_list_order(),
            (_, "uselistorder_bb") => self.block_use_list_order(),
            (_, word @ ("target" | "source_filename")) => {
                self.fail(format!("expected top-level entity; '{word}' must come before all definitions"))
            }
            _ => self.fail_suggesting("expected top-level entity", KEYWORDS),
        }
    }

    fn module_assembly(&mut self) -> Result {
        self.bump();
        if self.at(b'{') || self.at_word("attributes") {
            return self.fail(
                "expected 'module asm'; this looks like MLIR, which mlir-translate turns into LLVM IR",
            );
        }
        self.expect_word("asm", "expected 'module asm'")?;
        let text = self.string()?;
        self.module.assembly.extend_from_slice(&text);
        if self.module.assembly.last().is_some_and(|&last| last != b'\n') {
            self.module.assembly.push(b'\n');
        }
        Ok(())
    }

    fn comdat_definition(&mut self) -> Result {
        let span = self.token.span;
        let Id::Name(name) = self.id()? else { return self.fail_at(span, "expected comdat variable") };
        self.comdat_uses.remove(&name);
        let earlier = self.module.comdats.insert(name, ComdatKind::Any);
        self.expect(b'=', "expected '=' here")?;
        self.expect_word("comdat", "expected comdat keyword")?;
        self.module.comdats[&name] = self.keyword(ComdatKind::from_keyword, "unknown selection kind")?;
        match earlier {
            Some(_) => {
                self.fail_at(span, format!("redefinition of comdat '{}'", self.id_text('$', Id::Name(name))))
            }
            None => Ok(()),
        }
    }

    /// `^0 = …`. A ThinLTO summary is no part of the module, and `opt` too only checks its parentheses.
    fn skip_summary_entry(&mut self) -> Result {
        self.bump();
        self.expect(b'=', "expected '=' here")?;
        let is_number = |tag: &str| match tag {
            "flags" | "blockcount" => Some(true),
            "gv" | "module" | "typeid" | "typeidCompatibleVTable" => Some(false),
            _ => None,
        };
        match self.eat_tag(is_number) {
            None => return self.fail(
                "Expected 'gv', 'module', 'typeid', 'flags' or 'blockcount' at the start of summary entry",
            ),
            Some(true) => return self.u64().map(drop),
            Some(false) => self.expect(b'(', "expected '(' at start of summary entry")?,
        }
        let mut open = 1;
        while open > 0 {
            self.require(
                self.token.kind != Kind::End,
                self.token.span,
                "found end of file while parsing summary entry",
            )?;
            open += i32::from(self.at(b'(')) - i32::from(self.at(b')'));
            self.bump();
        }
        Ok(())
    }

    fn finish(&mut self) {
        if self.has_given_up() {
            return;
        }
        self.apply_attribute_groups();
        self.report_blocks_without_function();
        self.report_undefined_types();
        let comdats =
            std::mem::take(&mut self.comdat_uses).into_iter().map(|(name, span)| (Id::Name(name), span));
        for (id, span) in self.in_reporting_order(comdats) {
            _ = self.fail_at::<()>(span, format!("use of undefined comdat '{}'", self.id_text('$', id)));
        }
        self.declare_used_intrinsics();
        let (globals, defined) = (std::mem::take(&mut self.globals), self.module.globals().map(Value::from));
        self.report_undefined(globals, '@', &defined.collect::<Vec<_>>());
        self.report_undefined_nodes();
        if self.error_count == 0 {
            self.convert_debug_intrinsics();
            self.module.unique_metadata();
            for error in upgrade::upgrade(&mut self.module, self.catalog) {
                self.report(error);
            }
        }
    }

    fn report_blocks_without_function(&mut self) {
        let scopes = std::mem::take(&mut self.addressed_blocks).into_values();
        if let Some(span) = scopes.flat_map(|scope| scope.ahead.into_values()).map(|(_, span)| span).min() {
            _ = self.fail_at::<()>(span, "expected function name in blockaddress");
        }
    }
}
