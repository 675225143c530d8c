//! Since version 6, the variable of a `!tbaa` tag is named after the type that it accesses: `INT_TBAA3`.

use rustc_hash::FxHashMap;

use super::values::leading;

/// The type's name for each tag, such as `!3`.
pub type TypeNames<'a> = FxHashMap<&'a str, String>;

/// The script's `get_tbaa_records`. One tag in the newer format, whose types start with no name, leaves all unnamed.
pub fn type_names(output: &str) -> TypeNames<'_> {
    let nodes: FxHashMap<&str, &str> =
        output.lines().filter_map(|line| line.strip_suffix('}')?.split_once(" = !{")).collect();
    let named = |rest| {
        let tag = leading(rest, |c| c == '!' || c.is_ascii_digit());
        let accessed = nodes.get(nodes.get(tag)?.split(',').nth(1)?.trim())?;
        Some((tag, short_name(accessed.split(',').next()?.strip_prefix("!\"")?.strip_suffix('"')?)))
    };
    let tags = output.split("!tbaa ").skip(1).filter(|rest| rest.starts_with('!'));
    tags.map(named).collect::<Option<_>>().unwrap_or_default()
}

/// Clang calls a pointer to `int` "p1 int".
fn short_name(name: &str) -> String {
    let plain = |name: &str| if name.starts_with("omnipotent") { "char".into() } else { name.to_owned() };
    match name.split_once(' ') {
        Some((depth, pointee)) if depth.starts_with('p') => plain(pointee) + "ptr",
        _ if name.starts_with("any") => "anyptr".into(),
        _ => plain(name),
    }
}
