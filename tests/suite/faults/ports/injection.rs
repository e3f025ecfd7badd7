//! The real disk behind a switch that fails chosen operations. The trash is a scratch folder and the
//! keychain a map, so that nothing reaches those of the machine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use brukit_core::ports::Ports;
use brukit_core::ports::audit::AuditLog;
use brukit_core::ports::secrets::{Secret, SecretError, SecretStore};
use brukit_core::ports::storage::{
    Access, Contents, Entry, Fault, Kind, Limit, Lock, Metadata, Storage, StorageError, Stream, TakeContents,
    Visit,
};
use brukit_core::{Location, RelPath};
use serde_json::Value;

pub(super) type Keychain = BTreeMap<String, Secret>;

/// Which operations fail. They are counted from zero.
#[derive(Clone, Copy, Debug)]
pub(super) enum Failing {
    Nothing,
    /// A write finds the disk full, a read is denied, and the trash or the keychain is gone.
    Only(usize),
    /// This change and all that follows it, which leaves what a kill would. Writes are denied.
    FromChange(usize),
}

/// One use of a port.
#[derive(Clone, Debug)]
pub(super) struct Operation {
    pub(super) description: String,
    pub(super) is_change: bool,
    /// If it was made to fail, words that name the cause.
    pub(super) failure: Option<String>,
}

/// Something that happens just before an operation, which it is told of.
type Intruder = Box<dyn FnMut(&str) + Send>;

pub(super) struct Faulty {
    real: Ports,
    trash: PathBuf,
    failing: Failing,
    pub(super) keychain: Mutex<Keychain>,
    pub(super) operations: Mutex<Vec<Operation>>,
    pub(super) intruder: Mutex<Option<Intruder>>,
}

impl Faulty {
    pub(super) fn new(failing: Failing, trash: PathBuf, keychain: Keychain) -> Arc<Self> {
        let (operations, intruder) = Default::default();
        let real = brukit_adapters::ports();
        Arc::new(Self { real, trash, failing, keychain: keychain.into(), operations, intruder })
    }

    pub(super) fn ports(self: &Arc<Self>) -> Ports {
        Ports { storage: self.clone(), audit: self.clone(), ..self.real.clone() }
    }

    /// The first operation that was made to fail.
    pub(super) fn first_failure(&self) -> Option<Operation> {
        self.operations.lock().unwrap().iter().find(|operation| operation.failure.is_some()).cloned()
    }

    fn admit<E: ToString>(&self, description: String, is_change: bool, failure: E) -> Result<(), E> {
        self.intruder.lock().unwrap().iter_mut().for_each(|intruder| intruder(&description));
        let mut operations = self.operations.lock().unwrap();
        let fails = match self.failing {
            Failing::Nothing => false,
            Failing::Only(index) => operations.len() == index,
            Failing::FromChange(index) => {
                operations.iter().filter(|earlier| earlier.is_change).count() + usize::from(is_change) > index
            }
        };
        operations.push(Operation { description, is_change, failure: fails.then(|| failure.to_string()) });
        if fails { Err(failure) } else { Ok(()) }
    }

    fn reading(&self, what: &str, at: &Location) -> Result<&dyn Storage, StorageError> {
        self.admit(format!("{what} {at}"), false, Fault::PermissionDenied).map_err(|fault| fault.at(at))?;
        Ok(&*self.real.storage)
    }

    fn writing(&self, what: &str, at: &Location) -> Result<&dyn Storage, StorageError> {
        let fault =
            if matches!(self.failing, Failing::Only(_)) { Fault::Full } else { Fault::PermissionDenied };
        self.admit(format!("{what} {at}"), true, fault).map_err(|fault| fault.at(at))?;
        Ok(&*self.real.storage)
    }

    fn unlocked(
        &self,
        what: &str,
        is_change: bool,
    ) -> Result<std::sync::MutexGuard<'_, Keychain>, SecretError> {
        self.admit(what.to_owned(), is_change, SecretError::Unavailable { reason: "it is gone".into() })?;
        Ok(self.keychain.lock().unwrap())
    }
}

