//! A CSV file as people and spreadsheets save it, turned into the one form that `bru` reads.

use std::collections::HashMap;

use csv::{ReaderBuilder, StringRecord};
use regex::Regex;

use crate::text::encoding::BOM;
use crate::text::lines::line_at;
use crate::{Error, Result};

/// What may stand between cells. Of two that split the header equally often, the later counts.
pub(super) const SEPARATORS: [char; 4] = ['|', '\t', ';', ','];

/// The cells of a CSV file. Each row has one for each name.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Table {
    pub(super) names: Vec<String>,
    pub(super) rows: Vec<Vec<String>>,
    /// How many rows were left out for having nothing but separators.
    pub(super) empty_rows: usize,
}

impl Table {
    /// The errors name lines and columns, and quote no cell.
    pub(super) fn parse(text: &str) -> Result<Self> {
        let (text, separator) = choose_separator(text.trim_start_matches(BOM));
        let text = tidy(text, separator)?;
        let mut records = records(&text, separator).skip_while(is_blank);
        let Some(header) = records.next() else { return Ok(Self::default()) };
        let rows: Vec<StringRecord> = records.collect();
        let header_line = line_of(&text, &header);
        let remedy = format!(
            "Line {header_line} is read as the header, which gives each column a name of its own. Remove any \
             title or comment above the header."
        );
        if let Some(row) = rows.iter().find(|row| row.len() != header.len() && !is_blank(row)) {
            return Err(Error::invalid(
                format!(
                    "Line {} has {} cells, and the header has {}.",
                    line_of(&text, row),
                    row.len(),
                    header.len()
                ),
                format!(
                    "{remedy} Give each row as many cells, and quote a cell that has {separator:?} in it."
                ),
            ));
        }
        let (mut kept, mut seen) = (Vec::new(), HashMap::new());
        for (index, name) in header.iter().enumerate() {
            if name.is_empty() {
                // Spreadsheets add such columns where cells were once formatted.
                if rows.iter().all(|row| row.get(index).is_none_or(str::is_empty)) {
                    continue;
                }
                return Err(Error::invalid(format!("Column {} has values and no name.", index + 1), remedy));
            }
            if let Some(earlier) = seen.insert(name, index) {
                let message = format!("Columns {} and {} have the same name.", earlier + 1, index + 1);
                return Err(Error::invalid(message, remedy));
            }
            kept.push(index);
        }
        let cells =
            |row: &StringRecord| kept.iter().filter_map(|&index| row.get(index)).map(str::to_owned).collect();
        // With one column, an empty row has to be written as `""`, which is no accident.
        let filled: Vec<_> = rows
            .iter()
            .filter(|row| header.len() == 1 && row.len() == 1 || !is_blank(row))
            .map(cells)
            .collect();
        Ok(Self { names: cells(&header), empty_rows: rows.len() - filled.len(), rows: filled })
    }

    /// With commas, and with every cell quoted so that `bru` trims none.
    pub(super) fn to_csv(&self) -> String {
        let mut text = String::new();
        for row in std::iter::once(&self.names).chain(&self.rows) {
            let cells: Vec<_> = row.iter().map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).collect();
            text += &cells.join(",");
            text.push('\n');
        }
        text
    }
}

