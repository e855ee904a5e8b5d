//! Which findings of a page in a source file may be fixed there, as far as one unit is concerned.

use super::file::File;
use super::origins::Origins;
use super::unit::Unit;
use crate::bundle::name_of;
use crate::finding::{Detail, Finding};
use crate::judge::Context;
use crate::manifest::objects::FileObject;
use crate::value::{Json, Path, Set};

impl Unit {
    /// Returns the page's findings with their fixes, once for each time that the unit applies the page.
    ///
    /// `position` is that of the page in `source`, and `page` is what earlier fixes have made of it.
    pub fn fixable(&self, source: &File, position: usize, page: &FileObject, context: Context) -> Vec<Vec<Finding>> {
        let Some(origins) = &self.parts.origins else {
            let name = self.inventory.applied_name(&name_of(page.document.root()));
            return vec![self.check_page(page, name, context, Detail::EveryFix).findings];
        };
        // Nothing is known of a unit that could not be rendered, so it agrees to no fix.
        let Some(output) = self.parts.files.first() else { return vec![Vec::new()] };
        let Some(written) = source.objects().get(position) else { return Vec::new() };
        let written = source.document(written);

        let mut applications = Vec::new();
        for rendered in made_from(origins, output, source, position) {
            let name = self.inventory.applied_name(&name_of(rendered.document.root()));
            let mut findings = self.check_page(page, name.clone(), context, Detail::EveryFix).findings;
            let in_output = self.check_page(&rendered, name, context, Detail::EveryFix).findings;
            let in_output: Set<_> = in_output.iter().map(|finding| (finding.code, &finding.path)).collect();
            let is_unpatched = |path: &Path| is_same_at(path, written.root(), rendered.document.root());
            let spec = Path::of_keys(&["spec"]);
            let has_unpatched_spec = is_unpatched(&spec);
            findings.retain(|finding| {
                let mut edits = finding.fix.iter().flat_map(|fix| fix.edits.iter());
                let is_shared = in_output.contains(&(finding.code, &finding.path));
                // In a spec that no patch touches, a finding that an earlier fix has uncovered is the render's too.
                (has_unpatched_spec && finding.path.starts_with(&spec))
                    || (is_shared && edits.all(|edit| is_unpatched(&edit.path)))
            });
            applications.push(findings);
        }
        applications
    }
}

/// Returns the objects of the output that were made from one object of a source.
pub(super) fn made_from<'o>(
    origins: &Origins,
    output: &'o File,
    source: &File,
    position: usize,
) -> Vec<FileObject<'o>> {
    let mut objects = Vec::new();
    for (rendered_position, object) in output.objects().iter().enumerate() {
        if origins.file_of(rendered_position).name == source.name
            && origins.source_index(output, rendered_position) == Some(position)
        {
            objects.push(output.file_object(object));
        }
    }
    objects
}

pub(super) fn is_same_at(path: &Path, one: Json, other: Json) -> bool {
    path.follow(one) == path.follow(other)
}
