//! File names that work on Windows, macOS and Linux alike, and the names that Bruno keeps for itself.

use unicode_normalization::UnicodeNormalization;

use super::{DOTENV, ENVIRONMENTS, format_of};
use crate::bruno::model::Format;
use crate::ports::windows::{device_part, is_device};
use crate::text::lines::clip;
use crate::{Code, Error, RelPath, Result};

/// The most bytes that every filesystem takes in one name, less an extension.
const LONGEST_STEM: usize = 251;

/// The file name, without extension, for a display name. It follows Desktop's rule, and mends what
/// that rule refuses or lets through.
pub(crate) fn portable(display_name: &str) -> Result<String> {
    check_display_name(display_name)?;
    let replaced: String =
        display_name.chars().map(|c| if c < ' ' || r#"<>:"/\|?*"#.contains(c) { '-' } else { c }).collect();
    let mut name = replaced.trim_start_matches(|c: char| c == '-' || c.is_whitespace()).to_owned();
    let head = device_part(&name);
    if is_device(head) {
        name.insert(head.len(), '_');
    }
    let name = clip(&name, LONGEST_STEM).trim_end_matches(|c: char| c == '.' || c.is_whitespace());
    Ok(if name.is_empty() { "Untitled" } else { name }.to_owned())
}

/// Refuses a name that is blank or is not one line of text.
pub(crate) fn check_display_name(name: &str) -> Result<()> {
    if name.trim().is_empty() {
        return Err(Error::invalid("The name is empty.", "Give a name with at least one visible character."));
    }
    if name.contains(|c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}')) {
        let message = format!("The name {:?} holds a line break or a control character.", clip(name, 200));
        return Err(Error::invalid(message, "A name is one line of text."));
    }
    Ok(())
}

/// The same for a collection, which Desktop does not open if its name is too long.
pub(crate) fn check_collection_name(name: &str) -> Result<()> {
    const MOST_UTF16_UNITS: usize = 256;
    check_display_name(name)?;
    if name.encode_utf16().count() > MOST_UTF16_UNITS {
        let message = format!("Bruno takes {MOST_UTF16_UNITS} characters at most in a collection's name.");
        return Err(Error::invalid(message, "Choose a shorter one."));
    }
    Ok(())
}

/// The path in `parent` for a request with this display name.
pub(crate) fn request_path(parent: &RelPath, display_name: &str, format: Format) -> Result<RelPath> {
    let stem = portable(display_name)?;
    let path = parent.join(format!("{stem}.{}", format.extension()));
    if matches!(fold(&stem).as_str(), "collection" | "opencollection" | "folder") {
        return Err(reserved(&path, "Bruno keeps the settings of a collection or folder under that name"));
    }
    refuse_reserved_name(path)
}

/// The path in `parent` for a folder with this display name.
pub(crate) fn folder_path(parent: &RelPath, display_name: &str) -> Result<RelPath> {
    free_for_folder(parent.join(portable(display_name)?))
}

/// `path`, unless a folder must not be put there.
pub(crate) fn free_for_folder(path: RelPath) -> Result<RelPath> {
    if fold(path.as_str()) == "mocks" {
        return Err(reserved(&path, "Bruno Desktop keeps mock servers there and hides the folder"));
    }
    refuse_reserved_name(path)
}

/// Refuses a name that differs from one of `taken` in case at most, since the two could not be
/// checked out side by side on Windows or macOS. `own` is the name that is being replaced.
pub(crate) fn refuse_clash<'a>(
    path: &RelPath,
    taken: impl IntoIterator<Item = &'a String>,
    own: Option<&str>,
) -> Result<()> {
    let wanted = fold(path.name());
    // A folder may have thousands of names, so the usual ones are compared without a copy.
    let is_same = |name: &str| match name.is_ascii() {
        true => name.trim_end_matches(['.', ' ']).eq_ignore_ascii_case(&wanted),
        false => fold(name) == wanted,
    };
    let Some(other) = taken.into_iter().find(|name| Some(name.as_str()) != own && is_same(name)) else {
        return Ok(());
    };
    let existing = path.parent().unwrap_or_default().join(other);
    let message = if existing == *path {
        format!("{path} already exists.")
    } else {
        format!("{existing} already exists, and {path} would be the same name on Windows and macOS.")
    };
    Err(Error::new(Code::AlreadyExists, message, "Choose another name, or change the existing one."))
}

/// What a name is to a filesystem that ignores case and Unicode normalization.
pub(crate) fn fold(name: &str) -> String {
    let name = name.trim_end_matches(['.', ' ']);
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.to_uppercase().to_lowercase().nfd().collect()
    }
}

/// Whether Bruno looks at nothing in a folder of this name, at any depth.
pub(crate) fn is_never_entered(name: &str) -> bool {
    matches!(name, "node_modules" | ".git")
}

