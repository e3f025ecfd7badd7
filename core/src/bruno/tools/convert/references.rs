//! What names a request by its file: `bru.runRequest`, and the record of imports.

use std::collections::HashMap;

use serde_json::Value;

use super::file::{Converted, Converter};
use crate::bruno::analysis::contract::lock::Lock;
use crate::bruno::analysis::scripts::{Call, Context, Literal, Script};
use crate::bruno::analysis::variables::{Role, rewrite_fields};
use crate::bruno::store::Editor;
use crate::bruno::tools::losses::Loss;
use crate::text::lines::replace_ranges;
use crate::{Code, RelPath, Result};

pub(super) fn follow_in_scripts(
    model: &mut Value,
    path: &RelPath,
    converter: &Converter<'_>,
    losses: &mut Vec<Loss>,
) {
    rewrite_fields(model, |_, field| match field.role {
        Role::Script => without_extensions(field.text, path, converter, losses),
        _ => None,
    });
}

/// The same for the JavaScript files that scripts may load.
pub(super) fn follow_in_modules(
    editor: &mut Editor<'_>,
    modules: &[RelPath],
    converter: &Converter<'_>,
    losses: &mut Vec<Loss>,
) -> Result<()> {
    for path in modules {
        let bytes = match editor.read(path) {
            // What is so large is a library, and none of the user's own scripts.
            Err(error) if error.code() == Code::LimitExceeded => continue,
            bytes => bytes?.unwrap_or_default(),
        };
        let code = std::str::from_utf8(&bytes).unwrap_or_default();
        if let Some(code) = without_extensions(code, path, converter, losses) {
            editor.put(path, code)?;
            editor.warnings.push(format!("The paths for bru.runRequest in {path} lose their extension."));
        }
    }
    Ok(())
}

/// `code` with no extension on the paths that it runs, since such a path works in both formats.
fn without_extensions(
    code: &str,
    file: &RelPath,
    converter: &Converter<'_>,
    losses: &mut Vec<Loss>,
) -> Option<String> {
    let marker = converter.from.format.marker_file();
    if code.contains(marker) {
        let what = format!("A script names {marker}, which goes to the trash.");
        losses.push(Loss::new(file, what, "If it reads that file, give it the value as a variable."));
    }
    if !code.contains("runRequest") {
        return None;
    }
    let (script, extension) = (Script::scan(code), format!(".{}", converter.from.format.extension()));
    let (mut arguments, mut has_computed) = (Vec::new(), false);
    for found in &script.uses {
        match found.call {
            Call::RunRequest(Some(path)) => arguments.push(path),
            Call::RunRequest(None) => {
                has_computed |= matches!(found.context, Context::Code | Context::Template)
            }
            _ => {}
        }
    }
    if has_computed {
        let names_a_request = |literal: &Literal<'_>| {
            RelPath::parse(literal.text.trim_start_matches('/'))
                .is_ok_and(|path| converter.snapshot.file(&path).is_some())
        };
        arguments.extend(script.literals().filter(names_a_request));
        losses.push(Loss::new(
            file,
            format!("It computes a path for bru.runRequest, which stops working if it ends in {extension}."),
            "Leave the extension out of that path.",
        ));
    }
    let mut ends: Vec<usize> = arguments
        .iter()
        .filter(|path| path.text.ends_with(&extension))
        .map(|path| path.start + path.text.len())
        .collect();
    ends.sort_unstable();
    ends.dedup();
    if ends.is_empty() {
        return None;
    }
    Some(replace_ranges(code, ends.into_iter().map(|end| (end - extension.len()..end, ""))))
}

/// Gives the record the new paths, and what the generated parts read as now.
pub(super) fn follow_in_record(
    lock: &mut Lock,
    converted: &[(RelPath, Converted)],
    converter: &Converter<'_>,
) {
    let prints: HashMap<&RelPath, _> =
        converted.iter().filter_map(|(path, file)| Some((path, file.prints.as_ref()?))).collect();
    for import in &mut lock.imports {
        let original = import.generated_for.unwrap_or(converter.from.format);
        import.generated_for = if original == converter.to.format { None } else { Some(original) };
        for folder in import.folders.values_mut() {
            if let Some((before, after)) = prints.get(&converter.from.settings_file(&folder.path)) {
                folder.parts.respell(before, after);
            }
        }
        for record in import.operations.values_mut() {
            if let Some((before, after)) = record.requests.iter().find_map(|path| prints.get(path)) {
                record.parts.respell(before, after);
            }
            for path in record.requests.iter_mut().chain(&mut record.own) {
                *path = converter.new_path(path);
            }
        }
    }
}