/// The separator that Excel's `sep=` line names, or else the one that splits the header most often.
/// The text keeps the end of that line, so that the others keep their numbers.
fn choose_separator(text: &str) -> (&str, char) {
    let (first, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
    let is_named =
        |separator: &char| first.trim_matches('"').eq_ignore_ascii_case(&format!("sep={separator}"));
    if let Some(separator) = SEPARATORS.into_iter().find(is_named) {
        return (rest, separator);
    }
    let cells =
        |&separator: &char| records(text.trim_start(), separator).next().map_or(0, |header| header.len());
    (text, SEPARATORS.into_iter().max_by_key(cells).unwrap_or(','))
}

/// Drops the blanks around cells as `bru` does, and ends each row with `\n`. The `csv` crate would also
/// trim inside quotes, take a quote after a blank for text, and accept one that is never closed.
fn tidy(text: &str, separator: char) -> Result<String> {
    let blanks = if separator == '\t' { " *" } else { "[ \t]*" };
    let boundary = format!(r#"{blanks}([{separator}]|\r\n|\r|\n|^|$){blanks}("[^"]*(?:""[^"]*)*")?"#);
    let boundary = Regex::new(&boundary).expect("each separator is a plain character in a class");
    let (mut tidied, mut copied) = (String::new(), 0);
    for found in boundary.captures_iter(text) {
        let (whole, quoted) = (found.get_match(), found.get(2));
        tidied += &text[copied..whole.start()];
        tidied += if found[1].starts_with('\r') { "\n" } else { &found[1] };
        copied = whole.end();
        let next = text[copied..].chars().find(|&c| c == separator || !matches!(c, ' ' | '\t'));
        let is_cell_over = next.is_none_or(|c| c == separator || matches!(c, '\r' | '\n'));
        if next == Some('"') || quoted.is_some() && !is_cell_over {
            return Err(Error::invalid(
                format!(
                    "A quoted cell in line {} does not end with its closing quote.",
                    line_at(&tidied, tidied.len())
                ),
                format!(
                    "Close the quote before the next {separator:?}, and double each quote inside the cell."
                ),
            ));
        }
        tidied += quoted.map_or("", |cell| cell.as_str());
    }
    Ok(tidied + &text[copied..])
}

/// Reading valid UTF-8 from memory, with rows of any length, cannot fail.
fn records(text: &str, separator: char) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator as u8);
    builder.from_reader(text.as_bytes()).into_records().map_while(std::result::Result::ok)
}

fn is_blank(row: &StringRecord) -> bool {
    row.iter().all(str::is_empty)
}

/// A row's position is that of the empty lines before it.
fn line_of(text: &str, row: &StringRecord) -> usize {
    let start = row.position().and_then(|position| usize::try_from(position.byte()).ok()).unwrap_or(0);
    line_at(text, text.len() - text.get(start..).unwrap_or_default().trim_start_matches('\n').len())
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "\"city\",\"note\"\n\"Oslo\",\"a,b;c\"\n\"Rome\",\" 5\"\"\nx \"\n";

    #[test]
    fn other_spellings_give_the_same_table() {
        for text in [
            CLEAN,
            "\u{feff}city;note\r\nOslo;\"a,b;c\"\r\nRome;\" 5\"\"\nx \"",
            "city\tnote\rOslo \ta,b;c\rRome\t\" 5\"\"\nx \"\r",
            "sep=|\ncity|note\nOslo|a,b;c\nRome|\" 5\"\"\nx \"\n",
            "\n  \n city , note \n Oslo, \"a,b;c\" \n\nRome,\" 5\"\"\nx \" ",
            ",,,\n,city,note,\n,Oslo,\"a,b;c\",\n,,,\n,Rome,\" 5\"\"\nx \",\n",
        ] {
            assert_eq!(Table::parse(text).unwrap().to_csv(), CLEAN, "{text:?}");
        }
    }

    #[test]
    fn one_column_keeps_other_separators_and_quoted_empty_cells() {
        let table = Table::parse("note\na;b\n\"\"\n5\" disk\n").unwrap();
        assert_eq!(table.rows, [["a;b"], [""], ["5\" disk"]]);
    }

    #[test]
    fn what_is_ambiguous_is_refused_with_its_place() {
        for (text, cause) in [
            ("Cities\n\ncity,size\nOslo,1", "Line 3 has 2 cells, and the header has 1."),
            ("sep=;\r\na;b\r\n1;2\r\n3", "Line 4 has 1 cells"),
            ("Cities,\ncity,size\nOslo,1", "Column 2 has values and no name."),
            ("a,b,a\n1,2,3", "Columns 1 and 3"),
            ("a,b\n1,\"2\n3,4", "quoted cell in line 2"),
            ("a,b\n1,\"2\"x", "quoted cell in line 2"),
        ] {
            let error = Table::parse(text).unwrap_err();
            assert!(error.message().contains(cause), "{text:?}: {}", error.message());
        }
    }
}