/// Whether a script could load a file of this name as code.
pub(crate) fn is_code(name: &str) -> bool {
    [".js", ".cjs", ".mjs"].iter().any(|extension| name.ends_with(extension))
}

/// Whether a folder of this name is a tool's own, unless there are Bruno files in it.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || matches!(name, "__MACOSX" | "@eaDir" | "$RECYCLE.BIN")
}

/// Whether a system or an editor made this file beside another, with the same extension: macOS keeps
/// attributes in `._a.yml`, and Emacs locks with `.#a.yml`.
pub(super) fn is_system_leftover(name: &str) -> bool {
    name.starts_with("._") || name.starts_with(".#")
}

/// Whether this is the name of a file with credentials, which Desktop never shows as an item.
pub(crate) fn is_dotenv(name: &str) -> bool {
    name == DOTENV || name.starts_with(".env.")
}

/// Refuses a path that, on some filesystem, leads to or through something that is no request or
/// folder to Bruno.
pub(super) fn refuse_reserved_path(path: &RelPath) -> Result<()> {
    refuse_reserved(path, path.parts().map(fold).enumerate())
}

/// The same for the exact spelling alone.
pub(super) fn refuse_reserved_spelling(path: &RelPath) -> Result<()> {
    refuse_reserved(path, path.parts().map(str::to_owned).enumerate())
}

/// The same for the last part alone, which is about to be made.
fn refuse_reserved_name(path: RelPath) -> Result<RelPath> {
    refuse_reserved(&path, path.parts().map(fold).enumerate().last()).map(|()| path)
}

fn refuse_reserved(path: &RelPath, names_by_depth: impl IntoIterator<Item = (usize, String)>) -> Result<()> {
    for (depth, name) in names_by_depth {
        let why = match name.as_str() {
            ENVIRONMENTS if depth == 0 => "Bruno keeps the environments there, which have their own tools",
            "bruno.json" | "opencollection.yml" | "collection.bru" => {
                "that is a collection's own file, which get_collection and update_collection are for"
            }
            "folder.bru" | "folder.yml" => {
                "that is a folder's own file, which get_folder and update_folder are for"
            }
            name if is_never_entered(name) => "Bruno never looks into a folder of that name",
            name if is_dotenv(name) => "files of that name hold credentials",
            name if is_system_leftover(name) && format_of(name).is_some() => {
                "systems and editors leave files of such names, which are no items"
            }
            name if name.starts_with(".brukit-") && format_of(name).is_none() => {
                "temporary files have such names"
            }
            _ => continue,
        };
        return Err(reserved(path, why));
    }
    Ok(())
}

fn reserved(path: &RelPath, why: &str) -> Error {
    Error::new(Code::ReservedName, format!("{path} is reserved: {why}."), "Choose another name or path.")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> RelPath {
        RelPath::parse(text).unwrap()
    }

    #[test]
    fn file_names_are_portable() {
        for (name, file) in [
            ("PUT /loans/:id", "PUT -loans--id"),
            ("../up", "..-up"),
            (" - a\\b? ", "a-b-"),
            ("and so on...", "and so on"),
            ("Aux", "Aux_"),
            ("nul .v2", "nul_ .v2"),
            ("COM¹", "COM¹_"),
            ("COM10", "COM10"),
            ("???", "Untitled"),
            ("..", "Untitled"),
            ("貸出 (new) [2]", "貸出 (new) [2]"),
        ] {
            assert_eq!(portable(name).unwrap(), file);
        }
        assert_eq!(portable(&"é".repeat(300)).unwrap().len(), 250);
        for name in ["", " ", "a\nb", "a\rb", "a\0"] {
            assert_eq!(portable(name).unwrap_err().code(), Code::InvalidArgument);
        }
    }

    #[test]
    fn brunos_own_names_are_refused_in_any_case() {
        for name in ["Folder", "collection", "OpenCollection", ".env", "folder. "] {
            assert_eq!(request_path(&path("a"), name, Format::Yml).unwrap_err().code(), Code::ReservedName);
        }
        for name in ["Environments", "mocks", ".GIT", "node_modules", "opencollection.yml", ".env.local"] {
            assert_eq!(folder_path(&path("."), name).unwrap_err().code(), Code::ReservedName);
        }
        assert_eq!(folder_path(&path("a"), "environments").unwrap(), path("a/environments"));
        assert_eq!(folder_path(&path("."), "Folder").unwrap(), path("Folder"));
    }

    #[test]
    fn clashes_ignore_case_and_normalization() {
        let taken = ["Cafe\u{301}.bru".to_owned()];
        assert_eq!(refuse_clash(&path("CAFÉ.bru"), &taken, None).unwrap_err().code(), Code::AlreadyExists);
        assert_eq!(refuse_clash(&path("CAFÉ.bru"), &taken, Some(&taken[0])), Ok(()));
        assert_eq!(refuse_clash(&path("Cafe.bru"), &taken, None), Ok(()));
    }
}
