//! The files, programs and variables that a search looks at. What cannot be read counts as absent.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use brukit_ports::Location;
use brukit_ports::bru::RunSettings;
use brukit_ports::process::Processes;
use brukit_ports::storage::{Limit, Storage, Visit};
use serde::de::DeserializeOwned;

use crate::BruCli;

/// No shim or manifest is larger, and a binary that is larger is not read.
const FILE_LIMIT: Limit = Limit { most: 256 << 10, ..Limit::NONE };
const FOLDER_LIMIT: Limit = Limit { most: 10_000, ..Limit::NONE };

/// Windows finds these by `PATHEXT`, which some clients do not pass on.
const EXTENSIONS: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ""] } else { &[""] };

/// The ports and settings of a search.
#[derive(Clone, Copy)]
pub(super) struct Disk<'a> {
    storage: &'a dyn Storage,
    processes: &'a dyn Processes,
    pub(super) settings: &'a RunSettings,
}

impl<'a> Disk<'a> {
    pub(super) fn of(bru: &'a BruCli) -> Self {
        Self { storage: &*bru.ports.storage, processes: &*bru.processes, settings: &bru.settings }
    }

    /// The folder that a variable of the server names, if it is an absolute path.
    pub(super) fn folder_variable(self, name: &str) -> Option<PathBuf> {
        let folder = Path::new(self.variable(name)?);
        if folder.is_absolute() { Some(folder.to_owned()) } else { None }
    }

    /// The folders of the server's `PATH`.
    pub(super) fn search_path(self) -> Vec<PathBuf> {
        match self.variable("PATH") {
            Some(path) => std::env::split_paths(path).collect(),
            None => Vec::new(),
        }
    }

    fn variable(self, name: &str) -> Option<&'a OsStr> {
        let (_, value) =
            self.settings.server_environment.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// The executable that a setting names, by its path or by its name on `PATH`.
    pub(super) fn program(self, setting: &Path) -> Option<PathBuf> {
        self.locate(setting.as_os_str(), self.variable("PATH"))
    }

    /// The executable called `name` in `folder`.
    pub(super) fn program_in(self, folder: &Path, name: &str) -> Option<PathBuf> {
        self.locate(OsStr::new(name), Some(folder.as_os_str()))
    }

    fn locate(self, program: &OsStr, search_path: Option<&OsStr>) -> Option<PathBuf> {
        EXTENSIONS.iter().find_map(|extension| {
            let mut name = program.to_owned();
            name.push(extension);
            self.processes.locate(&name, search_path)
        })
    }

    /// Whether a setting that should name a program names nothing at all.
    pub(super) fn is_stale(self, setting: &Path) -> bool {
        self.program(setting).is_none() && !self.exists(setting)
    }

    pub(super) fn exists(self, path: &Path) -> bool {
        self.location(path).is_some_and(|at| matches!(self.storage.metadata(&at), Ok(Some(_))))
    }

    /// `path` with every link resolved. It need not exist.
    pub(super) fn real(self, path: &Path) -> Option<PathBuf> {
        self.storage.canonicalize(path).ok()
    }

    /// A small text file, without its byte order mark.
    pub(super) fn text(self, path: &Path) -> Option<String> {
        let file = self.storage.read(&self.location(path)?, FILE_LIMIT).ok()??;
        Some(String::from_utf8_lossy(&file.bytes).trim_start_matches('\u{feff}').to_owned())
    }

    pub(super) fn json<T: DeserializeOwned>(self, path: &Path) -> Option<T> {
        serde_json::from_str(&self.text(path)?).ok()
    }

    /// The names of what is directly in `folder`.
    pub(super) fn names_in(self, folder: &Path) -> Vec<String> {
        let Some(folder) = self.real(folder) else { return Vec::new() };
        let entries = self.storage.scan(&Location::trusted(folder), FOLDER_LIMIT, &|_, _| Visit::List);
        entries.unwrap_or_default().iter().map(|entry| entry.path.to_string()).collect()
    }

    /// Storage follows no link out of a location's root, so links are resolved first.
    fn location(self, path: &Path) -> Option<Location> {
        let real = self.real(path)?;
        Some(Location::trusted(real.parent()?).join(real.file_name()?.to_str()?))
    }
}
