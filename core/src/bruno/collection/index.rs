//! Taking snapshots, and reusing what has not changed since the last one.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde_json::Value;

use super::{Collection, ENVIRONMENTS, File, Snapshot, names};
use crate::bruno::Bruno;
use crate::bruno::format::{FileKind, Format, Summary};
use crate::bruno::model::{Config, syntax};
use crate::ports::storage::{Contents, Entry, Fault, Kind, Limit, Stamp, StorageError, Visit};
use crate::revision::Revision;
use crate::text::ParseError;
use crate::text::encoding::decode;
use crate::{Code, Error, RelPath, Result};

/// Bounds on what is kept. The newest snapshot stays, however large it is.
const MOST_COLLECTIONS: usize = 32;
const MOST_FILES: usize = 50_000;

/// The latest snapshots of the collections that were used last, the newest first.
#[derive(Default)]
pub(crate) struct Index(Mutex<VecDeque<Arc<Snapshot>>>);

impl Index {
    fn latest(&self, collection: &Collection) -> Option<Arc<Snapshot>> {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.iter().find(|snapshot| snapshot.is_of(collection)).cloned()
    }

    fn keep(&self, snapshot: &Arc<Snapshot>) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|other| other.collection.location != snapshot.collection.location);
        let mut files = snapshot.by_path.len();
        let fitting = kept.iter().take(MOST_COLLECTIONS - 1).take_while(|other| {
            files += other.by_path.len();
            files <= MOST_FILES
        });
        let fitting = fitting.count();
        kept.truncate(fitting);
        kept.push_front(snapshot.clone());
    }
}

impl Bruno {
    /// What the collection holds now. If nothing has changed, this is the same `Arc` as last time.
    pub(crate) fn snapshot(&self, collection: &Collection) -> Result<Arc<Snapshot>> {
        self.folder_snapshot(collection, &RelPath::default())
    }

    /// What one folder holds now, without a look at the rest of the collection.
    pub(crate) fn folder_snapshot(&self, collection: &Collection, top: &RelPath) -> Result<Arc<Snapshot>> {
        let previous = self.index.latest(collection);
        let ignore = self.ignored(collection, previous.as_deref());
        let (files, folders) = self.scan(collection, top, &ignore)?;
        let snapshot = match previous {
            Some(previous) if top.is_root() && is_current(&previous, &files, &folders) => previous,
            previous => {
                let files = self.load(collection, files, previous.as_deref())?;
                Arc::new(Snapshot::new(collection, top, ignore, files, folders))
            }
        };
        if top.is_root() {
            self.index.keep(&snapshot);
        }
        Ok(snapshot)
    }

    /// The paths that the collection's `ignore` list hides from Desktop. A broken marker file hides none.
    pub(crate) fn ignored(&self, collection: &Collection, previous: Option<&Snapshot>) -> Vec<RelPath> {
        let marker = RelPath::default().join(collection.format.marker_file());
        let Ok(Some(contents)) = self.ports.storage.read(&collection.at(&marker), self.settings.file_limit)
        else {
            return Vec::new();
        };
        if let Some(previous) = previous
            && previous.file(&marker).is_some_and(|file| file.stamp.vouches_for(contents.stamp))
        {
            return previous.ignore.clone();
        }
        let listed = Config::parse(collection.format, &marker, &contents.bytes).map(|config| config.ignore());
        listed.iter().flatten().filter_map(|text| RelPath::parse(text).ok()).collect()
    }

    fn scan(
        &self,
        collection: &Collection,
        top: &RelPath,
        ignore: &[RelPath],
    ) -> Result<(Vec<Entry>, Folders)> {
        let visit = |path: &RelPath, kind: Kind| {
            let joined = (!top.is_root()).then(|| top.join(path));
            let path = joined.as_ref().unwrap_or(path);
            match kind {
                _ if path.as_str() == collection.format.marker_file() => Visit::List,
                _ if ignore.contains(path) || names::is_never_entered(path.name()) => Visit::Skip,
                Kind::Folder
                    if path.parts().next() == Some(ENVIRONMENTS) && path.as_str() != ENVIRONMENTS =>
                {
                    Visit::Skip
                }
                Kind::Folder if names::is_dotenv(path.name()) => Visit::Skip,
                Kind::Folder => Visit::Enter,
                Kind::Link if path.as_str() == ENVIRONMENTS => Visit::List,
                _ if collection.kind_of(path).is_some() => Visit::List,
                _ => Visit::Skip,
            }
        };
        // The limit is on files. Folders get as much room again, so that no tree is endless.
        let limit = self.settings.snapshot_file_limit;
        let with_folders = Limit { most: limit.most.saturating_mul(2).saturating_add(1000), ..limit };
        let entries = match self.ports.storage.scan(&collection.at(top), with_folders, &visit) {
            Err(StorageError { fault: Fault::TooLarge { .. }, .. }) => {
                Err(too_large(collection, limit, "files"))
            }
            entries => entries.map_err(Error::from),
        };
        let (mut files, mut folders) = (Vec::new(), Folders::new());
        for mut entry in entries? {
            if !top.is_root() {
                entry.path = top.join(&entry.path);
            }
            let is_environments = entry.path.as_str() == ENVIRONMENTS;
            if is_environments && entry.metadata.kind == Kind::Link {
                // Collections share their environments in this way, and Bruno follows the link.
                match self.scan(collection, &entry.path, ignore) {
                    Ok((linked, _)) => files.extend(linked),
                    Err(error) => drop(folders.insert(entry.path, Some(error))),
                }
            } else if entry.metadata.kind != Kind::Folder {
                files.push(entry);
            } else if !is_environments || entry.fault.is_some() {
                let fault = entry.fault.map(|fault| fault.at(&collection.at(&entry.path)).into());
                folders.insert(entry.path, fault);
            }
        }
        if files.len() as u64 > limit.most {
            return Err(too_large(collection, limit, "files"));
        }
        Ok((files, folders))
    }

