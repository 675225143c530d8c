//! Renaming and renumbering. An error says why the text stays as it is.

use std::ops::Range;

use irpad_source::{Fix, Span};
use irpad_syntax::lexer::{Kind, unescape};
use rustc_hash::FxHashMap;

use crate::directives::Directives;
use crate::outline::{Entity, Outline};
use crate::owners::{Check, Matches, checks};
use crate::symbols::{Local, Name, Role, Space, Symbol, Symbols};

/// LLVM cuts a longer local name short.
const MAX_NAME_BYTES: usize = 1024;

#[derive(Debug)]
pub struct Renamed {
    /// In the order of the text.
    pub edits: Vec<Fix>,
    /// How many of them are in directives.
    pub in_directives: usize,
}

/// The name that a cursor touches, without its sigil or colon.
pub fn renamable(outline: &Outline, offset: usize) -> Result<Span, String> {
    target(&Symbols::new(outline), offset).map(|(index, _)| bare(outline, index))
}

fn target<'a>(symbols: &Symbols<'a>, offset: usize) -> Result<(usize, Symbol<'a>), String> {
    let found = symbols.outline.token_at(offset).and_then(|index| Some((index, symbols.at(index)?)));
    let (index, symbol) = found
        .filter(|(_, symbol)| matches!(symbol.space, Space::Local(_) | Space::Global | Space::Type))
        .ok_or("Put the cursor on a value, a block, a global or a named type to rename it.")?;
    let spelling = symbols.outline.spelling(index);
    if is_reserved(&symbol) {
        return Err(format!("{spelling} cannot be renamed: LLVM knows it by this name."));
    }
    if symbols.local(&symbol, index).is_some_and(|local| local.written.is_none()) {
        return Err(format!(
            "The definition of {spelling} does not spell out its number. Write it there first."
        ));
    }
    Ok((index, symbol))
}

fn is_reserved(symbol: &Symbol) -> bool {
    symbol.space == Space::Global && matches!(&symbol.name, Name::Text(text) if text.starts_with(b"llvm."))
}

fn bare(outline: &Outline, index: usize) -> Span {
    let Span { start, end } = outline.span(index);
    if outline.is_label(index) { Span { start, end: end - 1 } } else { Span { start: start + 1, end } }
}

/// `typed` may have the sigil and quotes, or not. `runs` say which function each check is about.
pub fn rename(outline: &Outline, offset: usize, typed: &str, runs: &[Matches]) -> Result<Renamed, String> {
    let symbols = Symbols::new(outline);
    let (index, old) = target(&symbols, offset)?;
    let sigil = if old.space == Space::Global { '@' } else { '%' };
    let new = Symbol { space: old.space, name: read_name(typed.trim(), sigil)? };
    let spelling = new.name.spelling();
    if new == old {
        return Ok(Renamed { edits: Vec::new(), in_directives: 0 });
    }
    if is_reserved(&new) {
        return Err("Names that start with llvm. are kept for intrinsics.".into());
    }
    if let Some(&holder) = symbols.mentions(&new).first() {
        let line = outline.line_number(holder);
        return Err(format!("{sigil}{spelling} is already in use, on line {line}."));
    }

    let edit = |span| Fix { span, replacement: spelling.clone() };
    let mut edits: Vec<_> =
        symbols.mentions(&old).into_iter().map(|index| edit(bare(outline, index))).collect();
    let mut in_directives = 0;
    match (&old.name, old.space) {
        // A number in a directive is the output's, which need not be the input's.
        (Name::Text(_), _) => {
            let mentions = in_checks(outline, &old, sigil, runs);
            in_directives = mentions.len();
            edits.extend(mentions.into_iter().map(edit));
        }
        // What has no written number follows on from the number before it, so it may move up.
        (Name::Number(_), Space::Local(start)) => {
            let function = outline.entity_of(start).ok_or("The function is gone.")?;
            let keeps = |local: &Local| local.written.is_some();
            edits.extend(number(&symbols, function, &foreign_blocks(&symbols), Some(&old.name), keeps));
        }
        (Name::Number(_), _) => {}
    }
    edits.extend(symbols.entity(&old, index).and_then(|entity| spell_out_comdat(outline, entity)));
    edits.sort_by_key(|edit| edit.span);
    Ok(Renamed { edits, in_directives })
}

fn read_name(typed: &str, sigil: char) -> Result<Name<'_>, String> {
    let typed = typed.strip_prefix(sigil).unwrap_or(typed);
    let is_quoted = typed.len() > 1 && typed.starts_with('"') && typed.ends_with('"');
    let name = if is_quoted { unescape(typed.as_bytes()) } else { typed.as_bytes().into() };
    match name.len() {
        0 => Err("Type a name.".into()),
        _ if typed.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err("A number is not a name: numbers must follow the order of the text.".into())
        }
        _ if name.contains(&0) => Err("A name cannot hold a zero byte.".into()),
        length if length > MAX_NAME_BYTES => Err(format!("A name may have at most {MAX_NAME_BYTES} bytes.")),
        _ => Ok(Name::Text(name)),
    }
}

