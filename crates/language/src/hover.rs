//! What the word at an offset is.

use std::ops::Range;

use irpad_ir::intrinsics::Catalog;
use irpad_passes::PASSES;
use irpad_source::Span;
use irpad_syntax::lexer::Kind;

use crate::directives::{Directives, Head, is_in_pipeline, is_word_char};
use crate::flow::Flow;
use crate::glossary::{Entry, Topic, explain_check, explain_family, explain_intrinsic};
use crate::outline::{Entity, Outline};
use crate::symbols::{Local, Name, Role, Space, Symbol, Symbols};
use crate::typing::Typing;

/// A definition is cut short after this many characters, and a list after this many names.
const MAX_EXCERPT: usize = 400;
const MAX_LISTED: usize = 12;

#[derive(Debug, Default)]
pub struct Hover {
    pub span: Span,
    /// Code: a word, or a name with its type.
    pub title: String,
    /// What sort of thing it is.
    pub about: String,
    pub definition: Option<String>,
    /// Backquotes mark code, and a line break starts a paragraph.
    pub text: Option<String>,
    /// As [`Entry::link`].
    pub link: Option<String>,
}

pub fn hover(outline: &Outline, offset: usize, catalog: &Catalog) -> Option<Hover> {
    if let Some(comment) = outline.comment_at(offset) {
        return in_comment(outline.text, comment, offset);
    }
    let (index, symbols) = (outline.token_at(offset)?, Symbols::new(outline));
    let hover = match symbols.at(index) {
        Some(symbol) => intrinsic(&symbol, catalog).or_else(|| defined(&symbols, &symbol, index)),
        None => word(outline, index),
    };
    Some(Hover { span: outline.span(index), ..hover? })
}

fn explained(title: &str, entry: Entry) -> Hover {
    let (about, text) = (entry.topic.noun().into(), Some(entry.text.into()));
    Hover { title: title.into(), about, text, link: entry.link(), ..Hover::default() }
}

/// Where a word has several meanings, its place decides.
fn word(outline: &Outline, index: usize) -> Option<Hover> {
    use Topic::*;
    let (statement, spelling) = (outline.statement_of(index)?, outline.spelling(index));
    let opcode = outline.opcode(&statement);
    let precedes_type = outline.first_type(statement.start..index).is_none();
    let first: &[Topic] = match (outline.kind(index), opcode) {
        (Kind::MetadataName, _) => &[Metadata],
        // The predicate of `llvm.vp.icmp` or `llvm.vp.fcmp`.
        (Kind::String, _) if outline.before(index, 2) == "metadata" => {
            let calls = |name| statement.clone().any(|index| outline.spelling(index).contains(name));
            let topic =
                [(".icmp", IntPredicate), (".fcmp", FloatPredicate)].into_iter().find(|row| calls(row.0))?.1;
            return Some(explained(spelling, topic.find(spelling.trim_matches('"'))?));
        }
        (Kind::Word, "target") if index == statement.start => return None,
        (Kind::Word, _) if !Instruction.has(opcode) => &[Entity, Keyword, Attribute],
        (Kind::Word, "icmp") if precedes_type => &[IntPredicate, Flag],
        (Kind::Word, "fcmp") if precedes_type => &[FloatPredicate, Flag],
        (Kind::Word, "atomicrmw") if precedes_type => &[AtomicOperation, Flag],
        (Kind::Word, _) if precedes_type => &[Flag],
        (Kind::Word, _) => &[],
        _ => return None,
    };
    // `none` in `memory(none)` is no token, and so on: such words belong to their attribute.
    let bracket = outline.open_bracket(statement.start..index);
    let owner = bracket.and_then(|open| Attribute.find(outline.before(open, 1)));
    let rest = [Instruction, Type, Constant, Attribute, Ordering, Option, Flag, Keyword];
    let own = || {
        first.iter().chain(&rest).find_map(|topic| topic.find(spelling)).or_else(|| explain_family(spelling))
    };
    if let Some(owner) = owner.filter(|_| own().is_none_or(|entry| entry.topic != Type)) {
        return Some(explained(owner.word, owner));
    }
    let mut hover = explained(spelling, own()?);
    let instruction = || (statement.start..index).rev().find_map(|at| Instruction.find(outline.spelling(at)));
    hover.link = hover.link.or_else(|| instruction()?.link());
    Some(hover)
}

