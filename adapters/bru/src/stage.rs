//! The private copy in which `bru` runs. A run never happens in the user's folder, because `bru` saves
//! what scripts set.
//!
//! The copy lies as deep below `tree/` as the collection lies below the top of its filesystem, so
//! that a path with `..` stays in the private folder.

use std::collections::{BTreeMap, HashSet};
use std::path::Component;

use brukit_ports::bru::{FileContents, Job};
use brukit_ports::process::PrivateFolder;
use brukit_ports::storage::{Fault, Limit, Storage};
use brukit_ports::{Location, RelPath, Result, without_dots};
use serde_json::{Value, json};

use crate::{arguments, environment};

pub(crate) const REPORT: &str = "report.json";
pub(crate) const NOTES: &str = "notes.jsonl";
pub(crate) const EVENTS: &str = "events.jsonl";
/// What the name of a kept body has before its number.
pub(crate) const BODY: &str = "body-";
pub(crate) const LARGEST_BODY: Limit = Limit { most: 64 << 20, setting: "brukit" };
const TREE: &str = "tree";

/// The files of one job. Dropping it removes them.
pub(crate) struct Stage {
    pub(crate) private: Box<dyn PrivateFolder>,
    /// Where the copy of the collection is in the private folder.
    pub(crate) folder: RelPath,
    pub(crate) warnings: Vec<String>,
}

impl Stage {
    /// The variables come last, so that no secret is on the disk while a copy can fail.
    pub(crate) fn write(storage: &dyn Storage, private: Box<dyn PrivateFolder>, job: &Job) -> Result<Self> {
        let depth = job.collection.components().filter(|part| matches!(part, Component::Normal(_))).count();
        let folder = (0..depth).fold(RelPath::default().join(TREE), |folder, _| folder.join("_"));
        let mut stage = Self { private, folder, warnings: Vec::new() };
        let mut written = HashSet::new();
        for (path, contents) in &job.files {
            if let Some(place) = stage.place_of(path).filter(|place| written.insert(place.clone())) {
                stage.add(storage, &place, contents)?;
            }
        }
        for (name, _, text) in arguments::option_files(job) {
            stage.write_text(name, text)?;
        }
        stage.write_text(environment::FILE, &environment::write(&job.environment, false))?;
        if let Some(global) = &job.global_environment {
            stage.write_text(format!("{}/workspace.yml", environment::WORKSPACE), "")?;
            stage.write_text(environment::GLOBAL_FILE, &environment::write(global, true))?;
        }
        Ok(stage)
    }

    pub(crate) fn at(&self, path: impl AsRef<str>) -> Location {
        self.private.location().join(path)
    }

    /// The `Run` of `preload/run.cjs`, for one that starts at `now`, in milliseconds since 1970.
    pub(crate) fn description(&self, job: &Job, body_bytes: u64, now: i64) -> Value {
        let tokens: BTreeMap<_, _> = job.tokens.iter().map(|(path, token)| (path, token.expose())).collect();
        let mut description = json!({
            "copy": self.at(&self.folder).to_string(),
            "original": job.collection.to_string_lossy(),
            "tree": self.at(TREE).to_string(),
            "privateFolder": self.private.location().to_string(),
            "roots": job.upload_roots.iter().map(|root| root.to_string_lossy()).collect::<Vec<_>>(),
            "notes": self.at(NOTES).to_string(),
            "events": self.at(EVENTS).to_string(),
            "bodyBytes": body_bytes,
            "allowedHosts": job.allowed_hosts,
            "readOnlyHosts": job.read_only_hosts,
            "withoutLogin": job.without_login,
            "tokens": tokens,
            "listenMs": job.listen.map(|time| time.as_millis() as f64),
            "maxMessages": job.max_messages,
            "endsAt": now as f64 + job.timeout.as_millis() as f64,
            "hasVault": job.environment.external_secrets.is_some(),
            "mayLackGuards": job.may_lack_guards,
        });
        if job.keeps_bodies {
            description["keptBodies"] =
                json!({ "prefix": self.at(BODY).to_string(), "bytes": LARGEST_BODY.most });
        }
        if !job.methods.is_empty() {
            description["methods"] = json!({ "allowed": job.methods, "exempt": job.first });
        }
        description
    }

    fn add(&mut self, storage: &dyn Storage, place: &RelPath, contents: &FileContents) -> Result<()> {
        match contents {
            FileContents::Text(text) => self.write_text(place, text)?,
            FileContents::CopyOf(source) => {
                self.private
                    .write(place, &mut storage.open(source)?.ok_or_else(|| Fault::NotFound.at(source))?)?;
            }
            FileContents::LinkTo(target) => {
                if let Err(error) = self.private.link(place, target) {
                    self.warnings
                        .push(format!("Scripts cannot load the packages in {}: {error}.", target.display()));
                }
            }
            _ => return Err(Fault::NotAFile.at(&self.at(place)).into()),
        }
        Ok(())
    }

    /// Where `bru` will look for a relative path, unless that goes up too far.
    fn place_of(&self, path: &str) -> Option<RelPath> {
        let place = without_dots(&self.at(&self.folder).absolute().join(path));
        Some(RelPath::default().join(TREE).join(RelPath::between(&self.at(TREE).absolute(), &place)?))
    }

    /// `bru` refuses or misreads a file that starts with a byte order mark.
    fn write_text(&self, place: impl AsRef<str>, text: &str) -> Result<()> {
        Ok(self
            .private
            .write(&RelPath::default().join(place), &mut text.trim_start_matches('\u{feff}').as_bytes())?)
    }
}
