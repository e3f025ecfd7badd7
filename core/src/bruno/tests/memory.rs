//! A disk, a trash and a keychain in memory. They refuse what the real ones refuse, and panic where the
//! core breaks a rule that the real ones would not notice, such as writing without a lock.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::ports::secrets::{Secret, SecretError, SecretStore};
use crate::ports::storage::{
    Access, Contents, Entry, Fault, Kind, Limit, Lock, Metadata, Stamp, Storage, StorageError, Stream,
    TakeContents, Visit,
};
use crate::sync::lock;
use crate::{Location, RelPath, without_dots};

/// The server's own folder, which needs no lock.
pub(super) const STATE: &str = "/state";

/// Files with their bytes, and folders with `None`.
pub(super) type Tree = BTreeMap<PathBuf, Option<Vec<u8>>>;
/// Decides whether a change, given by the name of its method and its path, fails.
type Failing = Box<dyn FnMut(&str, &Path) -> bool + Send>;

#[derive(Default)]
pub(super) struct MemoryStorage {
    tree: Mutex<Tree>,
    /// What each move to the trash took along.
    pub(super) trash: Mutex<Vec<Tree>>,
    locked: Arc<Mutex<BTreeSet<PathBuf>>>,
    failing: Mutex<Option<Failing>>,
    /// Whether a file is also found under its name in another case, as on macOS and Windows.
    pub(super) ignores_case: AtomicBool,
}

struct Held(Arc<Mutex<BTreeSet<PathBuf>>>, PathBuf);

impl Drop for Held {
    fn drop(&mut self) {
        lock(&self.0).remove(&self.1);
    }
}

impl MemoryStorage {
    /// Saves a file as another program would: without a lock, and with the folders that it needs.
    pub(super) fn save(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let mut tree = lock(&self.tree);
        tree.extend(path.as_ref().ancestors().skip(1).map(|folder| (folder.to_owned(), None)));
        tree.insert(path.as_ref().to_owned(), Some(bytes.as_ref().to_vec()));
    }

    /// All that is at or below `path`.
    pub(super) fn below(&self, path: impl AsRef<Path>) -> Tree {
        lock(&self.tree)
            .iter()
            .filter(|(other, _)| other.starts_with(&path))
            .map(|(other, bytes)| (other.clone(), bytes.clone()))
            .collect()
    }

    pub(super) fn fail_when(&self, failing: impl FnMut(&str, &Path) -> bool + Send + 'static) {
        *lock(&self.failing) = Some(Box::new(failing));
    }

    /// The path under which what is at a location is kept.
    fn stored(&self, at: &Location) -> PathBuf {
        let path = at.absolute();
        let is_meant = |other: &&PathBuf| other.as_os_str().eq_ignore_ascii_case(&path);
        match lock(&self.tree).keys().find(is_meant) {
            Some(other) if self.ignores_case.load(Ordering::Relaxed) => other.clone(),
            _ => path,
        }
    }

    fn check_change(&self, method: &str, at: &Location) -> Result<PathBuf, StorageError> {
        let path = at.absolute();
        let is_locked =
            path.starts_with(STATE) || lock(&self.locked).iter().any(|folder| path.starts_with(folder));
        assert!(is_locked, "{method} of {at} without a lock");
        if lock(&self.failing).as_mut().is_some_and(|failing| failing(method, &path)) {
            return Err(Fault::PermissionDenied.at(at));
        }
        Ok(path)
    }

    fn require(&self, at: &Location, kind: Kind) -> Result<(), StorageError> {
        match self.metadata(at)? {
            None => Err(Fault::NotFound.at(at)),
            Some(found) if found.kind == kind => Ok(()),
            Some(_) if kind == Kind::File => Err(Fault::NotAFile.at(at)),
            Some(_) => Err(Fault::NotAFolder.at(at)),
        }
    }

    fn require_free(&self, at: &Location) -> Result<(), StorageError> {
        self.require(&at.parent().unwrap(), Kind::Folder)?;
        if self.metadata(at)?.is_some() { Err(Fault::AlreadyExists.at(at)) } else { Ok(()) }
    }

