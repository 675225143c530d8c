//! Keeps the targets in working order between runs of the fuzzer.

use fastrand::Rng;
use irpad_fuzz::{TARGETS, mutate};
use walkdir::WalkDir;

#[test]
fn each_target_takes_the_seeds_and_their_mutants() {
    let files =
        ["seeds", "../../tests/passes/examples"].map(|folder| WalkDir::new(folder).sort_by_file_name());
    let seeds: Vec<_> =
        files.into_iter().flatten().filter_map(|file| std::fs::read(file.ok()?.path()).ok()).collect();
    assert!(seeds.len() > 10);
    let mut random = Rng::with_seed(22);
    for seed in seeds {
        for input in [mutate(&seed, &mut random), seed] {
            TARGETS.iter().for_each(|(_, target)| target(&input));
        }
    }
}
