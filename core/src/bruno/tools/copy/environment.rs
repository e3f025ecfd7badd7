//! Copying an environment, with or without the values of its secrets.

use super::{CopyItem, converted, names_for_copy};
use crate::Result;
use crate::bruno::model::environment;
use crate::bruno::model::view::EnvironmentView;
use crate::bruno::settings::Toolset;
use crate::bruno::store::{Collection, Editor, Subject, environments_folder, names};
use crate::bruno::tools::environments::new_name;
use crate::text::listing::some_of;

pub(super) fn copy(
    input: &CopyItem,
    given: &str,
    from: &Collection,
    editor: &mut Editor<'_>,
) -> Result<Subject> {
    editor.store.require(Toolset::Environments, "Copying an environment")?;
    if input.with_secrets {
        editor.store.require(Toolset::Secrets, "Copying secrets")?;
    }
    let (to, file) = (editor.collection.clone(), editor.of(from).find_environment(given)?);
    let name = match &input.name {
        Some(wanted) => new_name(wanted, &mut editor.warnings)?,
        None => {
            let taken = editor.list(&environments_folder())?;
            let is_free =
                |name: &String| names::refuse_clash(&to.environment_file(name), taken.keys(), None).is_ok();
            names_for_copy(&file.name).find(is_free).unwrap_or_default()
        }
    };
    let path = to.environment_file(&name);
    editor.claim(&path, None)?;

    let original = file.parse()?;
    let copy = if from.format != to.format {
        converted(editor, &file.path, &original, &name)?
    } else if name != file.name {
        let mut model = original.model().clone();
        environment::set_name(&mut model, to.format, &name);
        original.edit(&model)?
    } else {
        original.clone()
    };
    let warnings = editor.flatten(&name, copy.model()).warnings;
    editor.warnings.extend(warnings);
    editor.put_copy(&path, copy.text().into(), &from.at(&file.path))?;
    editor.put_environment(&path, &original, &copy, None)?;

    let secrets = EnvironmentView::new(copy.model()).secret_names();
    if input.with_secrets {
        for secret in secrets {
            editor.copy_secret(from.secret(&file.name, secret), to.secret(&name, secret));
        }
    } else if let Some(first) = secrets.first() {
        editor.warnings.push(format!(
            "The values of its secrets were not copied: {}. For each, ask the user to run as in: {}",
            some_of(secrets.iter().map(|secret| format!("{secret:?}")), 10),
            to.secret(&name, first).set_command()
        ));
    }
    Ok(Subject::File(path))
}
