//! Which operation a method and a path belong to.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;

/// A part of a path template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    /// The name between the braces.
    Parameter(&'a str),
}

/// The parts of a template such as `/files/{id}.json`, in order.
pub(crate) fn pieces(template: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut rest) = (Vec::new(), template);
    while let Some((before, after)) = rest.split_once('}') {
        match before.rsplit_once('{') {
            Some((text, name)) if !name.is_empty() && !name.contains('/') => {
                pieces.extend([Piece::Text(text), Piece::Parameter(name)])
            }
            _ => pieces.push(Piece::Text(&rest[..=before.len()])),
        }
        rest = after;
    }
    pieces.push(Piece::Text(rest));
    pieces.retain(|piece| *piece != Piece::Text(""));
    pieces
}

/// A template without the names of its parameters.
pub(crate) fn outline(template: &str) -> String {
    let text = |piece| if let Piece::Text(text) = piece { text } else { "{}" };
    pieces(template).into_iter().map(text).collect()
}

/// Path templates, each with a number of the caller's choice.
#[derive(Default)]
pub(crate) struct Routes<'a> {
    /// By method and by the number of segments.
    templates: HashMap<(String, usize), Vec<Template<'a>>>,
    /// The segments of the servers' own paths.
    prefixes: Vec<Vec<&'a str>>,
}

struct Template<'a> {
    number: usize,
    segments: Vec<Vec<Piece<'a>>>,
    ends_in_slash: bool,
}

/// How well a template fits. More is better: first how much text each segment has in common, from the
/// left, and then how alike the two are spelled.
type Fit = (Vec<usize>, usize);

impl<'a> Routes<'a> {
    /// Adds a template. Of two that fit equally well, the earlier wins.
    pub(crate) fn add(&mut self, number: usize, method: &str, template: &'a str) {
        let template = Template::new(number, template);
        let key = (method.to_ascii_uppercase(), template.segments.len());
        self.templates.entry(key).or_default().push(template);
    }

    /// Lets a path start with that of this server's URL, or with the end of that.
    pub(crate) fn add_server(&mut self, url: &'a str) {
        let prefix: Vec<&str> = match url.split_once("//") {
            Some((_, rest)) => segments(rest).skip(1).collect(),
            None => segments(url).collect(),
        };
        if !self.prefixes.contains(&prefix) {
            self.prefixes.push(prefix);
        }
    }

    /// The number of the template that fits `path` best, and how many of the path's segments come before
    /// it. What stands in `{braces}` in the path is a value that is not known, and fits only a parameter.
    pub(crate) fn find(&self, method: &str, path: &str) -> Option<(usize, usize)> {
        let given: Vec<&str> = segments(path).collect();
        let method = method.to_ascii_uppercase();
        let is_prefix = |length: &usize| {
            let is_unknown = |segment: &&str| matches!(pieces(segment)[..], [Piece::Parameter(_)]);
            let start = &given[..*length];
            let fits = |own: &Vec<&str>| {
                own.len() >= start.len()
                    && own.iter().rev().zip(start.iter().rev()).all(|(own, it)| own == it || is_unknown(it))
            };
            start.is_empty() || self.prefixes.iter().any(fits)
        };
        let longest = self.prefixes.iter().map(Vec::len).max().unwrap_or(0).min(given.len());
        let mut best: Option<((usize, Fit), (usize, usize))> = None;
        for skipped in (0..=longest).filter(is_prefix) {
            let rest = &given[skipped..];
            // A server's path that is spelled out counts for more than a parameter in its place.
            let spelled = given[..skipped].iter().filter(|segment| !segment.contains('{')).count();
            for template in self.templates.get(&(method.clone(), rest.len())).into_iter().flatten() {
                let Some(fit) = template.fit(rest, path.ends_with('/')) else { continue };
                let rank = (spelled, fit);
                if best
                    .as_ref()
                    .is_none_or(|(known, (_, at))| rank > *known && (spelled > 0 || *at == skipped))
                {
                    best = Some((rank, (template.number, skipped)));
                }
            }
        }
        best.map(|(_, found)| found)
    }

    /// The number of the template that fits a path which was made from the template `meant`, whose number
    /// is `own`. Such a path may start with anything, and a value in it may have slashes.
    pub(crate) fn find_instead(&self, own: usize, method: &str, meant: &str, path: &str) -> Option<usize> {
        let (template, given) = (Template::new(own, meant), Vec::from_iter(segments(path)));
        if let Some(start) = given.len().checked_sub(template.segments.len()) {
            let fit = |it: &Template<'_>| it.fit(&given[start..], path.ends_with('/'));
            let rivals = self.templates.get(&(method.to_ascii_uppercase(), template.segments.len()));
            if let Some(own_fit) = fit(&template) {
                let better = rivals.into_iter().flatten().filter_map(|it| Some((fit(it)?, it.number)));
                let best = better.filter(|(fit, _)| *fit > own_fit).max();
                return Some(best.map_or(own, |(_, number)| number));
            }
        }
        if let Some((number, _)) = self.find(method, path) {
            return Some(number);
        }
        let anywhere: Vec<Piece<'_>> = [Piece::Parameter("")].into_iter().chain(pieces(meant)).collect();
        text_in_common(&anywhere, &format!("/{}", decode(path))).map(|_| own)
    }
}

impl<'a> Template<'a> {
    fn new(number: usize, template: &'a str) -> Self {
        let path = template.split(['?', '#']).next().unwrap_or(template);
        Self { number, segments: segments(path).map(pieces).collect(), ends_in_slash: path.ends_with('/') }
    }

    fn fit(&self, given: &[&str], ends_in_slash: bool) -> Option<Fit> {
        let (mut common, mut alike) = (Vec::new(), usize::from(self.ends_in_slash == ends_in_slash));
        for (own, given) in self.segments.iter().zip(given) {
            common.push(match own[..] {
                [Piece::Text(text)] if text == *given || decode(text) == decode(given) => usize::MAX,
                [Piece::Text(_)] => return None,
                _ => text_in_common(own, &decode(given))?,
            });
            alike += usize::from(*own == pieces(given));
        }
        Some((common, alike))
    }
}

/// The length of a segment's own text, if `given` has all of it in order, with something for each parameter.
fn text_in_common(own: &[Piece<'_>], given: &str) -> Option<usize> {
    let (mut rest, mut common) = (given, 0);
    for (index, piece) in own.iter().enumerate() {
        rest = match piece {
            Piece::Parameter(_) => &rest[rest.chars().next()?.len_utf8()..],
            Piece::Text(text) if index == 0 => rest.strip_prefix(text)?,
            Piece::Text(text) if index + 1 == own.len() => rest.strip_suffix(text)?,
            Piece::Text(text) => rest.split_once(text)?.1,
        };
        if let Piece::Text(text) = piece {
            common += text.len();
        }
    }
    Some(common)
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

fn decode(segment: &str) -> std::borrow::Cow<'_, str> {
    percent_decode_str(segment).decode_utf8_lossy()
}
