//! What `irpad lit` prints at the end.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::time::Duration;

use super::outcome::Outcome;

const SLOWEST_SHOWN: usize = 20;

pub fn summary(outcomes: &mut [Outcome], discovered: usize, time: Duration, shows_times: bool) -> String {
    let mut text = if shows_times { slowest(outcomes) } else { String::new() };
    outcomes.sort_by(|one, other| (one.status, &one.name).cmp(&(other.status, &other.name)));
    let groups: Vec<&[Outcome]> = outcomes.chunk_by(|one, other| one.status == other.status).collect();
    for group in groups.iter().filter(|group| group[0].status.is_failure()) {
        _ = writeln!(text, "{}\n{} Tests ({}):", "*".repeat(20), group[0].status.label(), group.len());
        group.iter().for_each(|outcome| _ = writeln!(text, "  {}", outcome.name));
        text.push('\n');
    }
    let programs: BTreeSet<&String> = outcomes.iter().flat_map(|outcome| &outcome.programs).collect();
    if !programs.is_empty() {
        text += "\nPrograms Run (all other tools were built in):\n";
        programs.iter().for_each(|program| _ = writeln!(text, "  {program}"));
    }
    _ = writeln!(text, "\nTesting Time: {:.2}s\n\nTotal Discovered Tests: {discovered}", time.as_secs_f64());

    let excluded = Some(("Excluded", discovered - outcomes.len())).filter(|&(_, count)| count > 0);
    let counts: Vec<_> = excluded
        .into_iter()
        .chain(groups.iter().map(|group| (group[0].status.label(), group.len())))
        .collect();
    let labels = counts.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let digits = counts.iter().map(|(_, count)| count.to_string().len()).max().unwrap_or(0);
    for (label, count) in counts {
        _ = writeln!(
            text,
            "  {label:labels$}: {count:digits$} ({:.2}%)",
            100.0 * count as f64 / discovered as f64
        );
    }
    text
}

fn slowest(outcomes: &mut [Outcome]) -> String {
    outcomes.sort_by_key(|outcome| std::cmp::Reverse(outcome.time));
    let rows =
        outcomes.iter().take(SLOWEST_SHOWN).map(|o| format!("{:.2}s: {}\n", o.time.as_secs_f64(), o.name));
    format!("Slowest Tests:\n{}\n{}", "-".repeat(74), rows.collect::<String>())
}
