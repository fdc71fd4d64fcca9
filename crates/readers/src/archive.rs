//! Opens a zip, or NumPy's `.npz`, as a folder of its own name.

use std::io::{Cursor, Read, Seek};

use zip::ZipArchive;
use zip::result::ZipError;

use crate::error::damaged;
use crate::files::{Files, MAX_HELD_BYTES};
use crate::names::{base_name, folder_of, is_system_file, without_ending};
use crate::{Result, refuse};

/// How much larger than the archives their contents may be, in all.
const MAX_GROWTH: u64 = 1_000_000_000;

pub(crate) fn is_archive(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// Says why, if it is no archive of data. `is_inner` is of one that was itself in an archive.
pub(crate) fn unpack(
    files: &mut Files,
    path: &str,
    size: u64,
    file: &mut dyn Source,
    is_inner: bool,
) -> Result<Option<&'static str>> {
    let unreadable = |error: ZipError| match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => refuse(format!(
            "{path} has a password, or an unusual compression: unpack it, and give the folder"
        )),
        _ => refuse(format!("{path} is a zip archive that is cut short or damaged")),
    };
    let mut archive = match ZipArchive::new(file) {
        Ok(archive) => archive,
        Err(error) => return unreadable(error),
    };
    if archive.index_for_name("[Content_Types].xml").is_some() {
        return Ok(Some("is a workbook or a document: save it as CSV"));
    }
    let (mut entries, mut total) = (Vec::new(), 0_u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(|_| damaged(path))?;
        let name = entry.name().map_err(|_| damaged(path))?.replace('\\', "/");
        let name = name.split('/').filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/");
        total = total.saturating_add(entry.size());
        if !entry.is_dir() && !is_system_file(&format!("/{name}")) {
            entries.push((index, name, entry.size()));
        }
    }
    files.growth = files.growth.saturating_add(total.saturating_sub(size));
    if files.growth > MAX_GROWTH {
        return refuse(format!(
            "{path} would unpack to {} MB, and zips may grow by at most 1 GB: unpack it, and give the folder",
            total / 1_000_000
        ));
    }
    let stem = without_ending(path);
    let own_folder = format!("{}/", base_name(stem));
    let root =
        if entries.iter().all(|entry| entry.1.starts_with(&own_folder)) { folder_of(stem) } else { stem };
    files.expect(entries.iter().map(|entry| entry.1.as_str()));
    for (index, name, size) in &entries {
        let name = if root.is_empty() { name.clone() } else { format!("{root}/{name}") };
        // A size that was understated must not let more through. One more byte reaches the checksum.
        let mut entry = match archive.by_index(*index) {
            Ok(entry) => entry.take(size.saturating_add(1)),
            Err(error) => return unreadable(error),
        };
        if is_inner || ![".zip", ".npz"].iter().any(|ending| name.to_lowercase().ends_with(ending)) {
            files.add_plain(&name, *size, &mut entry);
            continue;
        }
        let mut bytes = Vec::new();
        if *size > MAX_HELD_BYTES as u64 {
            return refuse(format!("{name} passes the limit of 1 GB for a zip in a zip: unpack {path}"));
        }
        entry.read_to_end(&mut bytes).map_err(|_| damaged(&name))?;
        files.add_archive(&name, *size, &mut Cursor::new(bytes), true);
    }
    Ok(entries.is_empty().then_some("is an empty zip archive"))
}

pub(crate) trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}
