//! A text that matches a schema's `pattern`.

use std::sync::LazyLock;

use regex::Regex;
use regex_syntax::hir::{Class, Hir, HirKind};

/// Look-arounds, which the parser lacks. A text made without them still matches most patterns.
static LOOK_AROUND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\(\?<?[=!](?:\\.|\[(?:\\.|[^\]\\])*\]|\([^()]*\)|[^()\\])*\)")
        .expect("the pattern is a valid literal")
});

/// The characters that are tried for a class, in order.
const PREFERRED: &str = "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.";

pub(super) fn matches(pattern: &str, text: &str) -> bool {
    jsonschema::validator_for(&serde_json::json!({ "pattern": pattern }))
        .is_ok_and(|it| it.is_valid(&text.into()))
}

/// A text for `pattern` that has between `shortest` and `longest` characters, if one is found.
pub(super) fn text_for(pattern: &str, shortest: usize, longest: usize, variant: usize) -> Option<String> {
    let hir = regex_syntax::parse(&LOOK_AROUND.replace_all(pattern, "")).ok()?;
    let write = |spare: usize, mixes: bool| {
        let mut writer = Writer { text: String::new(), room: longest, spare, variant, mixes };
        writer.write(&hir)?;
        Some(writer.text)
    };
    let least = write(0, false)?.chars().count();
    let spare = shortest.max(1).min(longest).saturating_sub(least);
    // A look-around often asks for characters of several kinds.
    [false, true].into_iter().find_map(|mixes| {
        let text = write(spare, mixes)?;
        let padded = format!("{text:x<shortest$}");
        if matches(pattern, &padded) { Some(padded) } else { None }
    })
}

struct Writer {
    text: String,
    /// How many more steps it may take, which bounds nested repetitions.
    room: usize,
    /// How many characters are still wanted beyond the fewest.
    spare: usize,
    variant: usize,
    /// Whether a class gives small letters, capitals, digits and signs in turn.
    mixes: bool,
}

impl Writer {
    fn write(&mut self, hir: &Hir) -> Option<()> {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => {
                String::from_utf8_lossy(&literal.0).chars().try_for_each(|c| self.push(c))?
            }
            HirKind::Class(class) => self.push(self.pick(class)?)?,
            HirKind::Capture(capture) => self.write(&capture.sub)?,
            HirKind::Concat(parts) => parts.iter().try_for_each(|part| self.write(part))?,
            HirKind::Alternation(alternatives) => {
                self.write(&alternatives[self.variant % alternatives.len()])?
            }
            HirKind::Repetition(repetition) => {
                for count in 0..repetition.max.unwrap_or(u32::MAX) {
                    let (is_needed, before) = (count < repetition.min, self.text.len());
                    if !is_needed && self.spare == 0 {
                        break;
                    }
                    self.write(&repetition.sub)?;
                    if self.text.len() == before {
                        break;
                    }
                    if !is_needed {
                        self.spare = self.spare.saturating_sub(self.text.len() - before);
                    }
                }
            }
        }
        Some(())
    }

    fn push(&mut self, character: char) -> Option<()> {
        self.room = self.room.checked_sub(1)?;
        self.text.push(character);
        Some(())
    }

    fn pick(&self, class: &Class) -> Option<char> {
        let ranges: Vec<(char, char)> = match class {
            Class::Unicode(class) => class.iter().map(|range| (range.start(), range.end())).collect(),
            Class::Bytes(class) => {
                class.iter().map(|range| (range.start().into(), range.end().into())).collect()
            }
        };
        let has = |c: &char| ranges.iter().any(|(first, last)| (first..=last).contains(&c));
        let allowed: Vec<char> = match self.mixes {
            true => "aA1!@#_-".chars().filter(has).collect(),
            false => PREFERRED.chars().filter(has).collect(),
        };
        let turn = self.variant + if self.mixes { self.text.len() } else { 0 };
        let any = ranges.iter().flat_map(|(first, last)| *first..=*last).find(|c| !c.is_control());
        allowed.get(turn % allowed.len().max(1)).copied().or(any)
    }
}