fn intrinsic(symbol: &Symbol, catalog: &Catalog) -> Option<Hover> {
    let (Space::Global, Name::Text(name)) = (symbol.space, &symbol.name) else { return None };
    let name = catalog.lookup(name).found()?.name();
    let entry = explain_intrinsic(name)?;
    let title = format!("@{name}({})", entry.parameters.join(", "));
    Some(Hover {
        title,
        about: "intrinsic".into(),
        text: Some(entry.text),
        link: entry.link,
        ..Hover::default()
    })
}

fn defined(symbols: &Symbols, symbol: &Symbol, index: usize) -> Option<Hover> {
    let outline = symbols.outline;
    let (noun, token, hover) = match symbol.space {
        Space::Local(function) => {
            let local = symbols.local(symbol, index)?;
            let noun = match local.role {
                Role::Argument => "argument",
                Role::Block => "block",
                Role::Result => "value",
            };
            (noun, local.token(), of_local(outline, outline.entity_of(function)?, &local)?)
        }
        _ => {
            let entity = symbols.entity(symbol, index)?;
            let noun = match (symbol.space, outline.spelling(entity.tokens.start)) {
                (_, "define" | "declare") => "function",
                (Space::Type, _) => "type",
                (Space::Comdat, _) => "comdat",
                (Space::AttributeGroup, _) => "attribute group",
                (Space::Metadata, _) => "metadata",
                _ => "global",
            };
            (noun, entity.name?, of_entity(outline, entity, symbol.space)?)
        }
    };
    let is_use = |&&mention: &&usize| mention != token;
    let uses = match symbols.mentions(symbol).iter().filter(is_use).count() {
        0 => "no uses".into(),
        1 => "1 use".into(),
        count => format!("{count} uses"),
    };
    Some(Hover { about: format!("{noun} · line {} · {uses}", outline.line_number(token)), ..hover })
}

fn of_local(outline: &Outline, function: &Entity, local: &Local) -> Option<Hover> {
    let (locals, name) = (outline.locals(function), format!("%{}", local.name.spelling()));
    if local.role == Role::Block {
        let flow = Flow::new(outline, function, &locals);
        let sources =
            locals.iter().filter(|from| from.role == Role::Block && flow.is_edge(from.block, local.block));
        let mut sources: Vec<_> =
            sources.take(MAX_LISTED + 1).map(|from| format!("`%{}`", from.name.spelling())).collect();
        sources.iter_mut().skip(MAX_LISTED).for_each(|last| *last = "and more".into());
        let text = match (local.block, sources.is_empty()) {
            (0, _) => "The function starts here.".into(),
            (_, true) => "Nothing jumps here.".into(),
            _ => format!("Reached from {}.", sources.join(", ")),
        };
        return Some(Hover { title: format!("label {name}"), text: Some(text), ..Hover::default() });
    }
    let typing = Typing::new(outline, Some(function), None, None);
    let place = locals.iter().position(|other| other.role == local.role && other.tokens == local.tokens)?;
    let ty = typing.types(outline, &locals)[place].map(|ty| typing.module.type_text(ty) + " ");
    let tokens = if local.role == Role::Argument { function.head() } else { local.tokens.clone() };
    Some(Hover {
        title: ty.unwrap_or_default() + &name,
        definition: Some(outline.excerpt(tokens, MAX_EXCERPT)),
        ..Hover::default()
    })
}

