//! The operating system's trash.

use brukit_ports::Location;
use brukit_ports::storage::Fault;

use super::Result;
use super::confined::{self, failed};
use super::sharing::{is_held_from_trash, patiently};

/// The trash takes a plain path, so the way to it is resolved and checked just before. A link
/// itself is trashed, and its target stays.
pub(super) fn put(at: &Location) -> Result<()> {
    let real = match at.parent() {
        Some(parent) => confined::resolve(&parent)?.join(at.path().name()),
        None => at.clone(),
    };
    std::fs::symlink_metadata(real.absolute()).map_err(failed(at))?;
    match patiently(|| context().delete(real.absolute()), is_held_from_trash) {
        Ok(()) => Ok(()),
        Err(error) if is_held_from_trash(&error) => Err(Fault::in_use().at(at)),
        Err(error) => Err(Fault::Trash { reason: error.to_string() }.at(at)),
    }
}

/// The default scripts Finder, which asks for permission and plays a sound.
#[cfg(target_os = "macos")]
fn context() -> trash::TrashContext {
    use trash::macos::{DeleteMethod, TrashContextExtMacos};
    let mut context = trash::TrashContext::default();
    context.set_delete_method(DeleteMethod::NsFileManager);
    context
}

#[cfg(not(target_os = "macos"))]
fn context() -> trash::TrashContext {
    trash::TrashContext::default()
}

/// Where the user's trash is, or why it cannot be used, found out without putting anything in it.
#[cfg(all(unix, not(target_os = "macos")))]
pub fn status() -> std::result::Result<String, String> {
    let variable =
        |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(std::path::PathBuf::from);
    let data = variable("XDG_DATA_HOME").or_else(|| Some(variable("HOME")?.join(".local/share")));
    let files = data.ok_or("Neither XDG_DATA_HOME nor HOME is set.")?.join("Trash").join("files");
    let nearest = files.ancestors().find(|folder| folder.exists()).unwrap_or(&files);
    if nearest.is_dir() && rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK).is_ok() {
        Ok(files.display().to_string())
    } else {
        Err(format!("{} is not a folder that can be written.", nearest.display()))
    }
}

/// These systems tell whether they can take an item only when they are given one.
#[cfg(any(not(unix), target_os = "macos"))]
pub fn status() -> std::result::Result<String, String> {
    Ok("the system's own, which is not probed".into())
}
