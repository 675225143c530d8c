use irpad_regex::{Case, Error, Matcher, Regex, find_literal};
use irpad_source::{Fuel, OutOfFuel};

fn search(pattern: &str, text: &str, case: Case, fuel: u64) -> Result<Option<String>, OutOfFuel> {
    let regex = Regex::new(pattern.as_bytes(), case).unwrap();
    let found = Matcher::default().find(&regex, text.as_bytes(), &mut Fuel::new(fuel))?;
    Ok(found.map(|range| format!("{}<{}>{}", &text[..range.start], &text[range.clone()], &text[range.end..])))
}

#[test]
fn matches_are_leftmost_then_longest() {
    // The text, with the match in angle brackets if there is one.
    let cases = [
        ("a|ab|abc", "x<abc>d"),
        ("(a|ab)(c|bcd)?", "<abcd>"),
        ("b*", "<>abb"),
        ("a.*b", "a\n<a b b> c\nb"),
        ("a[^x]b", "a\nb"),
        ("a[[:space:]]+b", "<a\n b>"),
        ("^b$", "ab\n<b>\nb"),
        ("$", "ab<>\n"),
        ("[[:<:]]is[[:>:]]", "this <is>"),
        (r"\d+", "1 <dd>"),
        ("a{2,3}", "a <aaa>a"),
        ("(ab){2,}c", "abc <abababc>"),
        ("x(ab){0,2}", "<xabab>ab"),
        ("a{,2}", "<a{,2}>"),
        ("[]a-]+", "x<]-a>"),
        ("[[.comma.][=x=]]+", "a<,x>"),
        ("(a*)*b", "<aab>"),
        ("((a|b)?c|d)e", "<ce>"),
        (r"([a-z]+) \1", "ab c<d d>e"),
        (r"(a*)+\1b", "<aab>"),
        (r"(a)?b\1", "b"),
        ("()a", "<a>"),
        (r"((a|b)\2){2}", "ab <aabb>"),
        // LLVM's habits with anchors.
        ("^[[:<:]]a", "<a>"),
        ("[[:<:]]^a", "a"),
        ("a[[:>:]]$", "a"),
        ("^^a", "<a>"),
        ("(^){2}a", "a"),
        ("(^){2}a(x{60})?", "<a>"),
        (r"(a?^b) \1", "b b"),
        (r"(^a|b) \1", "a a\n<b b>"),
    ];
    for (pattern, marked) in cases {
        let found = search(pattern, &marked.replace(['<', '>'], ""), Case::Exact, 10_000);
        assert_eq!(found, Ok(marked.contains('<').then(|| marked.to_owned())), "{pattern}");
    }
}

#[test]
fn each_part_takes_the_longest_that_leaves_a_match() {
    let mut regex = Regex::empty(Case::Exact);
    let groups = ["a|ab", "c|bcd", "d*"]
        .map(|part| regex.push_group(|regex| regex.push(&Regex::new(part.as_bytes(), Case::Exact).unwrap())));
    let mut matcher = Matcher::default();
    assert_eq!(matcher.find(&regex, b"abcd", &mut Fuel::new(1000)), Ok(Some(0..4)));
    let ranges = groups.map(|group| matcher.position(group.start)..matcher.position(group.end));
    assert_eq!(ranges, [0..2, 2..3, 3..4]);
}

#[test]
fn a_bare_brace_before_a_digit_of_the_next_part_matches_nothing() {
    for (pattern, text, matches) in [("{", "1", false), (r"\{", "1", true), ("{", "a", true)] {
        let mut regex = Regex::empty(Case::Exact);
        regex.push(&Regex::new(pattern.as_bytes(), Case::Exact).unwrap());
        regex.push_text(text.as_bytes());
        let found = Matcher::default().find(&regex, b"{1 {a", &mut Fuel::new(1000));
        assert_eq!(found.unwrap().is_some(), matches, "{pattern}{text}");
    }
}

#[test]
fn case_is_ignored_except_by_back_references() {
    assert_eq!(search("ab+[^c]", "aBc AbBd", Case::Ignore, 1000), Ok(Some("aBc <AbBd>".into())));
    assert_eq!(search(r"(a)\1", "aA", Case::Ignore, 1000), Ok(None));
    let text = "n".repeat(3000) + "NeedLE";
    assert_eq!(find_literal(text.as_bytes(), b"nEEdle", Case::Ignore), Some(3000));
}

#[test]
fn mistakes_are_told_apart() {
    let cases = [
        ("", Error::Empty),
        ("a|", Error::Empty),
        ("a{0}", Error::Empty),
        (".*?", Error::Repetition),
        ("(?:a)", Error::Repetition),
        ("^*", Error::Repetition),
        ("(a", Error::Parentheses),
        ("a)", Error::Parentheses),
        ("a{2", Error::Braces),
        ("a{2x}", Error::Count),
        ("a{256}", Error::Count),
        ("a{3,2}", Error::Count),
        ("[a", Error::Brackets),
        ("[b-a]", Error::Range),
        ("[a-c-e]", Error::Range),
        ("[[:word:]]", Error::Class),
        ("[[.ab.]]", Error::CollatingElement),
        (r"(a\1)", Error::BackReference),
        ("a\\", Error::TrailingBackslash),
        ("(((ab){99}){99}){99}", Error::TooLarge),
        (&"(".repeat(10_000), Error::TooDeep),
    ];
    for (pattern, error) in cases {
        assert_eq!(Regex::new(pattern.as_bytes(), Case::Exact).err(), Some(error), "{pattern}");
    }
}

#[test]
fn work_is_linear_without_back_references() {
    let text = "a".repeat(20_000);
    for pattern in ["(a*)*[bc]", "(a|aa)+[bc]", ".*a.*a.*a[bc]", "a?a?a?a?a?a?a?a?aaaaaaaa[bc]"] {
        assert_eq!(search(pattern, &text, Case::Exact, 100 * 20_000), Ok(None), "{pattern}");
    }
}

#[test]
fn runaway_back_references_run_out_of_fuel() {
    let (pattern, text) = (r"^(a*)(a*)(a*)\1\2\3[bc]", "a".repeat(501));
    assert_eq!(search(pattern, &format!("{text}b"), Case::Exact, 100_000), Err(OutOfFuel));
    assert_eq!(
        search(pattern, &text, Case::Exact, 100_000),
        Ok(None),
        "no group could make up for the missing b"
    );
}
