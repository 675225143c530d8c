//! What each word means, and where LLVM's manuals say more.
//!
//! The text files hold one word a line, then its explanation, in which backquotes mark code. A line
//! `== TOPIC ANCHOR` applies to those below it. In an anchor `*` stands for the word, and a flag without an anchor
//! takes its instruction's. An intrinsic's word is followed by the names of its parameters.

mod intrinsics;

use std::sync::LazyLock;

use irpad_filecheck::Kind;
use irpad_ir::{CallingConv, TailKind};
use rustc_hash::FxHashMap;

pub use self::intrinsics::{IntrinsicEntry, explain_intrinsic};

/// The manuals of the release that irpad follows. Those of LLVM's main branch drift away from it.
pub const MANUALS: &str = "https://releases.llvm.org/22.1.0/docs/";

const FILES: [&str; 4] = [
    include_str!("instructions.txt"),
    include_str!("attributes.txt"),
    include_str!("words.txt"),
    include_str!("intrinsics.txt"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Instruction,
    Flag,
    IntPredicate,
    FloatPredicate,
    AtomicOperation,
    Ordering,
    /// Any other word of an instruction.
    Option,
    Attribute,
    Type,
    Constant,
    Entity,
    /// Any other word of an entity.
    Keyword,
    Metadata,
    Intrinsic,
    Lit,
    Check,
    Pattern,
}

/// Each topic's name in the files, and what a reader is told that its words are.
const TOPICS: [(Topic, &str, &str); 17] = [
    (Topic::Instruction, "instruction", "instruction"),
    (Topic::Flag, "flag", "flag"),
    (Topic::IntPredicate, "icmp", "predicate"),
    (Topic::FloatPredicate, "fcmp", "predicate"),
    (Topic::AtomicOperation, "atomicrmw", "atomic operation"),
    (Topic::Ordering, "ordering", "ordering"),
    (Topic::Option, "option", "keyword"),
    (Topic::Attribute, "attribute", "attribute"),
    (Topic::Type, "type", "type"),
    (Topic::Constant, "constant", "constant"),
    (Topic::Entity, "entity", "keyword"),
    (Topic::Keyword, "keyword", "keyword"),
    (Topic::Metadata, "metadata", "metadata"),
    (Topic::Intrinsic, "intrinsic", "intrinsic"),
    (Topic::Lit, "lit", "directive"),
    (Topic::Check, "check", "directive"),
    (Topic::Pattern, "pattern", "pattern"),
];

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub topic: Topic,
    pub word: &'static str,
    pub text: &'static str,
    parameters: &'static str,
    anchor: &'static str,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let (mut entries, mut topic, mut anchor) = (Vec::new(), Topic::Instruction, "");
    for (first, rest) in FILES.iter().flat_map(|file| file.lines()).filter_map(|line| line.split_once(' ')) {
        if first == "==" {
            let name;
            (name, anchor) = rest.split_once(' ').unwrap_or((rest, ""));
            topic = TOPICS.iter().find(|row| row.1 == name).expect("a known topic").0;
        } else {
            let (word, parameters) = first.trim_end_matches(')').split_once('(').unwrap_or((first, ""));
            entries.push(Entry { topic, word, text: rest, parameters, anchor });
        }
    }
    entries
});

static INDEX: LazyLock<FxHashMap<(Topic, &str), Entry>> =
    LazyLock::new(|| entries().map(|entry| ((entry.topic, entry.word), entry)).collect());

pub fn entries() -> impl Iterator<Item = Entry> {
    ENTRIES.iter().copied()
}

impl Topic {
    pub fn find(self, word: &str) -> Option<Entry> {
        let index: &FxHashMap<(Topic, &str), Entry> = &INDEX;
        index.get(&(self, word)).copied()
    }

    pub fn has(self, word: &str) -> bool {
        self.find(word).is_some()
    }

    pub fn entries(self) -> impl Iterator<Item = Entry> {
        entries().filter(move |entry| entry.topic == self)
    }

    pub fn noun(self) -> &'static str {
        TOPICS[self as usize].2
    }
}

impl Entry {
    /// A page of the [`MANUALS`], with its anchor.
    pub fn link(&self) -> Option<String> {
        let page = match self.topic {
            _ if self.anchor.is_empty() => return None,
            _ if self.anchor.contains('#') => "",
            Topic::Lit => "TestingGuide.html#",
            Topic::Check | Topic::Pattern => "CommandGuide/FileCheck.html#",
            _ => "LangRef.html#",
        };
        Some([page, &self.anchor.replace('*', &dashed(self.word))].concat())
    }
}

fn dashed(word: &str) -> String {
    word.trim_start_matches('!').replace(['.', '_'], "-").to_lowercase()
}

/// Whether an instruction can start with this word.
pub(crate) fn is_opcode(word: &str) -> bool {
    Topic::Instruction.has(word) || TailKind::from_keyword(word).is_some()
}

pub fn explain_check(kind: Kind) -> Option<Entry> {
    Topic::Check.find(format!("CHECK-{}", kind.suffix()).trim_end_matches('-'))
}

/// The words that come in families, which the files do not list.
pub fn explain_family(word: &str) -> Option<Entry> {
    let (topic, anchor, text) = if CallingConv::from_keyword(word).is_some() {
        let text =
            "A calling convention: how arguments and results are passed. A call must name its callee's.";
        (Topic::Keyword, "calling-conventions", text)
    } else {
        word.strip_prefix('i')?.parse::<u32>().ok()?;
        let text = "An integer of this many bits. It has no sign: each operation says how it reads them.";
        (Topic::Type, "integer-type", text)
    };
    Some(Entry { topic, word: "", text, parameters: "", anchor })
}
