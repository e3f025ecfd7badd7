//! Putting one of our own binaries into a client's configuration, over whatever was there, and taking it out.

use std::path::Path;

use serde_json::{Map, Value};

use super::entry::{self, Entry};
use super::{Change, Launch, Registry, Target, not_saved, taken};
use crate::{Code, Error, Result};

/// The flags of our binaries that take a path.
pub(super) const PATH_FLAGS: [&str; 3] = ["--project", "--root", "--config"];

/// The entry that a binary wants for itself.
#[derive(Debug)]
pub struct Installation {
    /// The binary, its flags and its variables.
    pub launch: Launch,
    /// The variables among them that hold the path of a program which the user did not choose.
    pub guessed: Vec<&'static str>,
    /// Whether it may take the place of another program's entry.
    pub replace: bool,
}

impl Registry {
    /// Adds or refreshes the entry, and switches it on if it passes a test.
    pub async fn install(
        &self,
        target: &Target,
        name: &str,
        installation: &Installation,
        dry_run: bool,
    ) -> Result<Change> {
        self.install_as(false, target, name, installation, dry_run).await
    }

    /// The same. A portable entry has no absolute path, so that a team can commit it.
    #[doc(hidden)]
    pub async fn install_as(
        &self,
        is_portable: bool,
        target: &Target,
        name: &str,
        installation: &Installation,
        dry_run: bool,
    ) -> Result<Change> {
        entry::check_name(name)?;
        installation.launch.check_variables()?;
        let wanted = |entries: &Map<String, Value>| {
            let mut entry = installation.refresh(name, entries, self)?;
            if is_portable {
                self.make_portable(target, installation, &mut entry)?;
            }
            Ok::<_, Error>(entry)
        };
        let save = |on: bool| {
            self.change(target, name, dry_run, |entries| {
                let mut entry = wanted(entries)?;
                entry::switch(&mut entry, on);
                entries.insert(name.to_owned(), entry.into());
                Ok(())
            })
        };
        let entries = self.entries(target)?;
        let mut tested = Value::from(wanted(&entries)?);
        // Under the bare name of a portable entry, `PATH` may have another program or none.
        tested["command"] = installation.launch.command.first().cloned().into();
        let start = self.start(target, &Entry(&tested).launch(name, target, &*self.processes)?, &tested);
        let probe = if dry_run { None } else { Some(self.probe(&start).await) };
        match probe.transpose() {
            Ok(probe) => Ok(Change { diff: save(true)?, probe }),
            Err(error) if target.parks() && !entries.contains_key(name) => {
                save(false)?;
                Err(error.within(format_args!("{name} was saved switched off")))
            }
            Err(error) => Err(not_saved(error)),
        }
    }

    /// Takes the entry `name` out if it starts a program that is named as `binary` is. The diff is empty if there
    /// is no such entry.
    #[doc(hidden)]
    pub fn uninstall(&self, target: &Target, name: &str, binary: &Path, dry_run: bool) -> Result<Change> {
        if !self.entries(target)?.contains_key(name) {
            return Ok(Change { diff: String::new(), probe: None });
        }
        let program = program_name(&binary.to_string_lossy());
        let diff = self.change(target, name, dry_run, |entries| match entries.shift_remove(name) {
            Some(entry) if !Entry(&entry).runs(&program) => Err(Error::new(
                Code::Refused,
                format!(
                    "{name} in {} starts another program, so it was left there.",
                    target.path().display()
                ),
                "`servers remove` takes out any entry.",
            )),
            _ => Ok(()),
        })?;
        Ok(Change { diff, probe: None })
    }
}

impl Installation {
    /// The entry `name` as it should be. Installing again must not widen what an agent may do, so an
    /// earlier entry keeps every variable and flag that is not given anew.
    fn refresh(
        &self,
        name: &str,
        entries: &Map<String, Value>,
        registry: &Registry,
    ) -> Result<Map<String, Value>> {
        let mut launch = self.launch.clone();
        if let Some(earlier) = entries.get(name) {
            if !self.replace
                && !launch.command.first().is_some_and(|own| Entry(earlier).runs(&program_name(own)))
            {
                let hint = "It starts another program. Pass --replace to take its place and keep its settings, or choose a --name.";
                return Err(taken(name, hint));
            }
            let program = earlier["command"].as_str().unwrap_or_default().to_owned();
            let saved: Vec<String> = std::iter::once(program).chain(Entry(earlier).arguments()).collect();
            launch.command = merge(&saved, &launch.command);
            // On Windows the entry point of `bru` is no executable.
            let is_there = |path: &str| match Path::new(path).is_absolute() {
                true => registry.exists(path.as_ref()),
                false => registry.processes.locate(path.as_ref(), None).is_some(),
            };
            let still_works = |name: &str| earlier["env"][name].as_str().is_some_and(is_there);
            launch
                .variables
                .retain(|it| !(self.guessed.contains(&it.name.as_str()) && still_works(&it.name)));
        }
        let mut entry = entries.get(name).and_then(Value::as_object).cloned().unwrap_or_default();
        launch.store(&mut entry)?;
        Ok(entry)
    }
}

/// The name of a program without its folder and its extension.
pub(super) fn program_name(command: &str) -> String {
    Path::new(command).file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The arguments of one of our binaries as flags, each with its value. Any other word counts as a flag too.
pub(super) fn flags_of(mut words: impl Iterator<Item = String>) -> Vec<(String, Option<String>)> {
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        flags.push(match word.split_once('=') {
            Some((flag, value)) if takes_value(flag) => (flag.to_owned(), Some(value.to_owned())),
            _ if takes_value(&word) => (word, words.next()),
            _ => (word, None),
        });
    }
    flags
}

fn takes_value(flag: &str) -> bool {
    PATH_FLAGS.contains(&flag) || flag == "--toolsets"
}

/// The `new` command with those flags of the `saved` one that it does not give itself. They count
/// only after a word that names the program, as in `npx -y bruto-mcp --project .`.
fn merge(saved: &[String], new: &[String]) -> Vec<String> {
    let Some((program, given)) = new.split_first() else { return Vec::new() };
    let stem = program_name(program);
    let mut is_kept = false;
    let kept = saved.iter().skip_while(|word| !word.contains(&stem)).skip(1).filter(|word| {
        if word.starts_with("--") {
            let flag = word.split('=').next().unwrap_or_default();
            is_kept = flag != "--" && !given.iter().any(|word| word == flag);
        }
        is_kept
    });
    let kept: Vec<String> = kept.cloned().collect();
    [std::slice::from_ref(program), &kept, given].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_flag_stays_unless_it_is_given_again() {
        let words = |line: &str| Vec::from_iter(line.split(' ').map(str::to_owned));
        for (saved, new, expected) in [
            (
                "/old/s-mcp --read-only --root a",
                "s-mcp --root b --root c",
                "s-mcp --read-only --root b --root c",
            ),
            ("npx --yes s-mcp@2 --project=a --worktree-board", "s-mcp", "s-mcp --project=a --worktree-board"),
            ("npx -p s-mcp -- s-mcp --project=a", "s-mcp --project b", "s-mcp --project b"),
            ("other --config a", "s-mcp", "s-mcp"),
        ] {
            assert_eq!(merge(&words(saved), &words(new)), words(expected));
        }
    }
}
