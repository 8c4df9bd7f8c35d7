//! Damaged files give an error that names them, or a scene that can be built. Never a panic.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayshoal_scene::Scene;

use crate::{Folder, SAMPLES};

const ROUNDS: u64 = 1500;
const NUMBERS: [&str; 9] = ["0", "-1", "1e15", "1e39", "1e-40", "nan", "NaN", "inf", "4294967296"];
const SIGNS: [&str; 15] =
    ["(", ")", "<", "}", "\"", "\\\n", "/", "/*", "#", ",", "\n", "\r", "\0", "é", "\u{feff}"];

fn mutate(bytes: &mut Vec<u8>, random: &mut impl Rng) {
    let mut below = |limit: usize| random.next_u32() as usize % limit.max(1);
    let start = below(bytes.len());
    let end = (start + below(24)).min(bytes.len());
    let words = [&NUMBERS[..], &SIGNS].concat();
    let word = words[below(words.len())].into();
    let (range, replacement) = match below(8) {
        0 => (start..end, Vec::new()),
        1 => (start..bytes.len(), Vec::new()),
        2 => (start..start, word),
        3 => (start..start, vec![below(256) as u8]),
        4 => {
            let at = below(bytes.len());
            (at..at, bytes[start..end].to_vec())
        }
        // Another number in place of one keeps the syntax, and so reaches the rules behind it.
        _ => {
            let is_numeric = |byte: &&u8| byte.is_ascii_digit() || **byte == b'.';
            let from = start + bytes[start..].iter().take_while(|byte| !is_numeric(byte)).count();
            let length = bytes[from..].iter().take_while(is_numeric).count();
            (from..from + length, NUMBERS[below(NUMBERS.len())].into())
        }
    };
    bytes.splice(range, replacement);
}

#[test]
fn damaged_files_are_read_or_refused() {
    let folder = Folder::new();
    for (name, text) in SAMPLES {
        let (scene, mut refused) = (folder.path(&name.replace(".mtl", ".obj")), 0);
        for seed in 0..ROUNDS {
            let (mut bytes, mut random) = (text.into(), Xoshiro256PlusPlus::seed_from_u64(seed));
            (0..=seed % 3).for_each(|_| mutate(&mut bytes, &mut random));
            folder.write(name, bytes);
            match rayshoal_formats::load(&scene) {
                Ok(loaded) => {
                    let refusal = Scene::new(&loaded.description).err();
                    assert!(refusal.is_none(), "{name}, seed {seed}: {refusal:?}");
                }
                Err(error) => {
                    assert!(error.to_string().contains(name), "seed {seed}: {error}");
                    refused += 1;
                }
            }
        }
        assert!((ROUNDS / 20..ROUNDS * 19 / 20).contains(&refused), "{name}: {refused} refused");
        folder.write(name, text);
    }
}
