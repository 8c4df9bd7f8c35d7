//! Whether a picture fits in memory, which must be known before any time goes into it.
//!
//! An allocation that succeeds proves little. Linux promises more memory than it has, and kills the
//! process when a film's tiles come to be filled.

use std::fs;
use std::hint::black_box;
use std::path::Path;

use crate::SizeError;

/// A picture of fewer bytes is no larger than the renderer's own buffers, and is not checked.
const SMALL: u64 = 16 << 20;
/// For those buffers, and for writing files.
const BUFFERS: u64 = 32 << 20;
/// The addresses that glibc reserves when a thread's heap grows.
const HEAP_GROWTH: u64 = 128 << 20;

/// Whether this process can take `pixel_bytes` more memory for each pixel of a picture.
///
/// It heeds the limits on allocation, such as `ulimit -v`. On Linux it also heeds the memory that is
/// free, in the machine and in the cgroup of a container or a Slurm job.
pub fn check_memory([width, height]: [u32; 2], pixel_bytes: u64) -> Result<(), SizeError> {
    let bytes = (u64::from(width) * u64::from(height)).saturating_mul(pixel_bytes);
    if bytes < SMALL {
        return Ok(());
    }
    let needed = bytes.saturating_add(BUFFERS);
    let free = free_memory(Path::new("/")).filter(|&free| free < needed);
    if free.is_some() || !can_allocate(needed.saturating_add(HEAP_GROWTH)) {
        return Err(SizeError::OutOfMemory { width, height, needed, free });
    }
    Ok(())
}

fn can_allocate(bytes: u64) -> bool {
    // `black_box` keeps the compiler from removing an allocation that is never used.
    usize::try_from(bytes)
        .is_ok_and(|bytes| black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok())
}

/// In bytes and with swap, by the files of Linux under `root`. Other systems have none.
fn free_memory(root: &Path) -> Option<u64> {
    let machine = |key| Some(1024 * number(&root.join("proc/meminfo"), key)?);
    let swap = machine("SwapFree:").unwrap_or(0);
    let mut free = machine("MemAvailable:")? + swap;
    for line in fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default().lines() {
        // Version 1 names the controller, and has a folder for it. Version 2 names none.
        if let [_, controller @ ("memory" | ""), group] =
            line.splitn(3, ':').collect::<Vec<_>>()[..]
        {
            let mount = root.join("sys/fs/cgroup").join(controller);
            let groups = Path::new(group.trim_start_matches('/')).ancestors();
            free =
                groups.filter_map(|it| free_in_cgroup(&mount.join(it), swap)).fold(free, u64::min);
        }
    }
    Some(free)
}

/// `None` if it has no limit. Cached files count as free, as the kernel drops them at need.
fn free_in_cgroup(folder: &Path, free_swap: u64) -> Option<u64> {
    let value = |file| number(&folder.join(file), "");
    let memory = value("memory.max").or_else(|| value("memory.limit_in_bytes"))?;
    let swap = value("memory.swap.max")
        .or_else(|| Some(value("memory.memsw.limit_in_bytes")?.saturating_sub(memory)));
    let used =
        ["anon ", "total_rss "].iter().find_map(|key| number(&folder.join("memory.stat"), key));
    Some(memory.saturating_add(swap.unwrap_or(free_swap).min(free_swap)).saturating_sub(used?))
}

/// The number after `key`, on the first line that starts with it.
fn number(file: &Path, key: &str) -> Option<u64> {
    let text = fs::read_to_string(file).ok()?;
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        free_memory(root.path())
    }

    #[test]
    fn the_tightest_of_the_machine_and_its_cgroups_counts() {
        let machine = ("proc/meminfo", "MemFree:  1 kB\nMemAvailable:  90 kB\nSwapFree:  10 kB\n");
        assert_eq!(free_with(&[]), None);
        assert_eq!(free_with(&[machine]), Some(102_400));
        let version_2 = [
            machine,
            ("proc/self/cgroup", "0::/job/task\n"),
            ("sys/fs/cgroup/job/task/memory.max", "max\n"),
            ("sys/fs/cgroup/job/memory.max", "5000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 3000\nanon_thp 0\n"),
            ("sys/fs/cgroup/job/memory.swap.max", "0\n"),
        ];
        assert_eq!(free_with(&version_2), Some(4000));
        assert_eq!(free_with(&version_2[..5]), Some(4000 + 10_240));
        // A container sees its own group at the top.
        let version_1 = [
            machine,
            ("proc/self/cgroup", "5:cpu:/\n4:memory:/docker/1\n0::/\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n"),
            ("sys/fs/cgroup/memory/memory.memsw.limit_in_bytes", "5500\n"),
            ("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_cache 3000\ntotal_rss 1000\n"),
        ];
        assert_eq!(free_with(&version_1), Some(4500));
    }
}
