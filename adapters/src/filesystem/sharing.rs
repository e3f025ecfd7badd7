//! On Windows nothing can be renamed or removed while another program has it open, or anything in it.

use std::io;
use std::time::Duration;

use brukit_ports::Location;
use brukit_ports::storage::{Fault, StorageError};

use super::confined::failed;

/// Enough for a virus scanner or a reader, in milliseconds. A file watcher never lets go.
const WAITS: [u64; 6] = [5, 20, 80, 320, 640, 960];

const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;

/// Repeats `change` for about two seconds, as long as it fails in a way that `is_held` knows.
pub(super) fn patiently<E>(change: impl Fn() -> Result<(), E>, is_held: fn(&E) -> bool) -> Result<(), E> {
    for wait in WAITS {
        match change() {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(wait)),
            outcome => return outcome,
        }
    }
    change()
}

/// Windows denies access to a folder that has an open file in it, so the two errors cannot be told apart.
pub(super) fn is_held(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// The same for the trash, which gives the codes of the shell.
pub(super) fn is_held_from_trash(error: &trash::Error) -> bool {
    const FROM_WIN32: u32 = 0x8007_0000;
    const COPYENGINE_E_SHARING_VIOLATION_SRC: u32 = 0x8027_0027;
    const COPYENGINE_E_SHARING_VIOLATION_DEST: u32 = 0x8027_0028;
    let held = [
        FROM_WIN32 | SHARING_VIOLATION.cast_unsigned(),
        COPYENGINE_E_SHARING_VIOLATION_SRC,
        COPYENGINE_E_SHARING_VIOLATION_DEST,
    ];
    matches!(error, trash::Error::Os { code, .. } if held.contains(&code.cast_unsigned()))
}

/// Like [`failed`], for an error that outlasted [`patiently`].
pub(super) fn still_failed(at: &Location) -> impl Fn(io::Error) -> StorageError {
    move |error| if is_held(&error) { Fault::in_use().at(at) } else { failed(at)(error) }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn the_trash_is_asked_again_only_while_the_file_is_held() {
        for (code, expected) in [(0x8027_0027_u32, 3), (0x8007_0020, 3), (0x8004_01e5, 1)] {
            let tries = Cell::new(0);
            let change = || match tries.replace(tries.get() + 1) {
                0 | 1 => Err(trash::Error::Os { code: code.cast_signed(), description: String::new() }),
                _ => Ok(()),
            };
            assert_eq!(patiently(change, is_held_from_trash).is_ok(), expected == 3);
            assert_eq!(tries.get(), expected);
        }
    }
}
