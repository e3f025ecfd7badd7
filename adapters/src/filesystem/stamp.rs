//! Deciding whether a file's metadata can vouch for its contents.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use brukit_ports::storage::{Kind, Metadata, Stamp};
use cap_std::fs::FileType;

/// Filesystems with fractions of a second still tick only every 1 to 16 ms.
const FINE_TICK: Duration = Duration::from_millis(50);
/// FAT counts in two seconds, HFS+ and some network shares in one.
const COARSE_TICK: Duration = Duration::from_millis(2050);

/// `now` must have been taken before `metadata` was.
pub(super) fn describe(metadata: &cap_std::fs::Metadata, now: SystemTime) -> Metadata {
    let kind = kind(metadata.file_type());
    let stamp = if kind == Kind::File { stamp(metadata, now) } else { None };
    Metadata { kind, len: metadata.len(), stamp: stamp.unwrap_or(Stamp::UNSETTLED) }
}

pub(super) fn kind(file_type: FileType) -> Kind {
    match file_type {
        _ if file_type.is_symlink() => Kind::Link,
        _ if file_type.is_dir() => Kind::Folder,
        _ if file_type.is_file() => Kind::File,
        _ => Kind::Special,
    }
}

fn stamp(metadata: &cap_std::fs::Metadata, now: SystemTime) -> Option<Stamp> {
    let modified = metadata.modified().ok()?.into_std().duration_since(UNIX_EPOCH).unwrap_or_default();
    let (changed, identity) = change_time_and_identity(metadata)?;
    let last = modified.max(changed);
    let tick = if last.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
    let is_settled = last + tick < now.duration_since(UNIX_EPOCH).ok()?;
    let facts = [metadata.len(), modified.as_nanos() as u64, changed.as_nanos() as u64, identity];
    is_settled.then(|| Stamp::settled(facts))
}

/// Tools can set the modification time back, but not the change time.
#[cfg(unix)]
fn change_time_and_identity(metadata: &cap_std::fs::Metadata) -> Option<(Duration, u64)> {
    use cap_std::fs::MetadataExt;
    let changed = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    Some((changed, metadata.ino()))
}

#[cfg(not(unix))]
fn change_time_and_identity(metadata: &cap_std::fs::Metadata) -> Option<(Duration, u64)> {
    Some((metadata.created().ok()?.into_std().duration_since(UNIX_EPOCH).ok()?, 0))
}
