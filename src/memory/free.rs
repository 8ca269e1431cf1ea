//! The free memory as Linux reports it, in files. Reading them spares the library a crate for all of a system's figures.

use std::path::Path;

use super::figure_in;

/// For versions 2 and 1 of control groups: their folder, the file with a group's limit, and the key of what it holds.
/// That leaves out its file cache, which gives way.
const GROUP_FILES: [[&str; 3]; 2] =
    [["sys/fs/cgroup", "memory.max", "anon "], ["sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "]];

/// `None` on any other system.
pub(super) fn bytes() -> Option<u64> {
    bytes_under(Path::new("/"))
}

/// The least that is left to the machine, to this process's control group, or to any group above that one. Slurm,
/// systemd and containers each set their limit at another level.
fn bytes_under(root: &Path) -> Option<u64> {
    let memberships = std::fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let own_groups = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        controllers.split(',').any(|name| ["", "memory"].contains(&name)).then_some(Path::new(group))
    });
    let in_groups = own_groups.flat_map(Path::ancestors).flat_map(|group| {
        GROUP_FILES.map(|[folder, limit, held]| {
            let folder = root.join(folder).join(group);
            Some(figure_in(folder.join(limit), "")?.saturating_sub(figure_in(folder.join("memory.stat"), held)?))
        })
    });
    let on_machine = figure_in(root.join("proc/meminfo"), "MemAvailable:").map(|kibibytes| 1024 * kibibytes);
    in_groups.chain([on_machine]).flatten().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_counts_and_file_cache_does_not() {
        let root = tempfile::tempdir().unwrap();
        let with = |file: &str, text: &str| {
            std::fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(file), text).unwrap();
            bytes_under(root.path())
        };
        assert_eq!(with("proc/self/cgroup", "4:memory:/old\n1:cpu:/other\n0::/job/step\n"), None);
        assert_eq!(with("proc/meminfo", "MemFree: 1 kB\nMemAvailable:   2 kB\n"), Some(2048));
        with("sys/fs/cgroup/job/step/memory.stat", "anon 100\n");
        assert_eq!(with("sys/fs/cgroup/job/step/memory.max", "max\n"), Some(2048));
        with("sys/fs/cgroup/job/memory.stat", "anon_thp 7\nanon 100\nfile 300\n");
        assert_eq!(with("sys/fs/cgroup/job/memory.max", "500\n"), Some(400));
        with("sys/fs/cgroup/memory/old/memory.stat", "total_rss 301\n");
        assert_eq!(with("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "300\n"), Some(0), "full is not unknown");
    }
}
