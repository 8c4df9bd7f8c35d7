//! Pictures that are too large for memory.

use crate::harness::{Folder, assert_has, exits};

/// About 1.5 GB.
const LIMIT: &str = "ulimit -v 1500000; export RAYON_NUM_THREADS=2";

#[test]
fn a_picture_too_large_for_memory_is_refused_at_the_start() {
    let folder = Folder::new();
    folder.ok("render scene.ron --part 1/1 -o part.exr");
    // Only the header is read before the refusal.
    let mut part = folder.bytes("part.exr");
    for (attribute, skip, values) in
        [(&b"dataWindow\0box2i\0"[..], 12, &[16383, 8191][..]), (b"chunkCount\0int\0", 4, &[8192])]
    {
        let name = part.windows(attribute.len()).position(|it| it == attribute).unwrap();
        let bytes = values.iter().copied().flat_map(i32::to_le_bytes);
        part[name + attribute.len() + skip..]
            .iter_mut()
            .zip(bytes)
            .for_each(|(old, new)| *old = new);
    }
    folder.write("part.exr", part);

    for (line, words) in [
        ("render scene.ron --size 16384x8192", "16384x8192 pixels needs 4463 MB of memory"),
        ("render scene.ron --size 5000x4000 --layers", "5000x4000 pixels needs 1654 MB of memory"),
        ("merge part.exr -o scene.png", "16384x8192 pixels needs 4463 MB of memory"),
    ] {
        assert_has(&exits(1, &mut folder.command_after(LIMIT, line)).err, words);
    }
    assert!(!folder.has("scene.png"));
    let fits = "render scene.ron --size 1200x1000 -s 1 --integrator normals";
    exits(0, &mut folder.command_after(LIMIT, fits));
}
