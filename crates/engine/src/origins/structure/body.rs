//! A printed function as its arguments, blocks and instructions, and what each one uses.

use rustc_hash::FxHashMap;

use crate::origins::listing::{Line, Listing};
use crate::origins::tokens::{annotations, is_number, tokens};

/// Passes add and drop these on an instruction that stays.
const FLAGS: [&str; 20] = [
    "nuw", "nsw", "nusw", "exact", "disjoint", "nneg", "inbounds", "samesign", "tail", "musttail", "notail",
    "fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "fastcc",
];

pub struct Body<'a> {
    /// The arguments, and then each block followed by its instructions.
    pub nodes: Vec<Node<'a>>,
    pub arguments: usize,
}

#[derive(Default)]
pub struct Node<'a> {
    /// Absent for an argument, and for an entry block without a label.
    pub line: Option<usize>,
    /// Without its sigil. Absent if it has none, or a number.
    pub name: Option<&'a str>,
    pub operation: Operation<'a>,
    /// An instruction's words, less its flags and annotations, with `%` for each of `operands`.
    pub form: Vec<&'a str>,
    /// Like `block`, indices into the nodes.
    pub operands: Vec<usize>,
    /// Of an instruction.
    pub block: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Operation<'a> {
    #[default]
    Argument,
    Block,
    Instruction {
        opcode: &'a str,
        callee: Option<&'a str>,
    },
}

/// Whether a line is a case of a `switch`, or a clause of an `invoke` or its like.
pub fn continues_instruction(line: &str) -> bool {
    line.starts_with("  ]") || (line.starts_with("   ") && !line.trim_start().starts_with(['#', ';']))
}

impl<'a> Body<'a> {
    /// Absent unless the line `header` starts a definition.
    pub fn read(listing: &Listing<'a>, header: usize) -> Option<Self> {
        let arguments = arguments(Some(&listing.lines[header]).filter(|line| opens(line))?);
        let mut reader = Reader::default();
        arguments.iter().for_each(|name| reader.add(Some(name), Node::default()));
        let lines = listing.lines.iter().enumerate().skip(header + 1);
        for (index, line) in lines.take_while(|(_, line)| line.text != "}" && !opens(line)) {
            reader.read_line(index, line.text);
        }
        Some(Self { nodes: reader.finish(), arguments: arguments.len() })
    }
}

fn opens(line: &Line) -> bool {
    line.text.starts_with("define ")
}

/// Their names or numbers, without sigils.
fn arguments<'a>(header: &Line<'a>) -> Vec<&'a str> {
    let (mut names, mut depth, mut previous) = (Vec::new(), 0, "");
    for word in header.words().skip_while(|word| !word.starts_with('@')).skip(1) {
        if depth == 1 && matches!(word, "," | ")") {
            names.extend(previous.strip_prefix('%'));
        }
        depth += i32::from(matches!(word, "(" | "{" | "[" | "<"));
        depth -= i32::from(matches!(word, ")" | "}" | "]" | ">"));
        if depth == 0 {
            break;
        }
        previous = word;
    }
    names
}

#[derive(Default)]
struct Reader<'a> {
    nodes: Vec<Node<'a>>,
    /// By name or number.
    locals: FxHashMap<&'a str, usize>,
    block: Option<usize>,
    /// The number and the node of an entry block without a label.
    unlabelled: Option<(String, usize)>,
}

impl<'a> Reader<'a> {
    fn add(&mut self, spelling: Option<&'a str>, node: Node<'a>) {
        self.locals.extend(spelling.map(|spelling| (spelling, self.nodes.len())));
        self.nodes.push(Node { name: spelling.filter(|spelling| !is_number(spelling)), ..node });
    }

    fn start_block(&mut self, label: Option<&'a str>, line: Option<usize>) {
        self.block = Some(self.nodes.len());
        self.add(label, Node { line, operation: Operation::Block, ..Node::default() });
    }

    fn read_line(&mut self, index: usize, text: &'a str) {
        let words = significant_words(text);
        match words[..] {
            [] => {}
            [first, ..] if first.starts_with('#') => {}
            _ if continues_instruction(text) => {
                if let Some(last) = self.nodes.last_mut() {
                    last.form.extend(words);
                }
            }
            [label, ":"] => self.start_block(Some(label), Some(index)),
            [result, "=", ref form @ ..] => self.add_instruction(index, result.strip_prefix('%'), form),
            ref form => self.add_instruction(index, None, form),
        }
    }

    fn add_instruction(&mut self, line: usize, result: Option<&'a str>, form: &[&'a str]) {
        if self.block.is_none() {
            let number = self.nodes.iter().filter(|argument| argument.name.is_none()).count();
            self.unlabelled = Some((number.to_string(), self.nodes.len()));
            self.start_block(None, None);
        }
        let callee = form.windows(2).find(|pair| pair[0].starts_with('@') && pair[1] == "(");
        let operation = Operation::Instruction {
            opcode: form.first().copied().unwrap_or_default(),
            callee: callee.map(|pair| pair[0]),
        };
        let node =
            Node { line: Some(line), operation, form: form.into(), block: self.block, ..Node::default() };
        self.add(result, node);
    }

    /// Finds the operands, now that all are defined.
    fn finish(mut self) -> Vec<Node<'a>> {
        let mut locals: FxHashMap<&str, usize> = self.locals;
        locals.extend(self.unlabelled.as_ref().map(|(number, node)| (number.as_str(), *node)));
        for node in &mut self.nodes {
            for word in &mut node.form {
                if let Some(&operand) = word.strip_prefix('%').and_then(|spelling| locals.get(spelling)) {
                    node.operands.push(operand);
                    *word = "%";
                }
            }
        }
        self.nodes
    }
}

/// Without the comment, flags, alignment, metadata and attributes.
fn significant_words(line: &str) -> Vec<&str> {
    let mut hidden = annotations(line).into_iter().peekable();
    let shown = tokens(line).filter(|token| {
        while hidden.next_if(|range| range.end <= token.start).is_some() {}
        hidden.peek().is_none_or(|range| token.start < range.start)
    });
    let mut words: Vec<_> = shown.map(|token| &line[token]).take_while(|&word| word != ";").collect();
    if let [.., ",", "align", _] = words[..] {
        words.truncate(words.len() - 3);
    }
    if line.starts_with(' ') {
        words.retain(|word| !FLAGS.contains(word));
    }
    words
}
