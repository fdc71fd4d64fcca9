//! What the name of a file or a folder says. A path has `/` between its folders.

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Split {
    Train,
    Validation,
    Test,
}

impl Split {
    /// That of `train`, `seg_test` and `trainImages`, and none for `trainers`.
    pub fn named(name: &str) -> Option<Self> {
        let humps = name.as_bytes().chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase()));
        humps.flat_map(|hump| words(&String::from_utf8_lossy(hump)).collect::<Vec<_>>()).find_map(|word| {
            let word = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
            match ["set", "data"].iter().find_map(|ending| word.strip_suffix(ending)).unwrap_or(word) {
                "train" | "training" => Some(Self::Train),
                "val" | "valid" | "validation" | "eval" | "evaluation" | "dev" => Some(Self::Validation),
                "test" | "testing" => Some(Self::Test),
                _ => None,
            }
        })
    }

    pub fn folder(self) -> &'static str {
        ["train", "val", "test"][self as usize]
    }
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(crate) fn without_ending(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(path, |(stem, _)| stem)
}

pub(crate) fn words(name: &str) -> impl Iterator<Item = String> {
    name.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase)
}

/// True of `test` in `my_test.csv` and `myTestSet.csv`, and not in `latest.csv`.
pub(crate) fn starts_a_word(name: &str, word: &str) -> bool {
    let bytes = name.as_bytes();
    name.to_ascii_lowercase().match_indices(word).any(|(at, _)| {
        at == 0
            || !bytes[at - 1].is_ascii_alphabetic()
            || bytes[at].is_ascii_uppercase() && bytes[at - 1].is_ascii_lowercase()
    })
}

pub(crate) fn mentions(path: &str, marks: &[&str]) -> bool {
    let name = base_name(path).to_lowercase();
    marks.iter().any(|mark| name.contains(mark))
}

pub(crate) fn says_labels(path: &str) -> bool {
    let name = base_name(path);
    mentions(name, &["label", "target"]) || words(name).any(|word| word == "y")
}

pub(crate) fn says_picture(path: &str) -> bool {
    let ending = &path[without_ending(path).len()..];
    [".png", ".jpg", ".jpeg"].iter().any(|known| known.eq_ignore_ascii_case(ending))
}

/// What systems leave in folders and archives. What was given by name may itself be hidden.
pub(crate) fn is_system_file(path: &str) -> bool {
    let is_known = |name| ["__MACOSX", "Thumbs.db", "desktop.ini", ".DS_Store"].contains(&name);
    (path.split('/').enumerate())
        .any(|(depth, name)| is_known(name) || name.starts_with(if depth == 0 { "._" } else { "." }))
}

/// Sorts `2.png` before `10.png`.
pub(crate) fn natural_key(path: &str) -> Vec<(usize, &[u8])> {
    let runs = path.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run)).collect()
}
