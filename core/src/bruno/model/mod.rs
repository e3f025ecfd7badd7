//! The one model behind both file formats: what it may hold, how a patch changes it, and how a
//! change becomes verified text.

mod config;
pub(crate) mod credentials;
mod document;
mod field;
pub(crate) mod long_text;
pub(crate) mod mask;
mod merge;
mod modes;
pub(crate) mod params;
mod patch;
mod replace;
mod rows;
pub(crate) mod schema;
mod shape;
#[cfg(test)]
mod tests;
mod unknown;

pub(crate) use config::Config;
pub(crate) use document::Document;
pub(crate) use patch::{apply_patch, normalize, with_effective_settings};
pub(crate) use replace::{Replacement, replace_text};

use super::format::{Format, Syntax};

/// The reader and editor of a format. To change a file, use [`Document`], which verifies.
pub(crate) fn syntax(format: Format) -> &'static dyn Syntax {
    match format {
        Format::Bru => &super::bru::Bru,
        Format::Yml => &super::yml::Yml,
    }
}
