//! How Windows spells paths. It is all text, so it is tested on every system. It is no part of the public
//! interface.

const VERBATIM: &str = r"\\?\";
const VERBATIM_UNC: &str = r"\\?\UNC\";
/// The most UTF-16 units of a path that older programs take.
const MAX_PATH: usize = 260;

/// A canonical path as people, Node and Bruno write it: without `\\?\`, however long it is, so that it starts
/// with the path of each folder above it. `None` if it has no such prefix, or would name another file without.
pub fn ordinary(path: &str) -> Option<String> {
    let (lead, rest) = match path.strip_prefix(VERBATIM_UNC) {
        Some(rest) => (r"\\", rest),
        None => ("", path.strip_prefix(VERBATIM).filter(|rest| has_drive(rest))?),
    };
    let is_misread = |name: &str| name.ends_with(['.', ' ']) || is_device(device_part(name));
    if rest.split('\\').any(is_misread) { None } else { Some([lead, rest].concat()) }
}

/// The `\\?\` form of an ordinary path that is on a share or is long, and otherwise `None`.
pub fn verbatim_if_unusual(path: &str) -> Option<String> {
    match path.strip_prefix(r"\\") {
        Some(_) if path.starts_with(VERBATIM) => None,
        Some(share) => Some([VERBATIM_UNC, share].concat()),
        None if has_drive(path) && VERBATIM.len() + path.encode_utf16().count() > MAX_PATH => {
            Some([VERBATIM, path].concat())
        }
        None => None,
    }
}

/// Whether a path starts like `C:\`, or is a drive alone.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// The start of a file's name in which Windows looks for a device.
pub fn device_part(name: &str) -> &str {
    name.split('.').next().unwrap_or_default().trim_end()
}

/// Whether Windows keeps this name for a device.
pub fn is_device(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let number = name.strip_prefix("COM").or_else(|| name.strip_prefix("LPT"));
    matches!(name.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || number.is_some_and(|n| n.chars().count() == 1 && "0123456789¹²³".contains(n))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_keeps_its_two_backslashes() {
        for share in [r"\\files\apis\shop", r"\\wsl.localhost\Debian\srv\shop"] {
            let verbatim = verbatim_if_unusual(share).unwrap();
            assert_eq!(verbatim, format!(r"\\?\UNC{}", &share[1..]));
            assert_eq!(ordinary(&verbatim).as_deref(), Some(share));
        }
    }

    #[test]
    fn a_long_path_starts_with_its_short_root() {
        let long = format!(r"C:\apis{}\a.bru", r"\folder".repeat(60));
        let verbatim = verbatim_if_unusual(&long).unwrap();
        assert!(ordinary(&verbatim).unwrap().starts_with(&ordinary(r"\\?\C:\apis").unwrap()));
        assert_eq!(verbatim_if_unusual(&long[..256]), None);
        assert!(verbatim_if_unusual(&long[..257]).is_some());
    }

    #[test]
    fn the_prefix_stays_where_it_decides_which_file_is_meant() {
        for path in [r"\\?\C:\a.\b", r"\\?\C:\a \b", r"\\?\C:\nul.bru", r"\\?\Volume{1}\a", r"C:\a", "/a"] {
            assert_eq!(ordinary(path), None, "{path}");
        }
    }
}
