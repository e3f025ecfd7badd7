//! Getting what was written onto the disk.
//!
//! On macOS `fsync` only hands the data to the drive. `sync_all` also empties the drive's cache, which is slow,
//! covers all that came before it, and is refused by SMB shares.

use std::io;

use brukit_ports::{Location, threads};
use cap_std::fs::{File, OpenOptions};

use super::Result;
use super::confined::{self, failed, is_unsupported};

/// The two ways to flush an open file. They differ on macOS alone.
pub(super) trait Flush {
    fn to_drive(&self) -> io::Result<()>;
    fn past_the_cache(&self) -> io::Result<()>;
}

impl Flush for File {
    #[cfg(unix)]
    fn to_drive(&self) -> io::Result<()> {
        Ok(rustix::io::retry_on_intr(|| rustix::fs::fsync(self))?)
    }

    #[cfg(not(unix))]
    fn to_drive(&self) -> io::Result<()> {
        self.sync_all()
    }

    fn past_the_cache(&self) -> io::Result<()> {
        self.sync_all()
    }
}

/// Flushes a file as far as its filesystem can.
pub(super) fn file(file: &impl Flush) -> io::Result<()> {
    match file.past_the_cache() {
        Err(error) if is_unsupported(&error) => file.to_drive(),
        outcome => outcome,
    }
}

/// Flushes many files, and empties the cache once for each root.
pub(super) fn files(files: &[Location]) -> Result<()> {
    let flush = |at: &Location, flush: fn(&File) -> io::Result<()>| {
        // Windows flushes only through a handle that may write.
        let (file, _) = confined::open_file(at, OpenOptions::new().read(true).write(cfg!(windows)))?;
        flush(&file).map_err(failed(at))
    };
    let (mut last, mut others) = (Vec::new(), Vec::new());
    for of_one_root in files.chunk_by(|one, other| one.root() == other.root()) {
        last.extend(of_one_root.first());
        others.extend(of_one_root.iter().skip(1));
    }
    let handed = threads::map(threads::for_flushes(files.len()), others, |at| flush(at, File::to_drive));
    handed.into_iter().collect::<Result<()>>()?;
    last.into_iter().try_for_each(|at| flush(at, file))
}

pub(super) fn folder(at: &Location) -> Result<()> {
    // Windows cannot flush a folder, and NTFS journals its renames.
    if cfg!(unix) { confined::within(at, |root, path| file(&root.open(path)?)) } else { Ok(()) }
}

#[cfg(all(test, unix))]
mod tests {
    use rustix::io::Errno;

    use super::*;

    /// What `sync_all` and `fsync` answer.
    struct Share(Errno, Option<Errno>);

    impl Flush for Share {
        fn past_the_cache(&self) -> io::Result<()> {
            Err(self.0.into())
        }

        fn to_drive(&self) -> io::Result<()> {
            self.1.map_or(Ok(()), |errno| Err(errno.into()))
        }
    }

    #[test]
    fn a_share_that_refuses_the_full_flush_gets_the_plain_one() {
        for refusal in [Errno::NOTSUP, Errno::NOTTY, Errno::INVAL] {
            assert!(file(&Share(refusal, None)).is_ok());
            assert_eq!(
                file(&Share(refusal, Some(Errno::NOSPC))).unwrap_err().kind(),
                io::ErrorKind::StorageFull
            );
        }
    }

    #[test]
    fn a_flush_that_fails_is_not_tried_again() {
        assert!(file(&Share(Errno::IO, None)).is_err());
    }
}
