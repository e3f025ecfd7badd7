//! Reading files and folders.

use std::io::{self, Read};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use brukit_ports::storage::{
    Contents, Entry, Fault, Kind, Limit, Metadata, Stamp, Stream, TakeContents, Visit,
};
use brukit_ports::{Location, RelPath, threads};
use cap_std::fs::{File, OpenOptions};

use super::confined::{self, failed, native};
use super::folder::Folder;
use super::{Result, stamp};

pub(super) fn metadata(at: &Location) -> Result<Option<Metadata>> {
    let now = SystemTime::now();
    optional(confined::within(at, |root, path| root.metadata(path)).map(|found| stamp::describe(&found, now)))
}

pub(super) fn whole(at: &Location, limit: Limit) -> Result<Option<Contents>> {
    let now = SystemTime::now();
    optional(
        confined::open_file(at, OpenOptions::new().read(true)).and_then(|file| drain(file, at, limit, now)),
    )
}

pub(super) fn stream(at: &Location) -> Result<Option<Box<dyn Stream>>> {
    optional(
        confined::open_file(at, OpenOptions::new().read(true))
            .map(|(file, _)| Box::new(file) as Box<dyn Stream>),
    )
}

pub(super) fn many(folder: &Location, paths: &[&RelPath], limit: Limit, take: &TakeContents<'_>) {
    let next = AtomicUsize::new(0);
    let work = || {
        let now = SystemTime::now();
        let handle = confined::open_folder(folder).ok().map(|folder| folder.handle);
        let mut options = OpenOptions::new();
        let options = confined::without_blocking(options.read(true));
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(path) = paths.get(index) else { return };
            let at = folder.join(path);
            // The slow way knows about links that leave the folder but not the root, and about errors.
            let contents =
                match handle.as_ref().and_then(|handle| handle.open_with(native(path), options).ok()) {
                    Some(file) => {
                        confined::regular(file, &at).and_then(|file| drain(file, &at, limit, now)).map(Some)
                    }
                    None => whole(&at, limit),
                };
            take(index, contents);
        }
    };
    threads::run(threads::for_items(paths.len()), work);
}

pub(super) fn scan(
    folder: &Location,
    limit: Limit,
    visit: &dyn Fn(&RelPath, Kind) -> Visit,
    left_out: &dyn Fn(&RelPath, Kind),
) -> Result<Vec<Entry>> {
    let mut scan = Scan {
        top: confined::open_folder(folder)?,
        now: SystemTime::now(),
        limit,
        visit,
        left_out,
        entries: Vec::new(),
        to_enter: Vec::new(),
    };
    scan.list(&RelPath::default()).map_err(failed(folder))?;
    while let Some(index) = scan.to_enter.pop().filter(|_| !scan.is_past_limit()) {
        let path = scan.entries[index].path.clone();
        scan.entries[index].fault = scan.list(&path).err().map(|error| confined::fault(&error));
    }
    if scan.is_past_limit() { Err(Fault::TooLarge { limit }.at(folder)) } else { Ok(scan.entries) }
}

struct Scan<'a> {
    top: Folder,
    now: SystemTime,
    limit: Limit,
    visit: &'a dyn Fn(&RelPath, Kind) -> Visit,
    left_out: &'a dyn Fn(&RelPath, Kind),
    entries: Vec<Entry>,
    /// Indexes into `entries`.
    to_enter: Vec<usize>,
}

impl Scan<'_> {
    fn list(&mut self, folder: &RelPath) -> io::Result<()> {
        for entry in self.top.list(folder)? {
            let entry = entry?;
            let (name, kind) = (entry.name(), entry.kind());
            let path = folder.join(name.to_string_lossy());
            if name.to_str().is_none() {
                (self.left_out)(&path, kind);
                continue;
            }
            let visit = (self.visit)(&path, kind);
            let metadata = match (visit, kind) {
                (Visit::Skip, _) => continue,
                (_, Kind::File) => match entry.metadata() {
                    Ok(metadata) => stamp::describe(&metadata, self.now),
                    Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                    Err(_) => Metadata { kind, len: 0, stamp: Stamp::UNSETTLED },
                },
                _ => Metadata { kind, len: 0, stamp: Stamp::UNSETTLED },
            };
            if (visit, kind) == (Visit::Enter, Kind::Folder) {
                self.to_enter.push(self.entries.len());
            }
            self.entries.push(Entry { path, metadata, fault: None });
            if self.is_past_limit() {
                break;
            }
        }
        Ok(())
    }

    fn is_past_limit(&self) -> bool {
        self.entries.len() as u64 > self.limit.most
    }
}

fn drain(
    (file, metadata): (File, cap_std::fs::Metadata),
    at: &Location,
    limit: Limit,
    now: SystemTime,
) -> Result<Contents> {
    let too_large = || Fault::TooLarge { limit }.at(at);
    if metadata.len() > limit.most {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let size = usize::try_from(metadata.len()).map_err(|_| too_large())?;
    bytes.try_reserve_exact(size.saturating_add(1)).map_err(|_| too_large())?;
    // The file may grow while it is read.
    file.take(limit.most.saturating_add(1)).read_to_end(&mut bytes).map_err(failed(at))?;
    if bytes.len() as u64 > limit.most {
        return Err(too_large());
    }
    Ok(Contents { bytes, stamp: stamp::describe(&metadata, now).stamp })
}

fn optional<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.fault, Fault::NotFound | Fault::NotAFolder) => Ok(None),
        outcome => outcome.map(Some),
    }
}