fn of_entity(outline: &Outline, entity: &Entity, space: Space) -> Option<Hover> {
    let name = entity.name?;
    let mut hover = Hover {
        title: outline.spelling(name).into(),
        definition: Some(outline.excerpt(entity.head(), MAX_EXCERPT)),
        ..Hover::default()
    };
    match space {
        Space::Global => {
            let option = outline
                .outermost(entity.head())
                .find(|&index| outline.spelling(index) == "addrspace" && outline.before(index, 1) != "ptr");
            let option = option.map(|at| format!("addrspace({}) ", outline.spelling(at + 2)));
            hover.title = format!("ptr {}{}", option.unwrap_or_default(), hover.title);
        }
        Space::Type => hover.text = size(&Typing::new(outline, None, Some(name..name + 1), None)),
        _ => {
            let entry = Topic::Metadata.find(&hover.title).or(Topic::Metadata.find(node_kind(outline, name)));
            (hover.text, hover.link) =
                (entry.map(|entry| entry.text.into()), entry.and_then(|entry| entry.link()));
        }
    }
    Some(hover)
}

fn node_kind<'a>(outline: &Outline<'a>, name: usize) -> &'a str {
    outline.spelling(name + 2 + usize::from(outline.spelling(name + 2) == "distinct"))
}

fn size(Typing { module, written, .. }: &Typing) -> Option<String> {
    let (types, layout) = (&module.types, module.layout());
    let ty = written.filter(|&ty| types.is_sized(ty) && !types.is_scalable(ty))?;
    Some(format!(
        "Size {}, alignment {}, in bytes.",
        layout.alloc_size(types, ty),
        layout.abi_align(types, ty).bytes()
    ))
}

fn in_comment(text: &str, comment: Range<usize>, offset: usize) -> Option<Hover> {
    let directives = Directives::new(text);
    let directive = directives.find(comment)?;
    let (span, entry) = match directive.head {
        Head::Lit("RUN:") if offset > directive.name.end => return pass(text, directive.body, offset),
        _ if offset < directive.name.start => return None,
        Head::Lit(word) => (Some(directive.name).filter(|name| offset <= name.end)?, Topic::Lit.find(word)?),
        Head::Check { kind, .. } if offset <= directive.name.end => (directive.name, explain_check(kind)?),
        Head::Check { .. } => {
            let block = directives.blocks(&directive).into_iter().find(|block| block.contains(&offset))?;
            let shape = match &text[block.clone()] {
                regex if regex.starts_with('{') => "{{…}}",
                line if line.starts_with("[[@") => "[[@LINE]]",
                number if number.starts_with("[[#") => "[[#…]]",
                definition if definition.contains(':') => "[[…:…]]",
                _ => "[[…]]",
            };
            (block, Topic::Pattern.find(shape)?)
        }
    };
    let mut hover = Hover { span: span.clone().into(), ..explained(&text[span], entry) };
    if hover.title.ends_with("{LITERAL}:") {
        hover.text = Some(format!("{} With `{{LITERAL}}`, `[[` and `{{{{` are plain text.", entry.text));
    }
    Some(hover)
}

fn pass(text: &str, command: Range<usize>, offset: usize) -> Option<Hover> {
    let is_name_char = |c| is_word_char(c) || matches!(c, '<' | '>') || !c.is_ascii();
    let mut starts =
        text[command.start..offset].char_indices().map(|(at, _)| command.start + at).chain([offset]);
    starts.find_map(|start| {
        let (before, rest) = (&text[command.start..start], &text[start..command.end]);
        let is_here = |name: &str| {
            start + name.len() >= offset
                && rest.strip_prefix(name).is_some_and(|after| !after.starts_with(is_name_char))
        };
        let pass = PASSES.iter().find(|pass| !pass.description.is_empty() && is_here(pass.name))?;
        (!before.ends_with(is_name_char) && is_in_pipeline(before)).then(|| Hover {
            span: Span::new(start, start + pass.name.len()),
            title: pass.name.into(),
            about: if pass.in_llvm { "pass" } else { "pass · irpad only" }.into(),
            text: Some(pass.description.into()),
            ..Hover::default()
        })
    })
}
