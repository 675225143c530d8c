//! Writes the declarations that a text lacks, from what its uses tell.

use std::ops::Range;

use irpad_ir::CallingConv;
use irpad_syntax::lexer::Kind;
use rustc_hash::FxHashSet;

use crate::tokens::Tokens;

/// A call and its callee must agree on these.
const ABI_ATTRIBUTES: [&str; 6] = ["zeroext", "signext", "inreg", "byval", "sret", "swiftself"];

const TYPE_WORDS: [&str; 13] = [
    "void",
    "ptr",
    "half",
    "bfloat",
    "float",
    "double",
    "fp128",
    "x86_fp80",
    "ppc_fp128",
    "x86_amx",
    "metadata",
    "token",
    "target",
];

/// One line for each. Intrinsics need none.
pub fn of_undeclared(text: &str) -> Vec<String> {
    let tokens = Tokens::new(text);
    let mut known: FxHashSet<String> =
        tokens.lines().filter_map(|line| defined_by(&tokens, line)).map(unquoted).collect();
    let mut is_new = |name: &str| !name.starts_with("@llvm.") && known.insert(unquoted(name));
    let mut declarations = Vec::new();
    // Calls come first, as only they tell that a name is a function's.
    for line in tokens.lines() {
        declarations.extend(
            Call::on(&tokens, line).filter(|call| is_new(call.name())).map(|call| call.declaration()),
        );
    }
    for line in tokens.lines() {
        for index in line.clone() {
            let name = tokens.word(index);
            if is_global(&tokens, index) && is_new(name) {
                declarations.push(of_address(&tokens, index));
            } else if name == "comdat" && tokens.word_before(index) != "=" {
                let named = (tokens.word(index + 1) == "(").then(|| tokens.word(index + 2));
                let own = named.or_else(|| defined_by(&tokens, line.clone())).and_then(|name| name.get(1..));
                let comdat = own.map(|name| format!("${name}")).filter(|comdat| is_new(comdat));
                declarations.extend(comdat.map(|comdat| format!("{comdat} = comdat any")));
            }
        }
    }
    declarations
}

fn unquoted(name: &str) -> String {
    name.replace('"', "")
}

fn is_global(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.kind(index), Kind::Global | Kind::GlobalNumber)
}

fn defined_by<'a>(tokens: &Tokens<'a>, mut line: Range<usize>) -> Option<&'a str> {
    match tokens.word(line.start) {
        "define" | "declare" => line.find(|&index| is_global(tokens, index)).map(|index| tokens.word(index)),
        name => (tokens.word(line.start + 1) == "=" && name.starts_with(['@', '$'])).then_some(name),
    }
}

fn of_address(tokens: &Tokens, index: usize) -> String {
    let (name, before) = (tokens.word(index), |places: usize| tokens.word(index.wrapping_sub(places)));
    match (before(2), before(4)) {
        ("personality", _) => format!("declare i32 {name}(...)"),
        (space, "addrspace") => format!("{name} = external addrspace({space}) global i8"),
        _ => format!("{name} = external global i8"),
    }
}

/// A direct call.
struct Call<'t, 'a> {
    tokens: &'t Tokens<'a>,
    /// What stands between the keyword and the callee.
    head: Range<usize>,
    returned: Range<usize>,
    /// Without their parentheses.
    arguments: Range<usize>,
}

impl<'t, 'a> Call<'t, 'a> {
    fn on(tokens: &'t Tokens<'a>, line: Range<usize>) -> Option<Self> {
        let keyword = line.clone().find(|&index| ["call", "invoke"].contains(&tokens.word(index)))?;
        let callee = tokens.outermost(keyword..line.end).find(|&index| is_global(tokens, index))?;
        let head = keyword + 1..callee;
        let start = tokens.outermost(head.clone()).find(|&index| starts_type(tokens, index))?;
        let arguments = callee + 2..tokens.skip(callee + 1, line.end) - 1;
        let returned = start..type_end(tokens, start, callee);
        (tokens.word(callee + 1) == "(").then_some(Self { tokens, head, returned, arguments })
    }

    fn name(&self) -> &'a str {
        self.tokens.word(self.head.end)
    }

    fn declaration(&self) -> String {
        let (tokens, before_type) = (self.tokens, self.head.start..self.returned.start);
        let convention = before_type
            .clone()
            .map(|index| tokens.word(index))
            .find(|word| CallingConv::from_keyword(word).is_some());
        let mut words = vec!["declare"];
        words.extend(convention.into_iter().chain(self.abi_attributes(before_type)));
        words.extend([tokens.words(self.returned.clone()), self.name()]);
        // A call with variable arguments spells out the function's type.
        match tokens.words(self.returned.end..self.head.end) {
            spelled if spelled.starts_with('(') => words.join(" ") + spelled,
            _ => format!("{}({})", words.join(" "), self.parameters().join(", ")),
        }
    }

    fn parameters(&self) -> Vec<String> {
        let tokens = self.tokens;
        let commas = tokens.outermost(self.arguments.clone()).filter(|&index| tokens.word(index) == ",");
        let (mut parameters, mut start) = (Vec::new(), self.arguments.start);
        for end in commas.chain([self.arguments.end]) {
            if start < end {
                let after_type = type_end(tokens, start, end);
                let words =
                    [tokens.words(start..after_type)].into_iter().chain(self.abi_attributes(after_type..end));
                parameters.push(Vec::from_iter(words).join(" "));
            }
            start = end + 1;
        }
        parameters
    }

    fn abi_attributes(&self, among: Range<usize>) -> impl Iterator<Item = &'a str> {
        let (tokens, limit) = (self.tokens, among.end);
        let found =
            tokens.outermost(among).filter(move |&index| ABI_ATTRIBUTES.contains(&tokens.word(index)));
        found.map(move |index| tokens.words(index..with_parentheses(tokens, index, limit)))
    }
}

fn starts_type(tokens: &Tokens, index: usize) -> bool {
    let word = tokens.word(index);
    let is_integer = word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    is_integer || TYPE_WORDS.contains(&word) || word.starts_with(['%', '{', '[', '<'])
}

fn type_end(tokens: &Tokens, start: usize, limit: usize) -> usize {
    let mut end = match tokens.word(start) {
        "target" => with_parentheses(tokens, start, limit),
        _ => tokens.skip(start, limit),
    };
    while end < limit && ["*", "addrspace"].contains(&tokens.word(end)) {
        end = if tokens.word(end) == "*" { end + 1 } else { with_parentheses(tokens, end, limit) };
    }
    end
}

/// The index after a word and the parentheses that follow it, if any do.
fn with_parentheses(tokens: &Tokens, word: usize, limit: usize) -> usize {
    if tokens.word(word + 1) == "(" { tokens.skip(word + 1, limit) } else { word + 1 }
}
