//! The operating system's trash.

use brukit_core::Location;
use brukit_core::ports::storage::Fault;

use super::Result;
use super::confined::{self, failed};

/// The trash takes a plain path, so the way to it is resolved and checked just before. A link
/// itself is trashed, and its target stays.
pub(super) fn put(at: &Location) -> Result<()> {
    let real = match at.parent() {
        Some(parent) => confined::resolve(&parent)?.join(at.path().name()),
        None => at.clone(),
    };
    std::fs::symlink_metadata(real.absolute()).map_err(failed(at))?;
    context().delete(real.absolute()).map_err(|error| Fault::Trash { reason: error.to_string() }.at(at))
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
