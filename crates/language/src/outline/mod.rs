//! A text's tokens, grouped without being parsed. An index here is a token's place in [`Outline::tokens`].

mod split;
mod statement;

use std::ops::Range;

use irpad_source::Span;
use irpad_syntax::lexer::{Kind, Lexer, Token};

pub struct Outline<'a> {
    pub(crate) text: &'a str,
    /// Unlike the parser's, these have `!0` as one metadata name and `#dbg_value` as one word.
    pub(crate) tokens: Vec<Token>,
    pub(crate) entities: Vec<Entity>,
}

/// What stands at the top level: a function, a global, a type, a metadata node and so on.
#[derive(Default)]
pub(crate) struct Entity {
    /// Up to the next entity, so with any stray tokens between the two.
    pub tokens: Range<usize>,
    pub name: Option<usize>,
    pub body: Option<Body>,
}

pub(crate) struct Body {
    pub open: usize,
    /// Labels, instructions and debug records.
    pub statements: Vec<Range<usize>>,
    pub close: Option<usize>,
}

impl Entity {
    /// All of it, or what stands before its body.
    pub fn head(&self) -> Range<usize> {
        self.tokens.start..self.body.as_ref().map_or(self.tokens.end, |body| body.open)
    }

    pub fn statements(&self) -> &[Range<usize>] {
        self.body.as_ref().map_or(&[], |body| &body.statements)
    }
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut outline = Self { text, tokens: lex(text, false), entities: Vec::new() };
        let is_invalid = |token: &Token| matches!(token.kind, Kind::Invalid(_));
        // A string may span lines. But if the text is broken too, an unmatched quote has turned it inside out.
        if outline.tokens.iter().any(is_invalid)
            && outline.tokens.iter().any(|token| text[token.span.range()].contains('\n'))
        {
            outline.tokens = lex(text, true);
        }
        outline.entities = outline.split();
        outline
    }

    pub(crate) fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    pub(crate) fn span(&self, index: usize) -> Span {
        self.tokens.get(index).map_or(Span::at(self.text.len()), |token| token.span)
    }

    pub(crate) fn spelling(&self, index: usize) -> &'a str {
        &self.text[self.span(index).range()]
    }

    /// The spelling of the token so many places earlier, or nothing.
    pub(crate) fn before(&self, index: usize, places: usize) -> &'a str {
        index.checked_sub(places).map_or("", |index| self.spelling(index))
    }

    /// From the first of these tokens to the last. There must be one.
    pub(crate) fn extent(&self, tokens: &Range<usize>) -> Span {
        self.span(tokens.start).to(self.span(tokens.end - 1))
    }

    /// On one line, without comments, and cut short after so many characters.
    pub(crate) fn excerpt(&self, tokens: Range<usize>, limit: usize) -> String {
        let mut spaced = tokens.clone().flat_map(|index| {
            let space = if index == tokens.start || self.gap(index).is_empty() { "" } else { " " };
            space.chars().chain(self.spelling(index).chars())
        });
        let excerpt: String = spaced.by_ref().take(limit).collect();
        if spaced.next().is_some() { excerpt + "…" } else { excerpt }
    }

    pub(crate) fn line_number(&self, index: usize) -> usize {
        self.text[..self.span(index).start as usize].matches('\n').count() + 1
    }

    /// The spaces and comments before a token.
    pub(crate) fn gap(&self, index: usize) -> Span {
        let start = index.checked_sub(1).map_or(0, |previous| self.span(previous).end);
        Span { start, end: self.span(index).start }
    }

    pub(crate) fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.text[self.gap(index).range()].contains('\n')
    }

    /// Without its line break.
    pub(crate) fn line(&self, offset: usize) -> Range<usize> {
        let start = self.text[..offset].rfind('\n').map_or(0, |at| at + 1);
        start..self.text[offset..].find(['\r', '\n']).map_or(self.text.len(), |length| offset + length)
    }

    /// The first token that ends after an offset.
    pub(crate) fn token_from(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.span.end as usize <= offset)
    }

    /// The token that a cursor touches, if it is more than punctuation.
    pub(crate) fn token_at(&self, offset: usize) -> Option<usize> {
        let next = self.token_from(offset);
        [next, next.saturating_sub(1)].into_iter().find(|&index| {
            let Span { start, end } = self.span(index);
            (start..=end).contains(&(offset as u32))
                && !matches!(self.kind(index), Kind::Punct(_) | Kind::End)
        })
    }

    /// The comment that an offset lies in, from its `;` on.
    pub(crate) fn comment_at(&self, offset: usize) -> Option<Range<usize>> {
        let line = self.line(offset);
        let start = line.start.max(self.gap(self.token_from(offset)).start as usize);
        let is_outside_token = offset <= self.span(self.token_from(offset)).start as usize;
        let semicolon = self.text[start..offset].find(';').filter(|_| is_outside_token)?;
        Some(start + semicolon..line.end)
    }

    pub(crate) fn entity_of(&self, index: usize) -> Option<&Entity> {
        let position = self.entities.partition_point(|entity| entity.tokens.start <= index);
        self.entities.get(position.checked_sub(1)?)
    }

    /// The statement that holds a token, or else the head of its entity.
    pub(crate) fn statement_of(&self, index: usize) -> Option<Range<usize>> {
        let entity = self.entity_of(index)?;
        let position = entity.statements().partition_point(|statement| statement.end <= index);
        let found = entity.statements().get(position).cloned();
        [found, Some(entity.head())].into_iter().flatten().find(|tokens| tokens.contains(&index))
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = &Entity> {
        self.entities.iter().filter(|entity| entity.body.is_some())
    }

    /// The function whose braces an offset lies between.
    pub(crate) fn function_around(&self, offset: usize) -> Option<&Entity> {
        let previous = self.token_from(offset).checked_sub(1)?;
        let entity = self.entity_of(previous)?;
        let body = entity.body.as_ref()?;
        (body.open <= previous && body.close.is_none_or(|close| previous < close)).then_some(entity)
    }

    /// By how much a token deepens the brackets.
    pub(crate) fn nesting(&self, index: usize) -> i32 {
        match self.kind(index) {
            Kind::Punct(b'(' | b'[' | b'{' | b'<') => 1,
            Kind::Punct(b')' | b']' | b'}' | b'>') => -1,
            _ => 0,
        }
    }

    /// The index after a token, or after the whole of the brackets that it opens.
    pub(crate) fn skip(&self, start: usize, limit: usize) -> usize {
        let mut depth = 0;
        let closes = |&index: &usize| {
            depth += self.nesting(index);
            depth <= 0
        };
        (start..limit).find(closes).map_or(limit, |last| last + 1)
    }

    /// The tokens that no bracket among these encloses, with each pair's opening one.
    pub(crate) fn outermost(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let limit = tokens.end;
        std::iter::successors(Some(tokens.start), move |&index| Some(self.skip(index, limit)))
            .take_while(move |&index| index < limit)
    }
}

fn lex(text: &str, by_line: bool) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut start = 0;
    for piece in text.split_inclusive(|c| by_line && c == '\n') {
        let end = start + if by_line { piece.trim_end().len() } else { piece.len() };
        let mut lexer = Lexer::new(&text.as_bytes()[..end]);
        if start > 0 {
            lexer.seek(start as u32);
        }
        let all = std::iter::repeat_with(|| lexer.next()).take_while(|token| token.kind != Kind::End);
        all.for_each(|token| push(&mut tokens, token));
        start += piece.len();
    }
    tokens
}

fn push(tokens: &mut Vec<Token>, token: Token) {
    let Some(last) = tokens.last_mut() else { return tokens.push(token) };
    let kind = match (last.kind, token.kind) {
        (Kind::Punct(b'!'), Kind::Int) if last.span.end == token.span.start => Kind::MetadataName,
        (Kind::Punct(b'#'), Kind::Word) if last.span.end == token.span.start => Kind::Word,
        _ => return tokens.push(token),
    };
    *last = Token { kind, span: last.span.to(token.span) };
}
