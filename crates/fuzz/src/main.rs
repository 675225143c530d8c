//! libFuzzer around the target that `IRPAD_FUZZ_TARGET` names. One program for all saves a link for each.

#![no_main]

use std::sync::LazyLock;

use fastrand::Rng;
use irpad_fuzz::{TARGETS, Target, mutate, splice};
use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("IRPAD_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.0 == name).expect("IRPAD_FUZZ_TARGET names a target").1
});

fuzz_target!(|input: &[u8]| TARGET(input));

fuzz_mutator!(|buffer: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut random = Rng::with_seed(seed.into());
    if random.u8(..3) == 0 {
        return fuzzer_mutate(buffer, size, room);
    }
    let mutant = mutate(&buffer[..size], &mut random);
    fill(&mut buffer[..room], &mutant)
});

fuzz_crossover!(|first: &[u8], second: &[u8], buffer: &mut [u8], seed: u32| {
    fill(buffer, &splice(first, second, &mut Rng::with_seed(seed.into())))
});

fn fill(buffer: &mut [u8], bytes: &[u8]) -> usize {
    let size = bytes.len().min(buffer.len());
    buffer[..size].copy_from_slice(&bytes[..size]);
    size
}
