//! Building installs in a scratch folder.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

/// Writes an executable file, with the folders that it needs.
pub(in crate::runs) fn executable(path: PathBuf, text: &str) -> PathBuf {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
    path
}

/// Makes `path` a symlink to `target`, with the folders that it needs.
pub(super) fn link(path: PathBuf, target: impl AsRef<Path>) -> PathBuf {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    symlink(target, &path).unwrap();
    path
}

/// Gives the formula in `keg` a `bru` like Homebrew's, which replaces `NODE_OPTIONS`, and links it into `prefix`.
pub(super) fn homebrew_script(prefix: &Path, keg: &Path) {
    let inner = link(keg.join("libexec/bin/bru"), "../lib/node_modules/@usebruno/cli/bin/bru.js");
    let text =
        format!("#!/bin/bash\nNODE_OPTIONS=\"--no-deprecation\" exec \"{}\"  \"$@\"\n", inner.display());
    link(prefix.join("bin/bru"), executable(keg.join("bin/bru"), &text));
    link(prefix.join("opt/bruno-cli"), keg);
}
