//! The lessons of `www/lessons`, in their chapters and their order.

use irpad_protocol::lesson::{Chapter, InCourse, Lesson};
use irpad_protocol::permalink::{Recording, Work};

use super::markup::{self, TITLE};

macro_rules! lesson_file {
    ($($part:literal),+) => {
        include_str!(concat!("../../../../www/lessons/", $($part),+))
    };
}

macro_rules! lesson {
    ($name:literal) => {
        lesson_file!($name, ".ll")
    };
}

static CHAPTERS: [(&str, &[&str]); 6] = [
    ("The IR", &[lesson!("01-ssa"), lesson!("02-mem2reg"), lesson!("03-poison")]),
    (
        "FileCheck",
        &[
            lesson!("04-first-directive"),
            lesson!("05-variables"),
            lesson!("06-dag"),
            lesson!("07-not"),
            lesson!("08-empty-checks"),
        ],
    ),
    (
        "Vector predication",
        &[
            lesson!("09-masks"),
            lesson!("10-safe-divisors"),
            lesson!("11-reductions"),
            lesson!("12-memory"),
            lesson!("13-scalable"),
            lesson!("14-clang-loop"),
            lesson!("15-reverse"),
            lesson!("16-branch-to-scalar"),
        ],
    ),
    ("GPUs", &[lesson!("17-divergence"), lesson!("18-aggregate-select"), lesson!("19-overflow")]),
    ("LLVM's own tools", &[lesson!("20-instcombine"), lesson!("21-loop-at-o2"), lesson!("22-llc")]),
    ("Proofs", &[lesson!("23-one-in-four-billion")]),
];

/// What `llc` 22 prints for the lesson of that title: its command, the fingerprint of its input, and its output.
static RECORDINGS: [(&str, [&str; 3]); 2] = [
    (
        "A test for llc",
        ["llc -mtriple=riscv64 -mattr=+m < %s", "2:9e5ea3b52890a478", lesson_file!("22-llc.base.s")],
    ),
    (
        "A test for llc",
        ["llc -mtriple=riscv64 -mattr=+m,+zba < %s", "2:4a02108a38459964", lesson_file!("22-llc.zba.s")],
    ),
];

pub const TEMPLATE: &str = lesson!("template");

pub fn chapters() -> Vec<Chapter> {
    let chapter = |&(name, texts): &(&str, &[&str])| Chapter {
        name: name.into(),
        titles: texts.iter().map(|text| title(text).into()).collect(),
    };
    CHAPTERS.iter().map(chapter).collect()
}

pub fn work(wanted: &str) -> Option<Work> {
    let recording = |(_, fields): &(&str, [&str; 3])| {
        let [command, input, output] = fields.map(String::from);
        Recording { command, input, output, ..Recording::default() }
    };
    let recordings = RECORDINGS.iter().filter(|(title, _)| *title == wanted).map(recording).collect();
    Some(Work { recordings, ..Work::new(texts().find(|text| title(text) == wanted)?) })
}

/// A title is not enough: anybody can write an easier task under it.
pub fn place_of(lesson: &Lesson) -> Option<InCourse> {
    let titles: Vec<_> = texts().map(title).collect();
    let index = titles.iter().position(|&title| title == lesson.title)?;
    let (original, _) = markup::parse(texts().nth(index)?, None).ok()?;
    (start_and_solved(&original) == start_and_solved(lesson)).then(|| InCourse {
        number: index + 1,
        count: titles.len(),
        previous: titles[..index].last().map(ToString::to_string),
        next: titles.get(index + 1).map(ToString::to_string),
    })
}

fn start_and_solved(lesson: &Lesson) -> Option<[&str; 2]> {
    lesson.task.as_ref().map(|task| [task.start.trim_end(), task.solved.trim_end()])
}

fn texts() -> impl Iterator<Item = &'static str> {
    CHAPTERS.iter().flat_map(|(_, texts)| texts.iter().copied())
}

fn title(text: &str) -> &str {
    text.lines().find_map(|line| line.split_once(TITLE)).map_or("", |(_, title)| title.trim())
}
