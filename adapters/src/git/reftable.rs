//! Looking up one reference in git's reftable format, which gix does not read.
//!
//! A table is a header and then blocks. The blocks of references come first and are sorted by name. They are
//! read in order, without the optional index: `HEAD` and the branches sort before remote branches and tags.

use std::cmp::Ordering;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use gix::ObjectId;

/// Git may merge the tables and delete the old ones after the list of them was read.
const ATTEMPTS: usize = 3;

/// What a reference holds.
#[derive(Debug, PartialEq)]
pub(super) enum Target {
    Missing,
    Object(ObjectId),
    Symbolic(String),
}

/// Looks `name` up in the tables of `folder`. `None` means that they cannot be read.
pub(super) fn find(folder: &Path, name: &str) -> Option<Target> {
    (0..ATTEMPTS).find_map(|_| find_in_stack(folder, name))
}

fn find_in_stack(folder: &Path, name: &str) -> Option<Target> {
    let list = std::io::read_to_string(open(&folder.join("tables.list"))?).ok()?;
    // The newest table is listed last, and overrides the others.
    for table in list.lines().rev() {
        let file = open(&folder.join(Path::new(table).file_name()?))?;
        if let Some(target) = find_in_table(BufReader::new(file), name.as_bytes())? {
            return Some(target);
        }
    }
    Some(Target::Missing)
}

/// Opening anything but a regular file could block.
fn open(path: &Path) -> Option<File> {
    if path.is_file() { File::open(path).ok() } else { None }
}

/// `Some(None)` if the table says nothing about `wanted`, and `None` if it is damaged.
pub(super) fn find_in_table(mut table: impl BufRead, wanted: &[u8]) -> Option<Option<Target>> {
    let (mut header_length, id_length) = match read::<24>(&mut table)?.first_chunk()? {
        b"REFT\x01" => (24, 20),
        b"REFT\x02" => match &read(&mut table)? {
            b"sha1" => (28, 20),
            b"s256" => (28, 32),
            _ => return None,
        },
        _ => return None,
    };
    loop {
        // Zeros pad a block to the table's block size.
        let mut kind = 0;
        while kind == 0 {
            [kind] = read(&mut table)?;
        }
        if kind != b'r' {
            return Some(None);
        }
        // The length counts these four bytes, and in the first block the table's header.
        let [high, middle, low] = read(&mut table)?;
        let length = u32::from_be_bytes([0, high, middle, low]) as usize;
        let mut block = vec![0; length.checked_sub(header_length + 4)?];
        table.read_exact(&mut block).ok()?;
        header_length = 0;

        // The records are followed by offsets of three bytes each, and by the number of those.
        let (block, offsets) = block.split_last_chunk()?;
        let mut records =
            block.get(..block.len().checked_sub(3 * usize::from(u16::from_be_bytes(*offsets)))?)?;
        let mut name = Vec::new();
        while !records.is_empty() {
            let target = next_record(&mut records, &mut name, id_length)?;
            match name.as_slice().cmp(wanted) {
                Ordering::Less => {}
                Ordering::Equal => return Some(Some(target)),
                Ordering::Greater => return Some(None),
            }
        }
    }
}

/// Decodes a record. Its name shares a prefix with the one before, which `name` holds on entry.
fn next_record(records: &mut &[u8], name: &mut Vec<u8>, id_length: usize) -> Option<Target> {
    name.truncate(usize::try_from(varint(records)?).ok()?);
    let length_and_kind = varint(records)?;
    name.extend_from_slice(take(records, length_and_kind >> 3)?);
    let _update_index = varint(records)?;
    match length_and_kind & 7 {
        0 => Some(Target::Missing),
        // An annotated tag has a second id, that of its commit.
        count @ (1 | 2) => {
            let ids = take(records, count * id_length as u64)?;
            Some(Target::Object(ObjectId::try_from(ids.get(..id_length)?).ok()?))
        }
        3 => {
            let length = varint(records)?;
            Some(Target::Symbolic(String::from_utf8_lossy(take(records, length)?).into_owned()))
        }
        _ => None,
    }
}

/// Seven bits a byte, highest first, with one added for each byte that follows.
fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    loop {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}

fn take<'a>(bytes: &mut &'a [u8], length: u64) -> Option<&'a [u8]> {
    bytes.split_off(..usize::try_from(length).ok()?)
}

fn read<const N: usize>(table: &mut impl Read) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    table.read_exact(&mut bytes).ok()?;
    Some(bytes)
}
