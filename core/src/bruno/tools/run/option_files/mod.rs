//! The files that a run's options name: data rows and certificates.

mod csv_table;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use self::csv_table::{SEPARATORS, Table};
use super::Options;
use super::job_files::confine;
use crate::bruno::model::view::text;
use crate::bruno::store::Reader;
use crate::ports::bru::Job;
use crate::ports::storage::Fault;
use crate::text::json;
use crate::{Error, Result};

/// How many rows a title may have.
const FIRST_ROWS: usize = 10;

/// What the rest of a run needs to know about those files.
#[derive(Default)]
pub(super) struct OptionFiles {
    pub(super) columns: Columns,
    /// The contents of `clientCertConfigPath`, which may hold variables and passphrases.
    pub(super) certificates: Value,
}

/// What the data files hold.
#[derive(Default)]
pub(super) struct Columns {
    /// The names that they give values to, each with the values of its rows.
    pub(super) values: BTreeMap<String, Vec<Value>>,
    /// The cells of the CSV file's first rows, among which a header would be that has a title above it.
    pub(super) first_cells: BTreeSet<String>,
    /// How many rows of the CSV file were left out as empty.
    pub(super) empty_rows: usize,
}

/// Reads and validates the files, and puts their texts into the job.
pub(super) fn add(job: &mut Job, reader: &Reader<'_>, options: &Options) -> Result<OptionFiles> {
    let mut files = OptionFiles::default();
    job.ca_certificates = read(reader, "caCertPath", options.ca_cert_path.as_deref())?;
    if let Some(text) = read(reader, "csvFilePath", options.csv_file_path.as_deref())? {
        let table = Table::parse(&text).map_err(|error| error.within("csvFilePath"))?;
        job.csv_data = Some(table.to_csv());
        files.columns = csv_columns(table);
    }
    job.json_data = read(reader, "jsonFilePath", options.json_file_path.as_deref())?;
    if let Some(text) = &job.json_data {
        files.columns.values.extend(json_columns(&parse_json("jsonFilePath", text)?)?);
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

fn csv_columns(table: Table) -> Columns {
    // A title has no separator to go by, so the rows below it may not have been split.
    let cells = table.rows.iter().take(FIRST_ROWS).flatten().flat_map(|cell| cell.split(SEPARATORS));
    let first_cells = cells.map(|cell| cell.trim().to_owned()).collect();
    let mut values = vec![Vec::new(); table.names.len()];
    for row in table.rows {
        values.iter_mut().zip(row).for_each(|(column, cell)| column.push(cell.into()));
    }
    Columns {
        values: table.names.into_iter().zip(values).collect(),
        first_cells,
        empty_rows: table.empty_rows,
    }
}

fn json_columns(rows: &Value) -> Result<BTreeMap<String, Vec<Value>>> {
    match rows.as_array() {
        Some(rows) if rows.iter().all(Value::is_object) => {
            let mut columns = BTreeMap::<String, Vec<Value>>::new();
            for (name, value) in rows.iter().filter_map(Value::as_object).flatten() {
                columns.entry(name.clone()).or_default().push(value.clone());
            }
            Ok(columns)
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