    /// Reads and parses the files that `previous` cannot vouch for.
    fn load(
        &self,
        collection: &Collection,
        entries: Vec<Entry>,
        previous: Option<&Snapshot>,
    ) -> Result<HashMap<RelPath, Arc<File>>> {
        let (file_limit, byte_limit) = (self.settings.file_limit, self.settings.snapshot_byte_limit);
        let known = |path: &RelPath| previous?.file(path);
        let mut files = HashMap::with_capacity(entries.len());
        let (mut stale, mut kept_bytes) = (Vec::new(), 0);
        for entry in entries {
            match known(&entry.path).filter(|file| file.stamp.vouches_for(entry.metadata.stamp)) {
                Some(file) => {
                    kept_bytes += file.len;
                    files.insert(entry.path, file.clone());
                }
                None => stale.push(entry),
            }
        }
        let to_read = stale.iter().map(|entry| entry.metadata.len).filter(|len| *len <= file_limit.most);
        if to_read.fold(kept_bytes, u64::saturating_add) > byte_limit.most {
            return Err(too_large(collection, byte_limit, "bytes"));
        }

        // A scan does not know the size of what a link leads to, so the bytes are counted again.
        let bytes = AtomicU64::new(kept_bytes);
        let loaded: Vec<OnceLock<Arc<File>>> = stale.iter().map(|_| OnceLock::new()).collect();
        let paths: Vec<&RelPath> = stale.iter().map(|entry| &entry.path).collect();
        self.ports.storage.read_many(&collection.location, &paths, file_limit, &|index, contents| {
            let (Some(path), Some(slot)) = (paths.get(index), loaded.get(index)) else { return };
            let len = contents.iter().flatten().map(|contents| contents.bytes.len() as u64).sum();
            if bytes.fetch_add(len, Ordering::Relaxed) + len <= byte_limit.most
                && let Some(contents) = contents.transpose()
            {
                slot.get_or_init(|| Arc::new(describe(collection, path, contents, known(path))));
            }
        });
        if bytes.into_inner() > byte_limit.most {
            return Err(too_large(collection, byte_limit, "bytes"));
        }
        let loaded = stale.into_iter().zip(loaded);
        files.extend(loaded.filter_map(|(entry, slot)| Some((entry.path, slot.into_inner()?))));
        Ok(files)
    }
}

type Folders = BTreeMap<RelPath, Option<Error>>;

fn is_current(snapshot: &Snapshot, files: &[Entry], folders: &Folders) -> bool {
    let vouched =
        |entry: &Entry| snapshot.file(&entry.path).is_some_and(|f| f.stamp.vouches_for(entry.metadata.stamp));
    snapshot.by_path.len() == files.len() && snapshot.scanned_folders == *folders && files.iter().all(vouched)
}

fn describe(
    collection: &Collection,
    path: &RelPath,
    contents: Result<Contents, StorageError>,
    known: Option<&Arc<File>>,
) -> File {
    let role = collection.kind_of(path);
    let (path, kind) = (path.clone(), role.unwrap_or(FileKind::Collection));
    let Contents { bytes, stamp } = match contents {
        Ok(contents) => contents,
        Err(error) => {
            let summary = Err(Box::new(error.into()));
            return File { path, kind, revision: None, summary, len: 0, stamp: Stamp::UNSETTLED };
        }
    };
    let revision = Some(Revision::of(&bytes));
    let summary = match known.filter(|known| known.revision == revision) {
        Some(known) => known.summary.clone(),
        None => match role {
            Some(kind) => summarize(collection.format, kind, &bytes)
                .map_err(|cause| cause.without_excerpt().in_file(&path)),
            None => Config::parse(collection.format, &path, &bytes).map(|_| Summary::default()),
        }
        .map_err(Box::new),
    };
    File { path, kind, revision, summary, len: bytes.len() as u64, stamp }
}

/// What a listing needs of a file, and whether it parses.
pub(super) fn summarize(format: Format, kind: FileKind, bytes: &[u8]) -> Result<Summary, ParseError> {
    let (syntax, text) = (syntax(format), decode(bytes)?);
    if kind == FileKind::Request {
        return syntax.summarize(text);
    }
    let meta = &syntax.read(kind, text)?.model["meta"];
    let tags = meta["tags"].as_array().into_iter().flatten().filter_map(Value::as_str);
    Ok(Summary {
        name: meta["name"].as_str().unwrap_or_default().to_owned(),
        seq: meta["seq"].as_f64(),
        tags: tags.map(str::to_owned).collect(),
        ..Summary::default()
    })
}

fn too_large(collection: &Collection, limit: Limit, unit: &str) -> Error {
    let Limit { most, setting } = limit;
    Error::new(
        Code::LimitExceeded,
        format!(
            "The collection {} has more than {most} {unit}, the limit that {setting} sets.",
            collection.location
        ),
        format!("Raise {setting} and restart the server, or add folders to the collection's ignore list."),
    )
    .with("setting", setting)
}
