//! Whether a run's data files fit its requests.

use super::Preflight;
use crate::bruno::analysis::variables::root_of;
use crate::bruno::tools::run::option_files::Columns;
use crate::bruno::tools::run::selection::Selection;
use crate::{Error, Result};

/// The warnings about the data files. A title that has as many cells as the header below it looks like
/// a header, and shows only in that the requests need what the next rows hold.
pub(super) fn review(
    columns: &Columns,
    selection: &Selection<'_>,
    preflight: &Preflight,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    if columns.empty_rows > 0 {
        warnings.push(format!(
            "The run left out {} of the CSV file's rows, which are empty.",
            columns.empty_rows
        ));
    }
    for name in preflight.lacks.undefined_names().map(root_of) {
        if let Some(column) = columns.values.keys().find(|it| *it != name && it.eq_ignore_ascii_case(name)) {
            return Err(Error::invalid(
                format!("The requests use {{{{{name}}}}}, and the data file calls its column {column:?}."),
                "Names are case-sensitive. Spell both alike.",
            ));
        }
    }
    if columns.values.is_empty()
        || preflight.may_use_others
        || columns.values.keys().any(|name| preflight.used.contains(name))
        || scripts_read_rows(selection)
    {
        return Ok(warnings);
    }
    let mut wanted = preflight.lacks.undefined_names().map(root_of);
    if let Some(name) = wanted.find(|name| columns.first_cells.contains(*name)) {
        return Err(Error::invalid(
            format!(
                "csvFilePath: The requests use {{{{{name}}}}}, which is in a row of the file and not in its header."
            ),
            "The first line is read as the header. Remove any title or comment above the names of the columns.",
        ));
    }
    warnings.push(
        "No request uses a column of the data file. Its first line must name the variables, with no title above it."
            .to_owned(),
    );
    Ok(warnings)
}

fn scripts_read_rows(selection: &Selection<'_>) -> bool {
    let mut files = selection.expected().flat_map(|request| selection.files_of(request));
    files.any(|(_, file)| file.item().scripts().any(|code| code.contains("iterationData")))
}
