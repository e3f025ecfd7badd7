//! Logs as JSON Lines files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use brukit_ports::Location;
use brukit_ports::audit::AuditLog;
use brukit_ports::storage::StorageError;
use cap_std::fs::OpenOptions;
use serde_json::Value;

use crate::filesystem::confined::{self, failed};

pub(crate) struct JsonLines;

impl AuditLog for JsonLines {
    fn append(&self, log: &Location, record: &Value) -> Result<(), StorageError> {
        let (file, _) = confined::open_file(log, OpenOptions::new().read(true).append(true).create(true))?;
        append_line(file.into_std(), record).map_err(failed(log))
    }
}

fn append_line(mut file: File, record: &Value) -> io::Result<()> {
    // Without the lock, a line that another server is writing would look cut short. It is held
    // for one write, and a filesystem without locks still gets whole lines from append mode.
    // Windows never shows half an append, and its lock would make readers fail.
    if cfg!(unix) {
        let _: io::Result<()> = file.lock();
    }
    let mut last = [b'\n'];
    if file.seek(SeekFrom::End(0))? > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    let lead = if last == [b'\n'] { "" } else { "\n" };
    let written = file.write_all(format!("{lead}{record}\n").as_bytes());
    let _: io::Result<()> = file.unlock();
    written
}