    fn take(&self, at: &Location) -> Result<Tree, StorageError> {
        let taken = self.below(at.absolute());
        lock(&self.tree).retain(|path, _| !taken.contains_key(path));
        if taken.is_empty() { Err(Fault::NotFound.at(at)) } else { Ok(taken) }
    }

    fn move_tree(&self, from: &Location, to: &Location) -> Result<(), StorageError> {
        for (path, bytes) in self.take(from)? {
            let rest = RelPath::between(&from.absolute(), &path).unwrap();
            lock(&self.tree).insert(to.join(rest).absolute(), bytes);
        }
        Ok(())
    }
}

fn metadata(node: Option<&Vec<u8>>) -> Metadata {
    let kind = if node.is_some() { Kind::File } else { Kind::Folder };
    Metadata { kind, len: node.map_or(0, |bytes| bytes.len() as u64), stamp: Stamp::UNSETTLED }
}

impl Storage for MemoryStorage {
    fn canonicalize(&self, path: &Path) -> Result<PathBuf, StorageError> {
        Ok(without_dots(path))
    }

    fn metadata(&self, at: &Location) -> Result<Option<Metadata>, StorageError> {
        let (path, tree) = (self.stored(at), lock(&self.tree));
        if path.ancestors().skip(1).any(|above| matches!(tree.get(above), Some(Some(_)))) {
            return Err(Fault::NotAFolder.at(at));
        }
        Ok(tree.get(&path).map(|node| metadata(node.as_ref())))
    }

    fn read(&self, at: &Location, limit: Limit) -> Result<Option<Contents>, StorageError> {
        let path = self.stored(at);
        match lock(&self.tree).get(&path) {
            None => Ok(None),
            Some(None) => Err(Fault::NotAFile.at(at)),
            Some(Some(bytes)) if bytes.len() as u64 > limit.most => Err(Fault::TooLarge { limit }.at(at)),
            Some(Some(bytes)) => Ok(Some(Contents { bytes: bytes.clone(), stamp: Stamp::UNSETTLED })),
        }
    }

    /// Backwards, because no order is promised.
    fn read_many(&self, folder: &Location, paths: &[&RelPath], limit: Limit, take: &TakeContents<'_>) {
        for (index, path) in paths.iter().enumerate().rev() {
            take(index, self.read(&folder.join(path), limit));
        }
    }

    fn open(&self, at: &Location) -> Result<Option<Box<dyn Stream>>, StorageError> {
        Ok(self.read(at, Limit::NONE)?.map(|file| Box::new(Cursor::new(file.bytes)) as Box<dyn Stream>))
    }

    /// Backwards too.
    fn scan(
        &self,
        folder: &Location,
        limit: Limit,
        visit: &dyn Fn(&RelPath, Kind) -> Visit,
    ) -> Result<Vec<Entry>, StorageError> {
        self.require(folder, Kind::Folder)?;
        let (mut entries, mut entered) = (Vec::new(), BTreeSet::from([RelPath::default()]));
        for (path, node) in self.below(folder.absolute()) {
            let (path, metadata) =
                (RelPath::between(&folder.absolute(), &path).unwrap(), metadata(node.as_ref()));
            if !path.parent().is_some_and(|parent| entered.contains(&parent)) {
                continue;
            }
            let mut fault = None;
            let is_closed = lock(&self.failing)
                .as_mut()
                .is_some_and(|failing| failing("scan", &folder.join(&path).absolute()));
            match visit(&path, metadata.kind) {
                Visit::Skip => continue,
                Visit::List => {}
                Visit::Enter if is_closed => fault = Some(Fault::PermissionDenied),
                Visit::Enter => drop(entered.insert(path.clone())),
            }
            entries.insert(0, Entry { path, metadata, fault });
        }
        if entries.len() as u64 > limit.most {
            Err(Fault::TooLarge { limit }.at(folder))
        } else {
            Ok(entries)
        }
    }

