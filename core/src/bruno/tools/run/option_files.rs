//! The files that a run's options name: data rows and certificates.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Options;
use super::job_files::confine;
use crate::bruno::model::view::text;
use crate::bruno::store::Reader;
use crate::ports::bru::Job;
use crate::ports::storage::Fault;
use crate::text::json;
use crate::{Error, Result};

/// What the rest of a run needs to know about those files.
#[derive(Default)]
pub(super) struct OptionFiles {
    /// The names that the data files give values to.
    pub(super) columns: Vec<String>,
    /// The contents of `clientCertConfigPath`, which may hold variables and passphrases.
    pub(super) certificates: Value,
}

/// Reads and validates the files, and puts their texts into the job.
pub(super) fn add(job: &mut Job, reader: &Reader<'_>, options: &Options) -> Result<OptionFiles> {
    let mut files = OptionFiles::default();
    job.ca_certificates = read(reader, "caCertPath", options.ca_cert_path.as_deref())?;
    job.csv_data = read(reader, "csvFilePath", options.csv_file_path.as_deref())?;
    if let Some(csv) = &job.csv_data {
        let header = csv.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        files.columns.extend(header.split(',').map(|name| name.trim().trim_matches('"').to_owned()));
    }
    job.json_data = read(reader, "jsonFilePath", options.json_file_path.as_deref())?;
    if let Some(text) = &job.json_data {
        files.columns.extend(json_columns(&parse_json("jsonFilePath", text)?)?);
    }
    let option = "clientCertConfigPath";
    job.client_certificates = read(reader, option, options.client_cert_config_path.as_deref())?;
    if let Some(text) = &job.client_certificates {
        files.certificates = parse_json(option, text)?;
        check_certificates(reader, &files.certificates).map_err(|error| error.within(option))?;
    }
    Ok(files)
}

fn read(reader: &Reader<'_>, option: &str, given: Option<&str>) -> Result<Option<String>> {
    let Some(given) = given else { return Ok(None) };
    let text = confine(reader, given).and_then(|file| reader.store.read_text(&file));
    text.map(Some).map_err(|error| error.within(option))
}

fn json_columns(rows: &Value) -> Result<BTreeSet<String>> {
    match rows.as_array() {
        Some(rows) if rows.iter().all(Value::is_object) => {
            Ok(rows.iter().filter_map(Value::as_object).flat_map(|row| row.keys().cloned()).collect())
        }
        _ => Err(Error::invalid(
            "jsonFilePath must hold a list of objects.",
            r#"Write one for each iteration: [{"id": 1}, {"id": 2}]."#,
        )),
    }
}

/// `bru` would go on without a certificate that it cannot use.
fn check_certificates(reader: &Reader<'_>, certificates: &Value) -> Result<()> {
    let listed = certificates["certs"].as_array().filter(|_| certificates["enabled"] == true);
    let listed = listed.ok_or_else(|| {
            Error::invalid(
                "The file enables no certificate.",
                r#"Write {"enabled": true, "certs": [{"domain": "host", "type": "cert", "certFilePath": "a.pem", "keyFilePath": "a.key"}]}."#,
            )
        })?;
    let paths = listed
        .iter()
        .flat_map(|entry| ["certFilePath", "keyFilePath", "pfxFilePath"].map(|key| text(&entry[key])));
    for path in paths.filter(|path| !path.is_empty()) {
        if path.contains("{{") {
            return Err(Error::invalid(
                format!("The path {path:?} has a variable."),
                "Write the path out, so that it can be checked.",
            ));
        }
        let file = confine(reader, path)?;
        reader.store.metadata(&file)?.ok_or_else(|| Fault::NotFound.at(&file))?;
    }
    Ok(())
}

fn parse_json(option: &str, text: &str) -> Result<Value> {
    json::read(text).map_err(|cause| cause.without_excerpt().in_file(format!("The file of {option}")))
}
