//! Words for files that are not data.

use crate::table;

const MOST_NAMED: usize = 5;
pub(crate) const FOREIGN_PICTURE: &str = "is a picture, but neither PNG nor JPEG: convert it to one of those";

/// "2 files", and the first few of their names. `None` if there are none.
pub(crate) fn counted(names: &[&str], one: &str, several: &str) -> Option<(String, String)> {
    let count = names.len();
    let rest = if count > MOST_NAMED { format!(" and {} more", count - MOST_NAMED) } else { String::new() };
    let listed = names[..count.min(MOST_NAMED)].join(", ") + &rest;
    (count > 0).then(|| (format!("{count} {}", if count == 1 { one } else { several }), listed))
}

/// `strays` are names, each with the reason that goes after it.
pub(crate) fn notes(strays: &[(&str, String)]) -> Vec<String> {
    let (named, rest) = strays.split_at(strays.len().min(MOST_NAMED));
    let rest = (!rest.is_empty()).then(|| format!("Left out: {} more that are not data.", rest.len()));
    named.iter().map(|(name, why)| format!("Left out: {name} {why}.")).chain(rest).collect()
}

/// What a download that went wrong leaves under the name of the data.
pub(crate) fn placeholder(head: &[u8]) -> Option<&'static str> {
    let starts = |text: &str| {
        head.trim_ascii_start()
            .get(..text.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(text.as_bytes()))
    };
    if starts("version https://git-lfs") {
        return Some("a Git LFS pointer, and not the file itself");
    }
    (starts("<!doctype html") || starts("<html")).then_some("a web page, as a failed download leaves")
}

/// It goes after the file's name.
pub(crate) fn why_unread(head: &[u8]) -> String {
    let start = String::from_utf8_lossy(&head[..head.len().min(200)]);
    let line = start.trim_start_matches(['\u{feff}', ' ', '\r', '\n']).lines().next().unwrap_or_default();
    let what = match head {
        [] => return "is empty".into(),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return "is UTF-16 text: save it as CSV in UTF-8".into(),
        [0x80, 2..=5, ..] => return "is a Python pickle: save its arrays with numpy.savez".into(),
        _ if image::guess_format(head).is_ok() || head.get(4..11) == Some(b"ftyphei") => {
            return FOREIGN_PICTURE.into();
        }
        _ if start.contains('\0') => return "is neither a picture, an array nor a table".into(),
        _ => match table::blank_cells(head) {
            Some(why) => return why,
            None => placeholder(head).unwrap_or(
                "neither a picture, an array nor a table with a row of pixel values for each image",
            ),
        },
    };
    format!("is {what} (it starts \"{:.60}\")", line.replace(char::is_control, " "))
}