    fn lock(&self, folder: &Location) -> Result<Lock, StorageError> {
        self.require(folder, Kind::Folder)?;
        assert!(lock(&self.locked).insert(folder.absolute()), "{folder} is locked twice");
        Ok(Box::new(Held(Arc::clone(&self.locked), folder.absolute())))
    }

    fn create_file(&self, at: &Location, bytes: &[u8], _: Access<'_>) -> Result<(), StorageError> {
        let path = self.check_change("create_file", at)?;
        self.require_free(at)?;
        self.save(path, bytes);
        Ok(())
    }

    fn create_folder(&self, at: &Location, _: Access<'_>) -> Result<(), StorageError> {
        let path = self.check_change("create_folder", at)?;
        if self.metadata(at)?.is_some() {
            return self.require(at, Kind::Folder);
        }
        lock(&self.tree).extend(path.ancestors().map(|folder| (folder.to_owned(), None)));
        Ok(())
    }

    fn replace(&self, staged: &Location, target: &Location) -> Result<(), StorageError> {
        self.check_change("replace", target)?;
        self.require(target, Kind::File)?;
        self.move_tree(staged, target)
    }

    fn rename(&self, from: &Location, to: &Location) -> Result<(), StorageError> {
        self.check_change("rename", to)?;
        self.require_free(to)?;
        self.move_tree(from, to)
    }

    fn sync_folder(&self, at: &Location) -> Result<(), StorageError> {
        self.require(at, Kind::Folder)
    }

    fn remove(&self, at: &Location) -> Result<(), StorageError> {
        if self.below(self.check_change("remove", at)?).len() > 1 {
            return Err(Fault::AlreadyExists.at(at));
        }
        self.take(at).map(drop)
    }

    fn trash(&self, at: &Location) -> Result<(), StorageError> {
        self.check_change("trash", at)?;
        let taken = self.take(at)?;
        lock(&self.trash).push(taken);
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct MemoryKeychain {
    values: Mutex<BTreeMap<String, Secret>>,
    /// A value that cannot be stored.
    pub(super) refused: Mutex<Option<&'static str>>,
    /// The most bytes of a value, as on Windows.
    pub(super) longest: Mutex<Option<usize>>,
    /// Each value that was read. After an upgrade, macOS shows a dialog for every one.
    pub(super) read: Mutex<Vec<String>>,
}

impl MemoryKeychain {
    /// The stored values, sorted.
    pub(super) fn values(&self) -> Vec<String> {
        let mut values: Vec<_> = lock(&self.values).values().map(|value| value.expose().to_owned()).collect();
        values.sort();
        values
    }
}

impl SecretStore for MemoryKeychain {
    fn get(&self, accounts: &[String]) -> Result<Vec<Option<Secret>>, SecretError> {
        let values: Vec<_> =
            accounts.iter().map(|account| lock(&self.values).get(account).cloned()).collect();
        lock(&self.read).extend(values.iter().flatten().map(|value| value.expose().to_owned()));
        Ok(values)
    }

    fn contains(&self, accounts: &[String]) -> Result<Vec<bool>, SecretError> {
        Ok(accounts.iter().map(|account| lock(&self.values).contains_key(account)).collect())
    }

    fn set(&self, account: &str, value: &Secret) -> Result<(), SecretError> {
        assert!(account.split(':').next().unwrap().ends_with("v1"), "{account} has no version");
        if let Some(limit) = *lock(&self.longest)
            && value.expose().len() > limit
        {
            return Err(SecretError::TooLong { limit });
        }
        if *lock(&self.refused) == Some(value.expose()) {
            return Err(SecretError::Unavailable { reason: "it is locked".into() });
        }
        lock(&self.values).insert(account.to_owned(), value.clone());
        Ok(())
    }

    fn delete(&self, account: &str) -> Result<(), SecretError> {
        lock(&self.values).remove(account);
        Ok(())
    }

    fn check(&self) -> Result<(), SecretError> {
        Ok(())
    }
}
