//! Each source as a figment provider whose values are already checked.
//!
//! Variables are read here and not by figment's `Env`, which guesses types: it would turn an agent
//! called `007` into a number.

use std::path::{Component, Path, PathBuf};

use figment::providers::{Format, Serialized, Toml};
use figment::value::{Dict, Map};
use figment::{Figment, Metadata, Profile, Provider};
use serde_json::{Value, json};

use crate::table::{Kind, SETTINGS, Server, Setting, settings_of};
use crate::{ConfigError, Flag, Invocation};

/// Values from one source.
pub(crate) struct Layer {
    source: String,
    tree: Value,
}

impl Layer {
    fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), tree: json!({}) }
    }

    pub(crate) fn get(&self, key: &str) -> &Value {
        key.split('.').fold(&self.tree, |tree, part| &tree[part])
    }

    fn insert(&mut self, key: &str, value: Value) {
        *key.split('.').fold(&mut self.tree, |tree, part| &mut tree[part]) = value;
    }

    /// Adds a value after checking it. Its relative paths start from `base`.
    fn accept(&mut self, key: &str, value: &Value, base: &Path) -> Result<(), ConfigError> {
        let Some(setting) = SETTINGS.iter().find(|setting| setting.key == key) else {
            let advice = right_section(key)
                .unwrap_or_else(|| suggestion(key, SETTINGS.iter().map(|setting| setting.key)));
            return Err(self.error(format!("unknown key {key}.{advice}")));
        };
        let checked = check(setting.kind, value, base);
        let checked = checked.ok_or_else(|| {
            self.error(format!("{key} must be {}, not {value}.", expectation(setting.kind)))
        })?;
        self.insert(key, checked);
        Ok(())
    }

    fn error(&self, problem: String) -> ConfigError {
        ConfigError { origin: self.source.clone(), problem }
    }
}

impl Provider for Layer {
    fn metadata(&self) -> Metadata {
        Metadata::named(self.source.clone())
    }

    fn data(&self) -> Result<Map<Profile, Dict>, figment::Error> {
        Serialized::defaults(&self.tree).data()
    }
}

pub(crate) fn defaults() -> Layer {
    let mut layer = Layer::new("default");
    for setting in SETTINGS {
        let value = match setting.kind {
            Kind::Switch(default) => json!(default),
            Kind::Count(default) => json!(default),
            Kind::Choice(choices) => json!(choices.first()),
            Kind::Words | Kind::Paths => json!([]),
            Kind::Text | Kind::OptionalWords | Kind::Path | Kind::Program => continue,
        };
        layer.insert(setting.key, value);
    }
    // An account without a home can still read; what must store something fails and names the setting.
    let data = dirs::data_local_dir().unwrap_or_else(|| "/nonexistent".into());
    let text = |path: PathBuf| json!(path.to_string_lossy());
    layer.insert("state_dir", text(dirs::state_dir().unwrap_or_else(|| data.clone()).join("brukit")));
    layer.insert("data_dir", text(data.join("brukit")));
    if let Some(folder) = dirs::config_dir() {
        layer.insert("bruno.desktop_dir", text(desktop_folder(&folder, dirs::home_dir())));
    }
    layer
}

/// Where Bruno Desktop keeps its data. A Snap and a Flatpak each have a configuration folder of their own.
pub(crate) fn desktop_folder(config: &Path, home: Option<PathBuf>) -> PathBuf {
    const SANDBOXED: [&str; 2] =
        ["snap/bruno/current/.config/bruno", ".var/app/com.usebruno.Bruno/config/bruno"];
    let usual = config.join("bruno");
    if usual.is_dir() {
        return usual;
    }
    let mut sandboxed = home.iter().flat_map(|home| SANDBOXED.map(|folder| home.join(folder)));
    sandboxed.find(|folder| folder.is_dir()).unwrap_or(usual)
}

pub(crate) fn file(path: &Path) -> Result<Layer, ConfigError> {
    let mut layer = Layer::new(format!("file {}", path.display()));
    let text = std::fs::read_to_string(path).map_err(|error| match error.kind() {
        std::io::ErrorKind::InvalidData => layer.error("it must be saved as UTF-8.".into()),
        _ => layer.error(error.to_string()),
    })?;
    let toml = Figment::from(Toml::string(text.trim_start_matches('\u{feff}')));
    let tree: serde_json::Map<String, Value> =
        toml.extract().map_err(|error| layer.error(error.kind.to_string()))?;
    let base = path.parent().unwrap_or(path);
    for (name, value) in &tree {
        match value {
            Value::Object(section) if !section.is_empty() || matches!(name.as_str(), "bruto" | "bruno") => {
                section
                    .iter()
                    .try_for_each(|(key, value)| layer.accept(&format!("{name}.{key}"), value, base))?;
            }
            value => layer.accept(name, value, base)?,
        }
    }
    Ok(layer)
}

