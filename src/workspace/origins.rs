//! Leads from a value in the output of kustomize or Helm back to the source file that holds it.

use std::sync::Arc;

use super::file::{File, Object, State};
use crate::value::file::read_all;
use crate::value::place::Place;
use crate::value::{At, Json, Path, Span};

/// A shorter text is too likely to stand in a source by chance.
const SHORTEST_SEARCHED: usize = 3;

#[derive(Debug)]
pub struct Origins {
    /// The kustomization, or the chart's `Chart.yaml`. It stands for an object whose file is not known.
    pub entry_file: Arc<File>,
    /// Every file that goes into the render, patches and values included.
    pub sources: Vec<Arc<File>>,
    /// kustomize or Helm names one of these files for each object of the output.
    pub of_objects: Vec<Option<Arc<File>>>,
}

/// A value of a rendered object, or its key.
pub struct Wanted<'a> {
    pub output: &'a File,
    /// The index of the object among those of the output.
    pub position: usize,
    /// The rendered object itself.
    pub root: Json<'a>,
    pub path: &'a Path,
    pub is_key: bool,
}

pub struct Located {
    pub file: Arc<str>,
    /// The place is `None` where no source holds the value as it is.
    pub place: Option<Place>,
    /// The place is the same field of the object that kustomize or Helm started from.
    pub is_in_own_object: bool,
}

impl Origins {
    pub fn file_of(&self, position: usize) -> &Arc<File> {
        self.of_objects.get(position).and_then(Option::as_ref).unwrap_or(&self.entry_file)
    }

    /// Returns the index, among the objects of its source file, of the object that a rendered one was made from.
    pub fn source_index(&self, output: &File, position: usize) -> Option<usize> {
        let rendered = output.objects().get(position)?;
        let objects = self.file_of(position).objects().iter().enumerate();
        let mut of_role = objects.filter(|(_, object)| object.role == rendered.role);
        if of_role.clone().count() == 1 {
            return of_role.next().map(|(position, _)| position);
        }
        // The longest name wins, since "tickets-v2" also contains "tickets". The same namespace breaks a tie.
        let closeness = |object: &Object| (object.name.name.len(), object.name.namespace == rendered.name.namespace);
        let candidates = of_role.filter(|(_, object)| may_become(object, rendered));
        candidates.max_by_key(|(_, object)| closeness(object)).map(|(position, _)| position)
    }

    pub fn locate(&self, wanted: &Wanted) -> Located {
        let origin = self.file_of(wanted.position);
        let own = self.source_index(wanted.output, wanted.position).and_then(|found| origin.objects().get(found));
        if let Some(span) = own.and_then(|object| same_field(origin, object, wanted)) {
            return Located { file: origin.name.clone(), place: Some(origin.place(&span)), is_in_own_object: true };
        }
        let found = self.in_patch(wanted).or_else(|| in_template(origin, wanted)).or_else(|| self.by_text(wanted));
        match found {
            Some((file, span)) => {
                Located { file: file.name.clone(), place: Some(file.place(&span)), is_in_own_object: false }
            }
            None => Located { file: origin.name.clone(), place: None, is_in_own_object: false },
        }
    }

    /// Looks for the same field in a patch of the object.
    fn in_patch(&self, wanted: &Wanted) -> Option<(&File, Span)> {
        let rendered = wanted.output.objects().get(wanted.position)?;
        // Another object's own file may hold the same field, and is no patch.
        let is_origin = |file: &Arc<File>| self.of_objects.iter().flatten().any(|origin| origin.name == file.name);
        self.sources.iter().filter(|file| file.state() != State::Template && !is_origin(file)).find_map(|file| {
            let mut patches = file.objects().iter().filter(|object| may_become(object, rendered));
            Some((&**file, patches.find_map(|object| same_field(file, object, wanted))?))
        })
    }

    /// Looks for a value that stands only once in all sources, as in a JSON patch or in a chart's values.
    fn by_text(&self, wanted: &Wanted) -> Option<(&File, Span)> {
        let (value, missing_steps) = wanted.path.follow(wanted.root);
        if missing_steps > 0 {
            return None;
        }
        let only_place = |text: &str| {
            let places =
                self.sources.iter().flat_map(|file| whole_words(file.text(), text).map(move |span| (&**file, span)));
            only(places).filter(|_| text.len() >= SHORTEST_SEARCHED)
        };
        if let Some(text) = if wanted.is_key { value.key() } else { value }.as_str() {
            return only_place(text);
        }
        // A source may spell a number or boolean in another way than the output, so it is compared by value.
        let key = value.key().as_str().filter(|_| value.is_scalar())?;
        let mut places = Vec::new();
        for file in self.sources.iter().filter(|file| !file.is_template()) {
            for document in read_all(file.text()).unwrap_or_default() {
                let equal = document.root().descendants().filter(|other| *other == value);
                places.extend(
                    equal.filter_map(|other| Some((&**file, other.span()?, other.key().as_str() == Some(key)))),
                );
            }
        }
        let with_same_key = places.iter().filter(|(_, _, has_same_key)| *has_same_key);
        let (file, span, _) = only(with_same_key).or_else(|| only(places.iter()))?;
        Some((file, span.clone()))
    }
}

/// kustomize or Helm may put a prefix or a suffix around a name.
fn may_become(source: &Object, rendered: &Object) -> bool {
    source.role == rendered.role && rendered.name.name.contains(&source.name.name)
}

/// Returns the place of the wanted field in a source object, if its value there equals the rendered one.
fn same_field(file: &File, object: &Object, wanted: &Wanted) -> Option<Span> {
    let document = file.document(object);
    let (written, missing) = wanted.path.follow(document.root());
    let (rendered, missing_in_output) = wanted.path.follow(wanted.root);
    let is_same_key = wanted.is_key && missing == 0 && written.parent() == rendered.parent();
    if missing != missing_in_output || !(is_same_key || written == rendered) {
        return None;
    }
    At { is_key: wanted.is_key, ..At::from(written) }.span()
}

/// Looks for the rendered line in a template, which often has most of its lines as they are.
fn in_template<'f>(template: &'f File, wanted: &Wanted) -> Option<(&'f File, Span)> {
    if template.state() != State::Template {
        return None;
    }
    let (value, _) = wanted.path.follow(wanted.root);
    let span = At { is_key: wanted.is_key, ..At::from(value) }.span()?;
    let layout = wanted.output.layout();
    let line_end = layout.line_end(span.start);
    let line = layout.slice(layout.line_start(span.start)..line_end).trim_start();
    let found = only(whole_words(template.text(), line))?;
    let start = found.end.checked_sub(line_end - span.start)?;
    Some((template, start..start + span.len()))
}

fn whole_words<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = Span> + 't {
    let is_in_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '-');
    let spans = text.match_indices(word).map(move |(start, _)| start..start + word.len());
    spans.filter(move |span| {
        let before = text.get(..span.start).unwrap_or_default();
        let after = text.get(span.end..).unwrap_or_default();
        !before.ends_with(is_in_word) && !after.starts_with(is_in_word)
    })
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}
