//! Seeded functions with random branches, whose result depends on the path taken.

use std::fmt::Write;

use fastrand::Rng;

/// Edges go back with these odds, to any block but the entry, so cycles may be irreducible.
pub fn module(seed: u64, back_odds: f64) -> String {
    let mut rng = Rng::with_seed(seed);
    let functions: String = (0..20).map(|number| function(&mut rng, number, back_odds)).collect();
    format!("target triple = \"amdgcn--\"\n{functions}")
}

fn function(rng: &mut Rng, number: usize, back_odds: f64) -> String {
    let last = rng.usize(2..12);
    let mut edges = Vec::new();
    for from in 0..last {
        edges.push((from, rng.usize(from + 1..=last.min(from + 3))));
        if rng.f64() < 0.7 {
            let goes_back = from > 0 && rng.f64() < back_odds;
            edges.push((from, if goes_back { rng.usize(1..=from) } else { rng.usize(from + 1..=last) }));
        }
    }
    edges.dedup();
    rng.shuffle(&mut edges);
    let mut text = format!("define i8 @f{number}(i8 inreg %uniform, i8 %divergent) {{\n");
    for block in 0..=last {
        _ = writeln!(text, "b{block}:");
        let sources: Vec<_> = edges.iter().filter(|edge| edge.1 == block).map(|edge| edge.0).collect();
        let input = match sources[..] {
            [] => "%uniform".into(),
            [source] if source < block => format!("%v{source}"),
            _ => {
                let entries: Vec<_> = sources.iter().map(|from| format!("[ %v{from}, %b{from} ]")).collect();
                _ = writeln!(text, "  %p{block} = phi i8 {}", entries.join(", "));
                format!("%p{block}")
            }
        };
        _ = writeln!(text, "  %v{block} = add i8 {input}, {}", rng.i8(..));
        let targets: Vec<_> = edges.iter().filter(|edge| edge.0 == block).map(|edge| edge.1).collect();
        _ = match targets[..] {
            [] => writeln!(text, "  ret i8 %v{block}"),
            [target] => writeln!(text, "  br label %b{target}"),
            [yes, no, ..] => {
                let other = if rng.bool() { "%divergent" } else { "0" };
                _ = writeln!(text, "  %c{block} = icmp slt i8 %v{block}, {other}");
                writeln!(text, "  br i1 %c{block}, label %b{yes}, label %b{no}")
            }
        };
    }
    text + "}\n"
}