/// One layer for each variable, so that each keeps its name. An empty one counts as not set.
pub(crate) fn variables(server: Server, invocation: &Invocation) -> Result<Vec<Layer>, ConfigError> {
    let lookup = |name: &&'static str| {
        let (_, value) = invocation.variables.iter().find(|(key, value)| key == name && !value.is_empty())?;
        Some((*name, value))
    };
    let layer_of = |setting: &Setting| {
        let (name, text) = setting.variables.iter().find_map(lookup)?;
        let mut layer = Layer::new(format!("variable {name}"));
        let accepted = match text.to_str() {
            Some(text) => layer.accept(setting.key, &parse(setting.kind, text), &invocation.working_folder),
            None => Err(layer.error("its value is not valid Unicode.".into())),
        };
        Some(accepted.map(|()| layer))
    };
    settings_of(server).filter_map(layer_of).collect()
}

pub(crate) fn flag(flag: &Flag, working_folder: &Path) -> Result<Layer, ConfigError> {
    let mut layer = Layer::new(format!("flag {}", flag.name));
    layer.accept(flag.key, &flag.value, working_folder)?;
    Ok(layer)
}

/// Other programs share these prefixes, so an unknown variable is worth a warning but no more.
pub(crate) fn unknown_variables(server: Server, invocation: &Invocation) -> Vec<String> {
    let prefix = match server {
        Server::Bruto => "BRUTO_",
        Server::Bruno => "BRUNO_MCP_",
    };
    let known = || settings_of(server).flat_map(|setting| setting.variables).copied();
    let names = invocation.variables.iter().filter_map(|(name, _)| name.to_str());
    names
        .filter(|name| name.starts_with(prefix) && !known().any(|known| known == *name))
        .map(|name| {
            format!("The variable {name} is not a setting and has no effect.{}", suggestion(name, known()))
        })
        .collect()
}

/// MCP clients start servers without a shell, so nobody else expands `~`.
pub(crate) fn absolute(path: &Path, base: &Path) -> PathBuf {
    let path = match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => base.join(path),
    };
    path.components().filter(|part| *part != Component::CurDir).collect()
}

/// A variable's text as the file would give it. Text that does not fit is left for `check` to refuse.
fn parse(kind: Kind, text: &str) -> Value {
    match (kind, text.trim().to_lowercase().as_str()) {
        (Kind::Switch(_), "1" | "true" | "yes" | "on") => json!(true),
        (Kind::Switch(_), "0" | "false" | "no" | "off") => json!(false),
        (Kind::Count(_), digits) => digits.parse::<u64>().map_or(json!(text), Value::from),
        (Kind::Choice(_), word) => json!(word),
        (Kind::Words | Kind::OptionalWords, _) => {
            text.split(',').map(str::trim).filter(|word| !word.is_empty()).collect()
        }
        (Kind::Paths, _) => std::env::split_paths(text)
            .map(|path| path.to_string_lossy().into_owned())
            .filter(|path| !path.trim().is_empty())
            .collect(),
        _ => json!(text),
    }
}

fn check(kind: Kind, value: &Value, base: &Path) -> Option<Value> {
    let text = value.as_str().filter(|text| !text.trim().is_empty());
    let each = |kind| value.as_array()?.iter().map(|element| check(kind, element, base)).collect();
    match kind {
        Kind::Switch(_) => value.as_bool().map(Value::from),
        Kind::Count(_) => value.as_u64().filter(|count| (1..1 << 53).contains(count)).map(Value::from),
        Kind::Choice(choices) => text.filter(|text| choices.contains(text)).map(Value::from),
        Kind::Text => text.map(Value::from),
        Kind::Program if Path::new(text?).components().count() == 1 => text.map(Value::from),
        Kind::Path | Kind::Program => Some(json!(absolute(Path::new(text?), base).to_string_lossy())),
        Kind::Words | Kind::OptionalWords => each(Kind::Text),
        Kind::Paths => each(Kind::Path),
    }
}

fn expectation(kind: Kind) -> String {
    match kind {
        Kind::Switch(_) => "true or false".into(),
        Kind::Count(_) => "a whole number above zero".into(),
        Kind::Choice(choices) => format!("one of {}", choices.join(", ")),
        Kind::Text => "a text".into(),
        Kind::Words | Kind::OptionalWords => "a list of names".into(),
        Kind::Path | Kind::Program => "a path".into(),
        Kind::Paths => "a list of paths".into(),
    }
}

/// Where a key belongs that is spelled right but stands in the wrong part of the file.
fn right_section(key: &str) -> Option<String> {
    let name = key.rsplit('.').next()?;
    let place = |setting: &Setting| match setting.key.split_once('.') {
        Some((section, known)) => (known == name).then(|| format!("under [{section}]")),
        None => (setting.key == name).then(|| "above the first section".to_owned()),
    };
    let places: Vec<String> = SETTINGS.iter().filter_map(place).collect();
    (!places.is_empty()).then(|| format!(" It belongs {}.", places.join(" or ")))
}

fn suggestion<'a>(given: &str, known: impl Iterator<Item = &'a str>) -> String {
    let scored = known.map(|name| (strsim::normalized_damerau_levenshtein(given, name), name));
    let best = scored.filter(|(score, _)| *score >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, name)| format!(" Did you mean {name}?")).unwrap_or_default()
}
