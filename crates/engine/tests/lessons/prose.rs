//! What becomes of a lesson's Markdown.

use irpad_protocol::lesson::{Part, Prose};
use irpad_protocol::message::{Answer, Query, Reply};
use irpad_protocol::{decode, encode};

use crate::{ask, read};

/// Each element as `Tag(children)`.
pub fn shown(prose: &[Prose]) -> String {
    let show = |prose: &Prose| match prose {
        Prose::Text(text) => text.clone(),
        Prose::Element(tag, children) => format!("{tag:?}({})", shown(children)),
    };
    prose.iter().map(show).collect()
}

fn lesson(title: &str, markdown: &str) -> String {
    let lines: String = markdown.lines().flat_map(|line| ["; COM: ", line, "\n"]).collect();
    format!("; END.\n; COM: # Lesson: {title}\n{lines}")
}

fn part(title: &str, markdown: &str) -> Part {
    read(&lesson(title, markdown)).parts.remove(0)
}

#[test]
fn what_a_lesson_may_use_is_read() {
    for (markdown, expected) in [
        ("a\nb\n\nc", "Paragraph(a b)Paragraph(c)"),
        ("*a* **b `<c> \\ &amp;`** é", "Paragraph(Emphasis(a) Strong(b Code(<c> \\ &amp;)) é)"),
        ("`a * b\nc`", "Paragraph(Code(a * b c))"),
        ("- a\n  b\n- *c*", "Bullets(Item(a b)Item(Emphasis(c)))"),
        ("3. a\n\n4. b", "Numbered(3)(Item(Paragraph(a))Item(Paragraph(b)))"),
        ("```llvm\n- *a*\n\n## b\n```", "CodeBlock(Line(- *a*\n)Line(\n)Line(## b\n))"),
        (
            "```diff\n ```\n-a\n+b\n```x\nc",
            "CodeBlock(Line( ```\n)RemovedLine(-a\n)AddedLine(+b\n))Paragraph(c)",
        ),
        ("<div>\n- *a*", "Paragraph(<div>)Bullets(Item(Emphasis(a)))"),
    ] {
        assert_eq!(shown(&part("T", markdown).text), expected);
    }
}

#[test]
fn all_else_comes_out_as_it_was_typed() {
    for typed in [
        "<script>alert(1)</script>",
        "<!-- a --> <b>c</b> <https://llvm.org>",
        "[a](https://llvm.org) ![b](c.png)",
        "[a]: https://llvm.org",
        "_a_ __b__ a * b * c",
        "&amp; &#65; \\[ \\\\ a\\\nb",
        "a\n===",
        "a\n---",
        "a\n-",
        "***",
        "- - -",
        "> a\n> b",
        "* a\n* b",
        "+ a",
        "1) a",
        "~~~\na\n~~~",
        " # a",
        "    a *b*\n    c",
    ] {
        let words = Vec::from_iter(typed.split_whitespace()).join(" ");
        assert_eq!(shown(&part("T", typed).text), format!("Paragraph({words})"));
    }
}

#[test]
fn a_heading_holds_no_block() {
    for (title, expected) in
        [("1. The `phi`", "1. The Code(phi)"), ("- a", "- a"), ("``` <b>", "``` <b>"), ("***", "***")]
    {
        assert_eq!(shown(&part(title, "").heading), expected);
    }
}

#[test]
fn deep_nesting_reaches_the_page_with_its_words() {
    for markdown in
        ["- ".repeat(5000) + "core", ["*a ".repeat(5000), "core".into(), " a*".repeat(5000)].concat()]
    {
        let answer = ask(&lesson("T", &markdown), Query::Lesson { is_review: false, start: None });
        let Some(Reply::Answer(Answer::Lesson(report))) = decode(&encode(&Reply::Answer(answer))) else {
            panic!("not read")
        };
        assert!(shown(&report.lesson.as_ref().unwrap().parts[0].text).contains("core"));
    }
}