impl Storage for Faulty {
    fn canonicalize(&self, path: &Path) -> Result<PathBuf, StorageError> {
        self.reading("canonicalize", &Location::trusted(path))?.canonicalize(path)
    }

    fn metadata(&self, at: &Location) -> Result<Option<Metadata>, StorageError> {
        self.reading("metadata", at)?.metadata(at)
    }

    fn read(&self, at: &Location, limit: Limit) -> Result<Option<Contents>, StorageError> {
        self.reading("read", at)?.read(at, limit)
    }

    fn read_many(&self, folder: &Location, paths: &[&RelPath], limit: Limit, take: &TakeContents<'_>) {
        for (index, path) in paths.iter().enumerate() {
            take(index, self.read(&folder.join(path), limit));
        }
    }

    fn open(&self, at: &Location) -> Result<Option<Box<dyn Stream>>, StorageError> {
        self.reading("open", at)?.open(at)
    }

    fn scan(
        &self,
        folder: &Location,
        limit: Limit,
        visit: &dyn Fn(&RelPath, Kind) -> Visit,
    ) -> Result<Vec<Entry>, StorageError> {
        self.reading("scan", folder)?.scan(folder, limit, visit)
    }

    fn lock(&self, folder: &Location) -> Result<Lock, StorageError> {
        self.reading("lock", folder)?.lock(folder)
    }

    fn create_file(&self, at: &Location, bytes: &[u8], access: Access<'_>) -> Result<(), StorageError> {
        self.writing("create_file", at)?.create_file(at, bytes, access)
    }

    fn create_folder(&self, at: &Location, access: Access<'_>) -> Result<(), StorageError> {
        self.writing("create_folder", at)?.create_folder(at, access)
    }

    fn replace(&self, staged: &Location, target: &Location) -> Result<(), StorageError> {
        self.writing("replace", target)?.replace(staged, target)
    }

    fn rename(&self, from: &Location, to: &Location) -> Result<(), StorageError> {
        self.writing("rename", to)?.rename(from, to)
    }

    /// No test can see whether it was done, and it would take most of their time.
    fn sync_folder(&self, at: &Location) -> Result<(), StorageError> {
        self.reading("sync_folder", at).map(drop)
    }

    fn remove(&self, at: &Location) -> Result<(), StorageError> {
        self.writing("remove", at)?.remove(at)
    }

    fn trash(&self, at: &Location) -> Result<(), StorageError> {
        let gone = Fault::Trash { reason: "it is gone".into() };
        self.admit(format!("trash {at}"), true, gone).map_err(|fault| fault.at(at))?;
        let place = self.trash.join(self.real.clock.new_id());
        std::fs::create_dir_all(&place).unwrap();
        std::fs::rename(at.absolute(), place.join(at.path().name())).unwrap();
        Ok(())
    }
}

impl AuditLog for Faulty {
    fn append(&self, log: &Location, record: &Value) -> Result<(), StorageError> {
        self.writing("append", log)?;
        self.real.audit.append(log, record)
    }
}

impl SecretStore for Faulty {
    fn get(&self, accounts: &[String]) -> Result<Vec<Option<Secret>>, SecretError> {
        let keychain = self.unlocked("get secrets", false)?;
        Ok(accounts.iter().map(|account| keychain.get(account).cloned()).collect())
    }

    fn set(&self, account: &str, value: &Secret) -> Result<(), SecretError> {
        self.unlocked("set a secret", true)?.insert(account.to_owned(), value.clone());
        Ok(())
    }

    fn delete(&self, account: &str) -> Result<(), SecretError> {
        self.unlocked("delete a secret", true)?.remove(account);
        Ok(())
    }

    fn check(&self) -> Result<(), SecretError> {
        self.unlocked("check the keychain", false).map(drop)
    }
}
