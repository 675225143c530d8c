//! The types of one function's values. The parser reads only that function and the named types, so this takes
//! no longer in a long text, and an error elsewhere does no harm.

use std::ops::Range;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::{GlobalId, Module, TypeId};
use irpad_syntax::{ParseOptions, parse};
use rustc_hash::FxHashMap;

use crate::outline::{Entity, Outline};
use crate::symbols::{Local, Role};

/// The function that is declared to find out what a written type is.
const PROBE: &str = "irpad probe";

pub struct Typing {
    pub module: Module,
    /// The type that was asked about.
    pub written: Option<TypeId>,
    arguments: Vec<TypeId>,
    /// By where the instruction starts in the whole text.
    results: FxHashMap<u32, TypeId>,
}

impl Typing {
    /// `written` is the tokens of a type. `unfinished` is the bytes of a line that is best left unread.
    pub fn new(
        outline: &Outline,
        function: Option<&Entity>,
        written: Option<Range<usize>>,
        unfinished: Option<Range<usize>>,
    ) -> Self {
        let source = |tokens: &Range<usize>| &outline.text[outline.extent(tokens).range()];
        let is_needed = |entity: &&Entity| {
            let first = outline.spelling(entity.tokens.start);
            first == "target" || first.starts_with('%')
        };
        let mut text = String::new();
        outline
            .entities
            .iter()
            .filter(is_needed)
            .for_each(|entity| text.extend([source(&entity.tokens), "\n"]));
        text.extend(written.map(|ty| format!("declare {} @\"{PROBE}\"()\n", source(&ty))));
        let (prelude, whole) =
            (text.len(), function.map(|function| outline.extent(&function.tokens).range()));
        let whole = whole.unwrap_or_default();
        text.push_str(&outline.text[whole.clone()]);
        let mut text = text.into_bytes();
        if let Some(line) = unfinished.filter(|line| whole.start < line.start && line.start < whole.end) {
            let moved = |offset: usize| offset.min(whole.end) - whole.start + prelude;
            text[moved(line.start)..moved(line.end)].fill(b' ');
        }

        let module = parse(&text, &ParseOptions::new("", &Catalog::default())).module;
        let probe = module.global_named(PROBE);
        let written = probe.and_then(|probe| Some(module.types.as_function(module[probe].value_type)?.ret));
        let is_ours = |&id: &GlobalId| module[id].span.start as usize >= prelude;
        let (mut arguments, mut results) = (Vec::new(), FxHashMap::default());
        if let Some(id) = module.functions().filter(is_ours).min_by_key(|&id| module[id].span) {
            arguments.extend(&module.types.signature(module[id].value_type).params);
            let place =
                |inst| (module.source_span(inst).start as usize + whole.start).saturating_sub(prelude);
            results.extend(module.function_insts(id).map(|inst| (place(inst) as u32, module[inst].ty)));
        }
        Self { module, written, arguments, results }
    }

    /// For each of a function's locals, its type unless its line has an error.
    pub fn types(&self, outline: &Outline, locals: &[Local]) -> Vec<Option<TypeId>> {
        let type_of = |(place, local): (usize, &Local)| match local.role {
            Role::Argument => self.arguments.get(place).copied(),
            Role::Block => Some(TypeId::LABEL),
            Role::Result => self.results.get(&outline.span(local.tokens.start).start).copied(),
        };
        locals.iter().enumerate().map(type_of).collect()
    }
}