/// A bare `comdat` means the one with the global's own name, which must stay its comdat.
fn spell_out_comdat(outline: &Outline, entity: &Entity) -> Option<Fix> {
    let is_bare = |&index: &usize| outline.spelling(index) == "comdat" && outline.spelling(index + 1) != "(";
    let (word, name) = (entity.head().find(is_bare)?, outline.spelling(entity.name?));
    Some(Fix { span: outline.span(word), replacement: format!("comdat(${})", &name[1..]) })
}

/// Where checks spell out a name. Regular expressions and variables are left alone.
fn in_checks(outline: &Outline, symbol: &Symbol, sigil: char, runs: &[Matches]) -> Vec<Span> {
    let (directives, spelling) = (Directives::new(outline.text), symbol.name.spelling());
    let mut mentions = Vec::new();
    for Check { directive, owner, .. } in checks(outline, runs) {
        if matches!(symbol.space, Space::Local(function) if owner != Some(outline.span(function).start as usize))
        {
            continue;
        }
        let blocks = directives.blocks(&directive);
        let Range { start, end } = directive.body;
        for (at, _) in outline.text[start..end].match_indices(&spelling) {
            let span = Span::new(start + at, start + at + spelling.len());
            let (before, after) = (&outline.text[start..start + at], &outline.text[span.end as usize..end]);
            let is_label = sigil == '%' && before.trim().is_empty() && after.starts_with(':');
            let goes_on = after.starts_with(|c: char| c.is_ascii_alphanumeric() || "-$._".contains(c));
            let is_plain = !blocks.iter().any(|block| block.contains(&(start + at)));
            if is_plain && (is_label || before.ends_with(sigil) && !goes_on) {
                mentions.push(span);
            }
        }
    }
    mentions
}

/// Numbers each function's unnamed values and blocks from 0, in the order of the text.
pub fn renumber(outline: &Outline) -> Vec<Fix> {
    let symbols = Symbols::new(outline);
    let foreign = foreign_blocks(&symbols);
    let numbered = |function| number(&symbols, function, &foreign, None, |_| false);
    let mut edits: Vec<_> = outline.functions().flat_map(numbered).collect();
    edits.sort_by_key(|edit| edit.span);
    edits
}

/// The numbered blocks that are named along with their function, which can be done from anywhere.
fn foreign_blocks(symbols: &Symbols) -> Vec<(usize, Space)> {
    let outline = symbols.outline;
    let is_one =
        |&index: &usize| outline.kind(index) == Kind::LocalNumber && outline.names_foreign_block(index);
    (0..outline.tokens.len())
        .filter(is_one)
        .filter_map(|index| Some((index, symbols.at(index)?.space)))
        .collect()
}

/// Gives each unnamed local the next number, unless it `keeps` its own. The one that is `named` takes none.
fn number(
    symbols: &Symbols,
    function: &Entity,
    foreign: &[(usize, Space)],
    named: Option<&Name>,
    keeps: impl Fn(&Local) -> bool,
) -> Vec<Fix> {
    let (outline, locals) = (symbols.outline, symbols.outline.locals(function));
    let (mut holders, mut next) = (FxHashMap::<u32, Vec<_>>::default(), 0);
    for local in locals.iter().filter(|local| Some(&local.name) != named) {
        let Name::Number(old) = local.name else { continue };
        let new = if keeps(local) { old } else { next };
        holders.entry(old).or_default().push((local, new));
        next = new.saturating_add(1);
    }
    let space = Space::Local(function.tokens.start);
    let own = function.tokens.clone().filter(|&index| !outline.names_foreign_block(index));
    let edit = |index: usize| {
        let Some(Name::Number(old)) = outline.name(index) else { return None };
        symbols.at(index).filter(|symbol| symbol.space == space)?;
        let new = meant(outline, holders.get(&old)?, index);
        (new != old).then(|| Fix { span: bare(outline, index), replacement: new.to_string() })
    };
    own.chain(foreign.iter().filter(|block| block.1 == space).map(|block| block.0)).filter_map(edit).collect()
}

/// After a line is inserted, two locals may have one number. A use means one of the right role, the last before it.
fn meant(outline: &Outline, holders: &[(&Local, u32)], index: usize) -> u32 {
    if let [(_, only)] = holders {
        return *only;
    }
    let statement = outline.statement_of(index).unwrap_or(index..index + 1);
    let is_block = outline.before(index, 1) == "label"
        || outline.names_foreign_block(index)
        || outline.opcode(&statement) == "phi" && outline.spelling(index + 1) == "]";
    let distance = |(local, _): &&(&Local, u32)| {
        let is_later = local.token() >= statement.start;
        let is_other = local.written != Some(index);
        (is_other, (local.role == Role::Block) != is_block, is_later, local.token().abs_diff(index))
    };
    holders.iter().min_by_key(distance).map_or(0, |&(_, number)| number)
}
